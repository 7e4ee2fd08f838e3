"""A run is stopped at seeded points, again and again, until it has finished."""

import errno
import functools
import itertools
import json
import os
import random
import signal
import subprocess
import sys
from collections import Counter

import pytest

from mlagentbench.runs.reader import is_run, load_run
from tests.support import RIGHT, asking_agent, cli, run_arguments, writing
from tests.support.launching import launch
from tests.support.servers import says

REPEATS = 4
CALL = 0.002
CHANGES = ("open", "os.mkdir", "os.rename", "os.remove", "shutil.rmtree")


def strike_at(point, how, folder):
    """Counts the changes that are about to be made under `folder`."""
    count = itertools.count(1)

    def hook(event, given):
        writes = event in CHANGES and (event != "open" or given[2] & (os.O_WRONLY | os.O_RDWR))
        if writes and str(given[0]).startswith(folder) and (number := next(count)) >= point:
            if how != "full" and number == point:
                os.killpg(0, how)
            elif how == "full" and event in ("open", "os.mkdir"):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    sys.addaudithook(hook)


class Witness:
    """Checks, after each try, what must hold whenever a run stops."""

    def __init__(self, run, model):
        self.run, self.model, self.finished = run, model, {}

    def calls(self):
        return Counter(request["seed"] for request in self.model.requests)

    def check(self, done):
        assert "Traceback" not in done.stderr, done.stderr
        now = {
            int(file.parent.name): (file.read_bytes(), file.stat().st_mtime_ns)
            for file in self.run.glob("episodes/train/*/result.json")
        }
        now = {attempt: (*state, self.calls()[attempt]) for attempt, state in now.items()}
        assert self.finished.items() <= now.items(), "a finished episode was lost or run again"
        self.finished = now
        for attempt, (text, *_) in now.items():
            folder = self.run / f"episodes/train/{attempt}"
            assert json.loads(text)["success"], text
            assert json.loads((folder / "trajectory.json").read_text())["steps"]
            assert (folder / "run.sh").read_text() == RIGHT
        if is_run(self.run):
            assert load_run(self.run).complete == (len(now) == REPEATS)
        log = self.run / "spending.log"
        lines = log.read_text().splitlines() if log.exists() else []
        paid = [line for line in lines if not line.startswith("~") and float(line)]
        assert len(now) <= len(paid) <= len(self.model.requests) <= len(lines)
        assert done.returncode or len(now) == REPEATS


@pytest.fixture
def command(one_backend, model, tmp_path):
    model.replies = [says(writing(RIGHT))]
    more = ["--agent", asking_agent(tmp_path / "agent"), "--task", "train", "--price", "1,10"]
    more += ["--repeats", REPEATS, "--seed", 1, "--workers", 2, *model.arguments]
    return lambda run: run_arguments(one_backend, run, *more)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT, "full"], ids=str)
@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 5))]
)
def test_nothing_is_lost_or_paid_for_twice(command, model, tmp_path, how, seed):
    run, draw = tmp_path / "run", random.Random(f"{how}{seed}")
    witness, stopped = Witness(run, model), 0
    for tries in range(6):
        point = draw.randint(1, 10 + 8 * tries)
        done = launch(command(run), functools.partial(strike_at, point, how, str(run)))
        witness.check(done)
        if not done.returncode:
            break
        stopped += 1
        assert how != "full" or "No space left" in done.stderr
    witness.check(done := cli(*command(run)))
    assert (done.returncode, stopped >= 2) == (0, True)
    assert not list(run.glob("episodes/**/.*"))


@pytest.mark.slow
@pytest.mark.skipif(os.geteuid() != 0, reason="mounting a small disk needs root")
def test_a_disk_that_really_fills(command, model, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4k", "small", disk], check=True)
    try:
        witness, statuses = Witness(disk / "run", model), []
        for size in (4, 12, 24, 44, 68, 1000):
            subprocess.run(["mount", "-o", f"remount,size={size}k", disk], check=True)
            witness.check(done := cli(*command(disk / "run")))
            assert not done.returncode or "No space left" in done.stderr
            statuses.append(done.returncode)
        assert statuses == [1, 1, 1, 1, 1, 0]
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_result_that_is_cut_short_is_redone(command, model, tmp_path):
    cli(*command(tmp_path / "run"))
    file = tmp_path / "run/episodes/train/2/result.json"
    file.write_bytes(file.read_bytes()[:100])
    assert "3 of 4 graded" in cli("report", tmp_path / "run").stdout
    assert cli(*command(tmp_path / "run")).returncode == 0
    assert sorted(request["seed"] for request in model.requests) == [1, 2, 2, 3, 4]
    assert load_run(tmp_path / "run").spending.total == pytest.approx(5 * CALL)


def _record_process(file):
    file.write_text(str(os.getpid()))


def test_a_call_in_flight_when_the_run_is_killed_counts_against_the_budget(
    command, model, tmp_path
):
    def kill(_):
        os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)
        return says("never read")

    model.replies = [kill]
    arguments = [*command(tmp_path / "run"), "--workers", 1, "--budget", 1e-6]
    done = launch(arguments, functools.partial(_record_process, tmp_path / "pid"))
    assert done.returncode == -signal.SIGKILL
    again = cli(*arguments)
    assert (again.returncode, len(model.requests)) == (1, 1)
    assert "is spent" in again.stdout
    assert "were cut off may have cost" in again.stdout
