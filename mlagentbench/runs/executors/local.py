"""Where episodes are played."""

import functools
from pathlib import Path

from mlagentbench.runs.episode import EpisodeOutput, Player
from mlagentbench.runs.executors.base import PendingEpisode
from mlagentbench.runs.ledger import Ledger
from mlagentbench.runs.plan import HostInfo, RunPlan, equip
from mlagentbench.sandbox.prewarm import Prewarmer
from mlagentbench.sandbox.sandbox import Sandbox


class LocalExecutor:
    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._players: dict[RunPlan, Player] = {}
        self._spares = Prewarmer(workers)

    def equip(self, plan: RunPlan) -> HostInfo:
        self._players[plan] = plan.player()
        return equip(plan.factory, plan.agent, plan.tasks)

    def play(
        self,
        episode: PendingEpisode,
        following: PendingEpisode | None,
        ledger: Ledger,
        keep: Path | None,
    ) -> EpisodeOutput:
        def start() -> Sandbox:
            sandbox = self._spares.take(episode, functools.partial(self._start, episode))
            # Only now, so that it doesn't slow the start of the one that is being waited for.
            if following and self._players[following.plan].needs_sandbox(
                following.task, following.attempt
            ):
                self._spares.order(following, functools.partial(self._start, following))
            return sandbox

        return self._players[episode.plan].play(episode.task, episode.attempt, ledger, start, keep)

    def cancel(self) -> None:
        for player in self._players.values():
            player.cancel()

    def close(self) -> None:
        self._spares.__exit__()

    def _start(self, episode: PendingEpisode) -> Sandbox:
        return self._players[episode.plan].start(episode.task)
