"""What an executor must do."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from mlagentbench.records.task import Task
from mlagentbench.runs.episode import Finished
from mlagentbench.runs.ledger import Ledger
from mlagentbench.runs.plan import Arm, Machinery


@dataclass(frozen=True, eq=False)
class Job:
    """An episode that is yet to be played."""

    arm: Arm
    task: Task
    attempt: int


class Executor(Protocol):
    workers: int

    def equip(self, arm: Arm) -> Machinery:
        """Once for each arm, before any of its episodes."""

    def play(self, job: Job, following: Job | None, ledger: Ledger, keep: Path | None) -> Finished:
        """From up to `workers` threads. The job `following` is likely to be next in this one."""

    def cancel(self) -> None:
        """Make every `play` raise Cancelled."""

    def close(self) -> None: ...
