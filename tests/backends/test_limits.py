import os

import pytest
import yaml

from mlagentbench import Bash, IPython
from mlagentbench.sandbox.backends.bwrap import cgroups
from tests.support import RIGHT, bash, cli, run_arguments, stored, submit, tiny_task

HOG = "python -c 'bytearray(b\"x\") * 2**30'"


@pytest.fixture
def limited(start, factory):
    def make(**limits):
        if lacking := factory.backend.unenforced.keys() & limits:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(
                f"this host can't enforce {lacking}"
            )
        return start(tiny_task(limits=limits))

    return make


def test_running_out_of_memory_is_an_observation(limited):
    env = limited(memory_mb=300)
    for action in (Bash(f"K=kept; {HOG}"), IPython("hog = bytearray(b'x') * 2**30")):
        text, _, _, truncated, info = env.step(action)
        assert ("ran out of memory" in text, truncated, bool(info["exit_code"])) == (
            True,
            False,
            True,
        ), text
    assert bash(env, "echo $K") == "kept\n"
    assert "out of memory" in submit(env, f"{HOG} && {RIGHT}")["reason"]


def test_the_number_of_processes_is_limited(limited):
    env = limited(processes=40)
    code = "import subprocess as s\nkids = []\ntry:\n for _ in range(200): kids.append(s.Popen(['sleep', '60']))\nexcept OSError: print(len(kids))\nfor kid in kids: kid.kill()"
    assert 20 < int(bash(env, f'python -c "{code}"')) < 40


def test_a_command_that_takes_every_process_is_cleared_by_its_timeout(limited):
    env = limited(processes=40)
    assert env.step(Bash("while :; do sleep 60 & done", timeout=2))[4]["timed_out"]
    assert bash(env, "pgrep -c sleep; true") == "0\n"


def test_a_job_that_takes_every_process_can_be_killed(limited):
    env = limited(processes=40)
    hog = "import os, time\nwhile True:\n try: os.fork() or time.sleep(600)\n except OSError: open('full', 'w'); time.sleep(0.001)"
    for remedy in ("kill -9 -1", "exit 1"):
        env.step(Bash(f'rm -f full; python -c "{hog}" & until [ -e full ]; do :; done; false', 60))
        assert bash(env, "echo alive") == "alive\n"
        env.step(Bash(remedy, 60))
        assert "forks" in env.step(Bash("kill -9 -1; echo forks | cat", 60))[0]


def test_an_agent_over_its_disk_limit_cannot_go_on_writing_slowly(limited):
    env = limited(disk_mb=20)
    for size in ("5M", "100K"):
        writer = f"for n in $(seq 400); do head -c {size} /dev/zero > /{size}$n; sleep 0.1; done"
        assert "disk limit" in env.step(Bash(writer, timeout=30))[0]


def test_the_cpu_limit_slows_a_loop(limited):
    env, read = limited(cpus=0.5), "cd /sys/fs/cgroup; cd cpu 2>/dev/null; cat"
    assert bash(env, f"{read} cpu.max 2>/dev/null || cat cpu.cfs_quota_us").split()[0] == "50000"
    bash(env, "until grep 'nr_throttled [1-9]' cpu.stat; do :; done")


@pytest.mark.parametrize(
    "writer",
    [
        "cat /dev/zero > /big",
        "for n in $(seq 400); do head -c 5M /dev/zero > /big$n; sleep 0.05; done",
    ],
)
def test_the_disk_limit_stops_a_writer(limited, writer):
    env = limited(disk_mb=20)
    assert "disk limit" in env.step(Bash(writer, timeout=60))[0]
    assert "spared" in env.step(Bash("sleep 1; rm /big*; echo spared"))[0]
    assert submit(env, RIGHT)["success"]


def test_limits_are_recorded_and_a_gpu_task_is_not_runnable(backend, tmp_path):
    task = tiny_task(limits={"gpus": 99, "memory_mb": 512}).model_dump(mode="json", by_alias=True)
    (tmp_path / "task.yaml").write_text(yaml.safe_dump(task))
    done = cli(
        *run_arguments(backend, tmp_path / "run", "--agent", "oracle", tasks=tmp_path / "task.yaml")
    )
    result = stored(tmp_path / "run")
    assert (done.returncode, result["status"], result["success"]) == (0, "not_runnable", None)
    assert result["limits"]["memory_mb"] == 512
    assert "1 not runnable" in done.stdout


def test_a_sweep_spares_the_groups_of_a_runner_that_it_cannot_see(tmp_path, monkeypatch):
    monkeypatch.setattr(cgroups, "usable", lambda: {"pids": tmp_path})
    here, no_process = os.stat("/proc/self/ns/pid").st_ino, 2**23
    living, unseen = f"{here}-{os.getpid()}-0", f"1-{no_process}-0"
    dead, old = f"{here}-{no_process}-0", f"1-{no_process}-1"
    for name in (living, unseen, dead, old):
        (tmp_path / f"mlagentbench-{name}").mkdir()
    os.utime(tmp_path / f"mlagentbench-{old}", (0, 0))
    cgroups.sweep()
    assert set(os.listdir(tmp_path)) == {f"mlagentbench-{living}", f"mlagentbench-{unseen}"}
