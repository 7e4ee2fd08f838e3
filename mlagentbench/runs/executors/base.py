"""What an executor must do."""

from pathlib import Path
from typing import Protocol

from mlagentbench.runs.episode import EpisodeOutput, PendingEpisode
from mlagentbench.runs.ledger import Ledger
from mlagentbench.runs.plan import HostInfo, RunPlan


class Executor(Protocol):
    workers: int

    def prepare(self, plan: RunPlan) -> HostInfo:
        """Once for each run, before any of its episodes."""

    def run(
        self,
        episode: PendingEpisode,
        following: PendingEpisode | None,
        ledger: Ledger,
        keep: Path | None,
    ) -> EpisodeOutput:
        """From up to `workers` threads. `following` is likely to be the next in this one."""

    def cancel(self) -> None:
        """Make every `run` raise Cancelled."""

    def close(self) -> None: ...
