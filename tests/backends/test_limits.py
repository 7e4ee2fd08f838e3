import os

import pytest
import yaml

from mlagentbench import Bash, IPython
from mlagentbench.records.errors import NotRunnable
from mlagentbench.records.task import Limits
from mlagentbench.sandbox.backends.bwrap import cgroups, mounts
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


def test_the_cpu_limit_is_set(limited):
    quota = bash(
        limited(cpus=0.5), "cd /sys/fs/cgroup; cat cpu.max 2>/dev/null || cat cpu/cpu.cfs_quota_us"
    )
    assert quota.split()[0] == "50000"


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
    env.step(Bash("rm /big*"))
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


def test_only_as_many_cards_as_asked_for_are_passed(tmp_path, monkeypatch):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    for name in ("nvidia10", "nvidia2", "nvidia0", "nvidiactl"):
        (tmp_path / name).touch()
    passed = {part for part in mounts.gpus(2, tmp_path, tmp_path) if part.startswith("/dev/nvidia")}
    assert {"/dev/nvidia0", "/dev/nvidia2", "/dev/nvidiactl"} <= passed
    assert "/dev/nvidia10" not in passed
    with pytest.raises(NotRunnable, match="needs 4 GPUs, and this host has 3"):
        mounts.gpus(4, tmp_path, tmp_path)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "2,1")
    (tmp_path / "other").mkdir()
    allotted = set(mounts.gpus(1, tmp_path / "other", tmp_path))
    assert allotted & {"/dev/nvidia0", "/dev/nvidia2", "/dev/nvidia10"} == {"/dev/nvidia10"}
    with pytest.raises(NotRunnable, match="CUDA_VISIBLE_DEVICES names 2"):
        mounts.gpus(3, tmp_path, tmp_path)


def test_in_version_2_groups_go_under_the_nearest_that_hands_controllers_down(tmp_path):
    slice_ = tmp_path / "app.slice"
    (slice_ / "own.scope").mkdir(parents=True)
    files = {
        "cgroup.controllers": "",
        "self": "0::/app.slice/own.scope",
        "app.slice/cgroup.procs": "",
    }
    files |= {
        "app.slice/cgroup.subtree_control": "memory pids io",
        "app.slice/own.scope/cgroup.subtree_control": "",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    under = cgroups.parents(tmp_path, tmp_path / "self")
    assert under == {"memory": slice_, "pids": slice_}
    cgroups.Groups(Limits(memory_mb=64, processes=16, cpus=1), under)
    written = {file.name: file.read_text() for file in slice_.glob("mlagentbench-*/*")}
    assert written == {"memory.max": str(64 << 20), "pids.max": "16"}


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
