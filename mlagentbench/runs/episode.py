"""Takes one episode from an empty sandbox to a result."""

import functools
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mlagentbench.agent.privileges import make_episode
from mlagentbench.agent.runner import AgentRunner
from mlagentbench.env.prompt import make_prompt
from mlagentbench.env.state import EpisodeState, start_with_retries
from mlagentbench.grading import paper
from mlagentbench.grading.grader import unanswered
from mlagentbench.models.meter import Account, Meter
from mlagentbench.records.downloads import Download
from mlagentbench.records.errors import EPISODE_ERRORS, NotRunnable
from mlagentbench.records.result import Result, Seconds
from mlagentbench.records.task import Task
from mlagentbench.records.verdict import Grading
from mlagentbench.runs.plan import RunPlan
from mlagentbench.sandbox import archive
from mlagentbench.sandbox.sandbox import Sandbox


@dataclass(frozen=True)
class EpisodeOutput:
    result: Result
    trajectory: dict[str, Any] | None = None
    grading: Grading | None = None
    downloads: Sequence[Download] = ()
    indexes: Mapping[str, bytes] = field(default_factory=dict)
    """Packed bodies by their hashes, from a machine with another cache."""


@dataclass(frozen=True, eq=False)
class PendingEpisode:
    """An episode that is yet to be run."""

    plan: RunPlan
    task: Task
    attempt: int

    @property
    def seed(self) -> int | None:
        first = self.plan.options.seed
        return None if first is None else first + self.attempt - 1

    def result(self, **fields: Any) -> Result:
        task, agent, answer = self.task, self.plan.agent, fields.get("answer")
        return Result(
            task=task.id,
            repo=task.repo.name,
            attempt=self.attempt,
            agent=agent.name,
            model=self.plan.options.model,
            seed=self.seed,
            privileges=agent.privileges,
            type=task.type,
            tags=task.tags,
            flags=task.flags,
            limits=task.limits,
            parameters=None if answer is None else paper.parameters(task, answer),
            **fields,
        )


def run_episode(
    episode: PendingEpisode,
    account: Account,
    start: Callable[[], Sandbox] | None = None,
    keep: Path | None = None,
) -> EpisodeOutput:
    """`start` gives a sandbox that may have been started ahead. The agent's files go to `keep`.

    What is wrong with this episode alone is in its result. What would stop any episode is raised.
    """
    plan, task = episode.plan, episode.task
    if not plan.needs_sandbox(task, episode.attempt):
        verdict = dict(unanswered(task).verdict)
        return EpisodeOutput(episode.result(status="graded", ended_by="exit", answer="", **verdict))
    latest = _Try(episode, account, start or functools.partial(plan.start_sandbox, task), keep)
    try:
        return start_with_retries(latest.run)
    except NotRunnable as error:
        return latest.output(None, status="not_runnable", error=str(error))
    except EPISODE_ERRORS as error:
        return latest.output(None, status="error", error=str(error))


@dataclass
class _Try:
    """Holds what the latest try has used, which is reported however that try ends."""

    episode: PendingEpisode
    account: Account
    start: Callable[[], Sandbox]
    keep: Path | None

    def run(self) -> EpisodeOutput:
        """Start the sandbox, run the agent until the episode ends, and grade what it left."""
        plan, task, started = self.episode.plan, self.episode.task, time.monotonic()
        metered, one_shot = plan.agent.manifest.metered, plan.agent.manifest.one_shot
        self._meter = Meter(plan.options.max_cost, self.account, metered=metered)
        self._runner: AgentRunner | None = None
        self._reset_seconds, self._downloads = 0.0, dict[str, Download]()
        sandbox = self.start()
        self._downloads = sandbox.proxy.served
        with EpisodeState(task, sandbox, plan.grader, plan.max_steps, one_shot=one_shot) as state:
            self._reset_seconds, self._history = time.monotonic() - started, state.history
            self._runner = runner = self._make_runner(state)
            plan.factory.scope.add(runner)
            runner.run()
            grading = state.grade(self._archiver(self.keep) if self.keep else None)
            return self.output(
                grading,
                **dict(grading.verdict),
                status="graded",
                crash=runner.crash,
                ended_by=state.ended_by,
                hosts=dict(sandbox.proxy.hosts),
                refused_hosts=dict(sandbox.proxy.refused),
                refused_downloads=sandbox.proxy.refused_downloads,
                undelivered=sandbox.proxy.undelivered,
                answer=state.answer,
                chosen_repo=runner.chosen_repo,
                notes=runner.notes,
            )

    def output(self, grading: Grading | None, **fields: Any) -> EpisodeOutput:
        meter, runner = self._meter, self._runner
        seconds = {"reset": self._reset_seconds, "grading": grading.seconds if grading else 0}
        seconds |= runner.seconds if runner else {}
        result = self.episode.result(
            unenforced=tuple(self.episode.plan.factory.backend.unenforced),
            cost_usd=meter.cost_usd,
            unconfirmed_cost_usd=meter.unconfirmed_usd,
            cut_prompts=runner.calls.cut_prompts if runner else 0,
            served_by=tuple(runner.calls.served_by) if runner else (),
            tokens=meter.tokens,
            steps=len(self._history) if runner else 0,
            seconds=Seconds(**{name: round(value, 3) for name, value in seconds.items()}),
            **fields,
        )
        trajectory = runner.trajectory.document(meter.tokens, meter.cost_usd) if runner else None
        return EpisodeOutput(result, trajectory, grading, list(self._downloads.values()))

    def _make_runner(self, state: EpisodeState) -> AgentRunner:
        plan, task, attempt = self.episode.plan, self.episode.task, self.episode.attempt
        agent, options = plan.agent, plan.options
        if agent.recorded is not None:
            answer = agent.recorded.get((task.id, attempt), "")
            agent = replace(agent, run=lambda given: given.answer(answer))
        told = functools.partial(
            make_episode,
            task,
            agent,
            plan.model,
            checkouts=plan.factory.checkouts,
            candidates=plan.candidates,
            prompt=make_prompt(task, plan.max_steps, options),
            task_prompt=make_prompt(task, plan.max_steps, options, tags=False),
        )
        return AgentRunner(
            agent, plan.model, state, self._meter, self.episode.seed, told, options.gateway_allow
        )

    def _archiver(self, file: Path) -> Callable[[Sandbox], None]:
        file.unlink(missing_ok=True)
        task = self.episode.task
        with self.episode.plan.start_sandbox(task) as untouched:
            before = archive.list_files(untouched)
        return lambda sandbox: archive.pack(sandbox, before, file, task.limits.disk_mb)
