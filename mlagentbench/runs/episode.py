"""Takes one episode from an empty sandbox to a result."""

import contextlib
import functools
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mlagentbench.agent.loader import Agent
from mlagentbench.agent.privileges import Briefing
from mlagentbench.agent.runner import AgentRunner
from mlagentbench.env.state import EpisodeState
from mlagentbench.grading import one_shot, paper
from mlagentbench.grading.grader import Grader, unanswered
from mlagentbench.models.meter import Account, Meter
from mlagentbench.models.model import Model
from mlagentbench.records.errors import (
    TRIES,
    Cancelled,
    DownloadError,
    ModelError,
    NotRunnable,
    SandboxError,
    TaskSetupError,
)
from mlagentbench.records.result import Result, Seconds, Settings
from mlagentbench.records.task import Repo, Task
from mlagentbench.records.verdict import Grading
from mlagentbench.sandbox import archive
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.sandbox import Sandbox


@dataclass(frozen=True)
class EpisodeOutput:
    result: Result
    trajectory: dict[str, Any] | None = None
    grading: Grading | None = None


def result_of(settings: Settings, task: Task, attempt: int, **fields: Any) -> Result:
    if (answer := fields.get("answer")) is not None:
        fields["parameters"] = paper.parameters(task, answer)
    return Result(
        task=task.id,
        repo=task.repo.name,
        attempt=attempt,
        agent=settings.agent,
        model=settings.model,
        privileges=settings.privileges,
        type=task.type,
        tags=task.tags,
        flags=task.flags,
        limits=task.limits,
        **fields,
    )


class Player:
    """Plays episodes with one agent and model. Threads can share one."""

    def __init__(
        self,
        agent: Agent,
        model: Model | None,
        factory: SandboxFactory,
        settings: Settings,
        candidates: Sequence[Repo] = (),
    ) -> None:
        self._briefing = Briefing(agent, model, factory.repository, candidates)
        self._factory, self._settings = factory, settings
        factory.venv = agent.venv
        self._grader = Grader(factory)
        self._one_shot = agent.manifest.one_shot
        self._live: set[AgentRunner] = set()
        self._cancelled = False
        self._lock = threading.Lock()

    def start(self, task: Task) -> Sandbox:
        return self._factory.start_set_up(task) if self._one_shot else self._factory.start(task)

    def needs_sandbox(self, task: Task, attempt: int) -> bool:
        recorded = self._briefing.agent.recorded
        # Where a task can't run, its missing answers must be left out along with the rest.
        if recorded is None or task.limits.gpus:
            return True
        return bool(one_shot.code_in(recorded.get((task.id, attempt), "")))

    def play(
        self,
        task: Task,
        attempt: int,
        account: Account,
        start: Callable[[], Sandbox] | None = None,
        keep: Path | None = None,
    ) -> EpisodeOutput:
        """A fault of the sandbox is tried again. The model has had its own retries.

        The files that the agent leaves go to `keep`.
        """
        if not self.needs_sandbox(task, attempt):
            fields = {**dict(unanswered(task).verdict), "ended_by": "exit", "answer": ""}
            return EpisodeOutput(
                result_of(self._settings, task, attempt, status="graded", **fields)
            )
        start = start or functools.partial(self.start, task)
        for _ in range(TRIES):
            finished, again = self._play_once(task, attempt, account, start, keep)
            if not again:
                break
        return finished

    def cancel(self) -> None:
        """Stop every episode. Each raises Cancelled, and leaves no result."""
        with self._lock:
            self._cancelled = True
            for driver in self._live:
                driver.cancel()
        self._factory.abort()

    def _play_once(
        self,
        task: Task,
        attempt: int,
        account: Account,
        start: Callable[[], Sandbox],
        keep: Path | None,
    ) -> tuple[EpisodeOutput, bool]:
        settings = self._settings
        meter = Meter(settings.max_cost, account)
        meter.cost_usd = 0.0 if self._briefing.agent.manifest.metered else None
        seed = None if settings.seed is None else settings.seed + attempt - 1
        driver = grading = None
        again, started, reset = False, time.monotonic(), 0.0
        try:
            parts = (task, self._factory, self._grader, settings.max_steps, start)
            with EpisodeState(*parts, one_shot=self._one_shot) as state:
                reset = time.monotonic() - started
                driver = AgentRunner(self._briefed(task, attempt), state, meter, seed)
                with self._tracking(driver):
                    driver.play()
                    grading = state.grade(self._keeper(task, keep) if keep else None)
                fields = dict(grading.verdict) | _outcome(state, driver)
        except NotRunnable as error:
            fields = {"status": "not_runnable", "error": str(error)}
        except (SandboxError, DownloadError, ModelError, TaskSetupError) as error:
            fields = {"status": "error", "error": str(error)}
            again = isinstance(error, SandboxError | DownloadError)
        seconds = {"reset": reset, "grading": grading.seconds if grading else 0}
        seconds |= driver.seconds if driver else {}
        result = result_of(
            settings,
            task,
            attempt,
            unenforced=tuple(self._factory.backend.unenforced),
            cost_usd=meter.cost_usd,
            tokens=meter.tokens,
            steps=len(state.history) if driver else 0,
            seconds=Seconds(**{name: round(value, 3) for name, value in seconds.items()}),
            **fields,
        )
        trajectory = driver.trajectory.document(meter.tokens, meter.cost_usd) if driver else None
        return EpisodeOutput(result, trajectory, grading), again

    def _briefed(self, task: Task, attempt: int) -> Briefing:
        agent = self._briefing.agent
        if (recorded := agent.recorded) is not None:
            agent = replace(
                agent, run=lambda episode: episode.answer(recorded.get((task.id, attempt), ""))
            )
        return replace(self._briefing, agent=agent)

    def _keeper(self, task: Task, file: Path) -> Callable[[Sandbox], None]:
        file.unlink(missing_ok=True)
        with self.start(task) as untouched:
            before = archive.list_files(untouched)
        return lambda sandbox: archive.pack(sandbox, before, file, task.limits.disk_mb)

    @contextlib.contextmanager
    def _tracking(self, driver: AgentRunner) -> Iterator[None]:
        with self._lock:
            if self._cancelled:
                raise Cancelled
            self._live.add(driver)
        try:
            yield
        finally:
            with self._lock:
                self._live.remove(driver)


def _outcome(state: EpisodeState, driver: AgentRunner) -> dict[str, Any]:
    proxy = state.sandbox.proxy
    return {
        "status": "graded",
        "crash": driver.crash,
        "ended_by": state.ended_by,
        "hosts": dict(proxy.hosts),
        "refused_hosts": dict(proxy.refused),
        "answer": state.answer,
        "chosen_repo": driver.chosen_repo,
        "notes": driver.notes,
    }
