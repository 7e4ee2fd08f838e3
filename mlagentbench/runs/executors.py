"""Where episodes are played."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from mlagentbench.records.task import Task
from mlagentbench.runs.arms import Arm, Machinery, equip
from mlagentbench.runs.episodes import Finished, Player
from mlagentbench.runs.ledger import Ledger
from mlagentbench.sandbox.sandbox import Sandbox
from mlagentbench.sandbox.spares import Spares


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


class LocalExecutor:
    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._players: dict[Arm, Player] = {}
        self._spares = Spares(workers)

    def equip(self, arm: Arm) -> Machinery:
        self._players[arm] = arm.player()
        return equip(arm.provider, arm.agent, arm.tasks)

    def play(self, job: Job, following: Job | None, ledger: Ledger, keep: Path | None) -> Finished:
        def start() -> Sandbox:
            sandbox = self._spares.take(job, functools.partial(self._start, job))
            # Only now, so that it doesn't slow the start of the one that is being waited for.
            if following and self._players[following.arm].needs_sandbox(
                following.task, following.attempt
            ):
                self._spares.order(following, functools.partial(self._start, following))
            return sandbox

        return self._players[job.arm].play(job.task, job.attempt, ledger, start, keep)

    def cancel(self) -> None:
        for player in self._players.values():
            player.cancel()

    def close(self) -> None:
        self._spares.__exit__()

    def _start(self, job: Job) -> Sandbox:
        return self._players[job.arm].start(job.task)
