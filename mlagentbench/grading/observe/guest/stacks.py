"""Looks at what the processes that are still running at the limit are doing."""

import os
import re

from mlagentbench.grading.observe.guest import disk
from mlagentbench.grading.observe.guest.recorder import TracedProcess
from mlagentbench.sandbox.guest import processes, wire
from mlagentbench.sandbox.guest.loop import Loop

FOLDER = f"{wire.PRIVATE}/stacks"
_SIGNAL = 52
_ROUNDS, _PAUSE = 5, 0.1
_FRAME = r'File "(.+)", line (\d+) in (.+)'


def sample(loop: Loop, running: dict[int, TracedProcess]) -> list[wire.Message]:
    """For each process: the share of a CPU that it uses, and some of its threads' stacks."""
    watched = {pid: process for pid, process in running.items() if process.lineage}
    before = {pid: _cpu_seconds(pid) for pid in watched}
    for _ in range(_ROUNDS):
        for pid, process in watched.items():
            if process.probed:
                processes.send(pid, _SIGNAL)
        loop.run_until(lambda: False, _PAUSE)
    return [
        {
            "process": process.lineage[-1],
            "cpu": max(0, _cpu_seconds(pid) - before[pid]) / (_ROUNDS * _PAUSE),
            "stacks": _stacks(pid),
        }
        for pid, process in watched.items()
    ]


def _stacks(pid: int) -> list[list[tuple[str, int, str]]]:
    """Innermost frame first. Forked workers write to their parent's file."""
    text = (disk.read(f"{FOLDER}/{pid}", 2**18) or b"").decode("unicode_escape", "replace")
    threads = text.split("(most recent call first)")
    return [[(file, int(at), name) for file, at, name in re.findall(_FRAME, t)] for t in threads]


def _cpu_seconds(pid: int) -> float:
    fields = (disk.read(f"/proc/{pid}/stat", 4096) or b"").rpartition(b") ")[2].split()
    return sum(map(int, fields[11:13])) / os.sysconf("SC_CLK_TCK")
