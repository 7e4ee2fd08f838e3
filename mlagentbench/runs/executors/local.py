"""Runs episodes in threads of this process."""

from pathlib import Path

from mlagentbench.runs.episode import EpisodeOutput, PendingEpisode, run_episode
from mlagentbench.runs.ledger import Ledger
from mlagentbench.runs.plan import HostInfo, RunPlan
from mlagentbench.sandbox.prewarm import Prewarmer
from mlagentbench.sandbox.sandbox import Sandbox


class LocalExecutor:
    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._plans: list[RunPlan] = []
        self._prewarmer = Prewarmer(workers, lambda one: one.plan.start_sandbox(one.task))

    def prepare(self, plan: RunPlan) -> HostInfo:
        self._plans.append(plan)
        return plan.build_images()

    def run(
        self,
        episode: PendingEpisode,
        following: PendingEpisode | None,
        ledger: Ledger,
        keep: Path | None,
    ) -> EpisodeOutput:
        def start() -> Sandbox:
            sandbox = self._prewarmer.take(episode)
            # Only now, so that it doesn't slow the start of the one that is being waited for.
            if following and following.plan.needs_sandbox(following.task, following.attempt):
                self._prewarmer.start_ahead(following)
            return sandbox

        return run_episode(episode, ledger, start, keep)

    def cancel(self) -> None:
        for plan in self._plans:
            plan.factory.scope.cancel()

    def close(self) -> None:
        self._prewarmer.close()
