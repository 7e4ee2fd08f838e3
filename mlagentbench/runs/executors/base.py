"""What an executor must do."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from mlagentbench.records.task import Task
from mlagentbench.runs.episode import EpisodeOutput
from mlagentbench.runs.ledger import Ledger
from mlagentbench.runs.plan import HostInfo, RunPlan


@dataclass(frozen=True, eq=False)
class PendingEpisode:
    """An episode that is yet to be played."""

    plan: RunPlan
    task: Task
    attempt: int


class Executor(Protocol):
    workers: int

    def equip(self, plan: RunPlan) -> HostInfo:
        """Once for each plan, before any of its episodes."""

    def play(
        self,
        episode: PendingEpisode,
        following: PendingEpisode | None,
        ledger: Ledger,
        keep: Path | None,
    ) -> EpisodeOutput:
        """From up to `workers` threads. The episode `following` is likely to be next in this one."""

    def cancel(self) -> None:
        """Make every `play` raise Cancelled."""

    def close(self) -> None: ...
