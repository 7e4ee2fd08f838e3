"""Where episodes are played."""

import functools
from pathlib import Path

from mlagentbench.runs.episode import Finished, Player
from mlagentbench.runs.executors.base import Job
from mlagentbench.runs.ledger import Ledger
from mlagentbench.runs.plan import Arm, Machinery, equip
from mlagentbench.sandbox.prewarm import Spares
from mlagentbench.sandbox.sandbox import Sandbox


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
