"""Takes one episode from an empty sandbox to a result."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from mlagentbench.agent.driver import Driver
from mlagentbench.agent.loading import Agent
from mlagentbench.env.session import Session
from mlagentbench.grading.grader import Grader
from mlagentbench.models.meter import Budget, Meter
from mlagentbench.models.model import Model
from mlagentbench.records.errors import (
    Cancelled,
    DownloadError,
    ModelError,
    NotRunnable,
    SandboxError,
)
from mlagentbench.records.result import Result, Seconds, Settings
from mlagentbench.records.task import Task
from mlagentbench.records.verdict import Grading
from mlagentbench.sandbox.provider import Provider
from mlagentbench.sandbox.sandbox import Sandbox

_TRIES = 3


@dataclass(frozen=True)
class Finished:
    result: Result
    trajectory: dict[str, Any] | None = None
    grading: Grading | None = None


class Player:
    """Plays episodes with one agent and model. Threads can share one."""

    def __init__(
        self, agent: Agent, model: Model | None, provider: Provider, settings: Settings
    ) -> None:
        self.agent, self.model, self.provider, self.settings = agent, model, provider, settings
        provider.equipment = agent.equipment
        self.grader = Grader(provider)
        self._live: set[Driver] = set()
        self._cancelled = False
        self._lock = threading.Lock()

    def play(
        self, task: Task, attempt: int, budget: Budget, start: Callable[[], Sandbox] | None = None
    ) -> Finished:
        """A fault of the sandbox is tried again. The model has had its own retries."""
        for _ in range(_TRIES):
            finished, again = self._play_once(task, attempt, budget, start)
            if not again:
                break
        return finished

    def cancel(self) -> None:
        """Stop every episode. Each raises Cancelled, and leaves no result."""
        with self._lock:
            self._cancelled = True
            for driver in self._live:
                driver.cancel()
        self.provider.abort()

    def _play_once(
        self, task: Task, attempt: int, budget: Budget, start: Callable[[], Sandbox] | None
    ) -> tuple[Finished, bool]:
        meter = Meter(self.settings.max_cost, budget)
        meter.cost_usd = 0.0 if self.agent.manifest.metered else None
        seed = None if self.settings.seed is None else self.settings.seed + attempt - 1
        fields: dict[str, Any] = {"status": "graded"}
        driver = grading = None
        again, started, reset = False, time.monotonic(), 0.0
        try:
            with Session(
                task, self.provider, self.grader, self.settings.max_steps, start
            ) as session:
                reset = time.monotonic() - started
                driver = Driver(self.agent, session, self.model, meter, seed)
                with self._tracking(driver):
                    driver.play()
                    grading = session.grade()
                proxy = session.sandbox.proxy
                fields |= {
                    **dict(grading.verdict),
                    "error": driver.crash,
                    "ended_by": session.ended_by,
                }
                fields |= {"hosts": dict(proxy.hosts), "refused_hosts": dict(proxy.refused)}
        except NotRunnable as error:
            fields = {"status": "not_runnable", "error": str(error)}
        except (SandboxError, DownloadError, ModelError) as error:
            fields, again = (
                {"status": "error", "error": str(error)},
                not isinstance(error, ModelError),
            )
        seconds = {"reset": reset, "grading": grading.seconds if grading else 0}
        seconds |= driver.seconds if driver else {}
        result = Result(
            task=task.id,
            repo=task.repo.name,
            attempt=attempt,
            agent=self.agent.name,
            model=self.settings.model,
            privileges=self.settings.privileges,
            type=task.type,
            tags=task.tags,
            flags=task.flags,
            limits=task.limits,
            unenforced=tuple(self.provider.backend.unenforced),
            cost_usd=meter.cost_usd,
            tokens=meter.tokens,
            steps=len(session.history) if driver else 0,
            seconds=Seconds(**{name: round(value, 3) for name, value in seconds.items()}),
            **fields,
        )
        trajectory = driver.trajectory.document(meter.tokens, meter.cost_usd) if driver else None
        return Finished(result, trajectory, grading), again

    @contextlib.contextmanager
    def _tracking(self, driver: Driver) -> Iterator[None]:
        with self._lock:
            if self._cancelled:
                raise Cancelled
            self._live.add(driver)
        try:
            yield
        finally:
            with self._lock:
                self._live.remove(driver)
