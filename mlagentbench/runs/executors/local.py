"""Runs episodes in threads of this process."""

from pathlib import Path

from mlagentbench.runs.episode import EpisodeOutput, PendingEpisode, run_episode
from mlagentbench.runs.ledger import Ledger
from mlagentbench.runs.plan import HostInfo, RunPlan
from mlagentbench.sandbox.backends import gpus
from mlagentbench.sandbox.prewarm import Prewarmer
from mlagentbench.sandbox.sandbox import Sandbox


class LocalExecutor:
    def __init__(self, workers: int, *, wait_for_gpus: bool = False) -> None:
        self.workers, self._wait_for_gpus = workers, wait_for_gpus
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
            if following and _can_start_ahead(following):
                self._prewarmer.start_ahead(following)
            return sandbox

        with gpus.lease(episode.task.limits.gpus, wait=self._wait_for_gpus):
            return run_episode(episode, ledger, start, keep)

    def cancel(self) -> None:
        for plan in self._plans:
            plan.factory.scope.cancel()

    def close(self) -> None:
        self._prewarmer.close()


def _can_start_ahead(episode: PendingEpisode) -> bool:
    """Which cards an episode gets is known only when its turn comes."""
    task = episode.task
    return not task.limits.gpus and episode.plan.needs_sandbox(task, episode.attempt)
