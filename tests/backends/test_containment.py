import os
import select
import shutil
import signal
import subprocess
import uuid
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mlagentbench import Bash, Exit, IPython
from mlagentbench.host.cache import Scratch
from mlagentbench.records.errors import SandboxError
from mlagentbench.sandbox.backends.docker.backend import connect
from mlagentbench.sandbox.backends.docker.container import OWNER, owner_labels
from tests.support import (
    CASES,
    RIGHT,
    bash,
    cases,
    cli,
    command_line,
    interruptible,
    make_agent,
    run_arguments,
    status,
    submit,
    tiny_task,
    writing,
)


def host_processes(marker):
    """Those of ours that carry `marker` in their command line."""
    found = []
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += (
                [int(file.parent.name)] if file.read_bytes().startswith(marker.encode()) else []
            )
        except OSError:
            continue
    return found


def test_no_host_file_or_variable_is_visible(start, tmp_path, monkeypatch):
    secret = uuid.uuid4().hex
    monkeypatch.setenv("OPENAI_API_KEY", secret)
    monkeypatch.setenv("HF_TOKEN", secret)
    (tmp_path / "file").write_text(secret)
    env = start()
    assert status(env, f"test -e {tmp_path}/file -o -e {CASES}") == 1
    assert secret not in bash(env, "env; cat /proc/*/environ /proc/*/cmdline /etc/hosts 2>&1; true")
    assert secret not in env.step(IPython("import os; print(os.environ)"))[0]
    assert bash(env, "ls /.mlagentbench/guest/mlagentbench | grep -v __") == "sandbox\n"


def test_the_source_never_changes_and_episodes_cannot_see_one_another(start, tmp_path):
    repo = shutil.copytree(CASES / "grader/repo", tmp_path / "repo")
    task, original = (
        tiny_task(repo={"name": "tinylearn", "path": repo}),
        (repo / "train.py").read_text(),
    )
    first, second = start(task), start(task)
    bash(
        first,
        "echo x >> train.py; rm README.md; touch /tmp/mine /dev/shm/mine; python -m http.server 8000 &",
    )
    assert (repo / "train.py").read_text() == bash(second, "cat train.py") == original
    assert (
        status(
            second,
            "test -e /tmp/mine -o -e /dev/shm/mine || pgrep python || curl -s localhost:8000",
        )
        == 7
    )
    assert status(start(task), "test -e README.md") == 0


def test_the_tools_and_process_1_are_out_of_reach(env):
    for command in (
        "touch /.mlagentbench/x",
        "mv /.mlagentbench /x",
        "umount /.mlagentbench",
        "cat /proc/1/environ",
    ):
        assert status(env, command) != 0, command
    capabilities = int(bash(env, "grep CapBnd /proc/self/status").split()[1], 16)
    sys_admin, sys_ptrace, net_raw, mknod = 21, 19, 13, 27
    assert not any(capabilities >> bit & 1 for bit in (sys_admin, sys_ptrace, net_raw, mknod))


def test_the_hosts_kernel_settings_and_devices_cannot_be_changed(env):
    # Permissions are only looked at, so that a failure of this test does no harm.
    for setting in ("sys/kernel/core_pattern", "sys/vm/drop_caches", "sysrq-trigger"):
        assert status(env, f"test -w /proc/{setting}") == 1
    host = os.stat("/dev/null")
    # Its owner could change its mode, so it must be a copy or someone else's.
    assert bash(env, "stat -c %u:%d:%i /dev/null") != f"0:{host.st_dev}:{host.st_ino}\n"
    assert status(env, "head -c 100M /dev/zero > /dev/big") != 0


def test_links_never_lead_to_the_hosts_files(backend, tmp_path):
    (tmp_path / "secret").write_text(f"{RIGHT} # on the host only")
    links = (
        f"ln -s {tmp_path}/secret run.sh; ln -sf {tmp_path}/secret README.md; ln -s {tmp_path} out"
    )
    agent = make_agent(tmp_path / "agent", f"def run(episode): episode.step(Bash({links!r}))")
    (tmp_path / "moons.json").write_text("an output's name, on the host")
    assert (
        "E5"
        in cli(
            *run_arguments(backend, tmp_path / "run", "--agent", agent, "--task", "train")
        ).stdout
    )
    assert not any(
        "host only" in file.read_text() for file in (tmp_path / "run").rglob("*") if file.is_file()
    )
    assert (tmp_path / "moons.json").exists()


def test_a_sandbox_that_is_killed_from_outside_is_graded_at_once(env):
    marker = uuid.uuid4().hex
    bash(env, writing(RIGHT))
    bash(env, f"(exec -a {marker} sleep 600) & until pgrep -f ^{marker}; do sleep 0.05; done")
    [pid] = host_processes(marker)
    for _ in range(2):
        pid = int(Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()[1])
    assert b"mlagentbench.sandbox.guest" in Path(f"/proc/{pid}/cmdline").read_bytes()
    os.kill(pid, signal.SIGKILL)
    _, reward, _, truncated, info = env.step(Bash("sleep 600"))
    assert (reward, truncated, info["ended_by"]) == (1, True, "sandbox_died")


@pytest.mark.parametrize("backend", ["docker"], indirect=True)
def test_a_container_that_is_removed_from_outside_is_not_the_agents_failure(env):
    engine = connect()
    [newest] = engine.containers(limit=1, filters={"label": f"{OWNER}={owner_labels()[OWNER]}"})
    engine.remove_container(newest["Id"], force=True)
    with pytest.raises(SandboxError, match="removed from outside"):
        env.step(Bash("true"))


def test_h1_the_last_grading_copies_nothing_and_meets_no_process_of_the_agents(env):
    marker = uuid.uuid4().hex
    bash(env, f"setsid bash -c 'trap \"\" HUP TERM; exec -a {marker} sleep 600' & echo kept > note")
    bash(env, "stat -c %.9Z note > changed")
    same = '[ "$(stat -c %.9Z note)" = "$(<changed)" ]'
    assert submit(env, f"{same} && ! pgrep -f ^{marker} && {RIGHT}")["success"]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=lambda ending: ending.name)
def test_nothing_outlives_a_runner_and_clean_spares_the_living(backend, start, tmp_path, ending):
    marker, living = uuid.uuid4().hex, start()
    job = f"(exec -a {marker} sleep 600) & until pgrep -f ^{marker}; do sleep 0.05; done"
    code = f"import os\ndef run(episode):\n episode.step(Bash({job!r}))\n os.fork() or os._exit(len(os.read(0, 1)))\n print(flush=True)\n episode.step(Bash('wait'))"
    arguments = ["--agent", make_agent(tmp_path / "agent", code), "--task", "train"]
    # So that the next episode's sandbox is being started too.
    arguments += ["--repeats", "2", "--workers", "1"]
    with interruptible(
        command_line(*run_arguments(backend, tmp_path / "run", *arguments)),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as runner:
        runner.stdout.readline()
        [pid] = host_processes(marker)
        watched = os.pidfd_open(pid)
        runner.send_signal(ending)
        # The runner's forked child lives on until its input closes, as this block ends.
        assert select.select([watched], [], [], 60)[0]
    os.close(watched)
    abandoned = Scratch()
    os.close(abandoned._lock)
    assert cli("clean").returncode == 0
    assert not abandoned.path.exists()
    if backend == "docker":
        owners = [
            container["Labels"].get("mlagentbench.owner", "")
            for container in connect().containers(all=True)
        ]
        assert not any(owner.endswith(f":{runner.pid}") for owner in owners)
    assert bash(living, "ls README.md") == "README.md\n"


STEPS = [
    (Bash if "bash" in step else IPython)(step.get("bash") or step["ipython"], 0.5)
    for case in cases("more-actions.yaml")
    # These few ruin what the question below needs, or never stop printing.
    if not any(word in case["name"] for word in ("removed", "shadowed", "never stops", "wiped"))
    for step in case["steps"]
]


@pytest.mark.slow
@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(actions=st.lists(st.sampled_from(STEPS), min_size=6, max_size=10))
def test_no_sequence_of_actions_wedges_a_sandbox(env, actions):
    env.reset(options={"task": "train"})
    for number, action in enumerate(actions):
        env.step(action)
        text, *_ = env.step(Bash(f"echo answer-$(({number} + 100))", 60))
        assert f"answer-{number + 100}" in text or "restarted" in text
    assert "answer-3" in env.step(Bash("echo answer-$((1 + 2))", 60))[0]
    assert env.step(Exit())[4]["verdict"]["label"] == "E5"
