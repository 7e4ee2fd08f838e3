"""Lets an agent play a session, within its limits."""

import asyncio
import contextlib
import copy
import inspect
import threading
import time
import traceback
from collections.abc import Iterator, Sequence

from mlagentbench.agent.episode import Episode, Reference
from mlagentbench.agent.loading import Agent
from mlagentbench.agent.trajectory import Trajectory
from mlagentbench.env.session import Session
from mlagentbench.models import failures
from mlagentbench.models.meter import BudgetSpent, Meter
from mlagentbench.models.model import Model
from mlagentbench.records.actions import Action, Observation
from mlagentbench.records.base import digest
from mlagentbench.records.chat import Message, Reply
from mlagentbench.records.errors import (
    Cancelled,
    ContextOverflow,
    EpisodeOver,
    InfrastructureError,
    InputError,
)

_GRACE_SECONDS = 2
"""How long an agent may take to return once its episode is over."""


class Driver:
    """The agent runs in a thread of its own, so one that hangs is left behind, and graded."""

    def __init__(
        self, agent: Agent, session: Session, model: Model | None, meter: Meter, seed: int | None
    ) -> None:
        self._agent, self._session, self._model = agent, session, model
        self._meter, self._seed = meter, seed
        name = model.name if model else None
        self.trajectory = Trajectory(agent.name, agent.manifest.version, name, session.prompt)
        self.seconds = {"model": 0.0, "actions": 0.0}
        self.crash: str | None = None
        self._failure: Exception | None = None
        self._overflowed: set[str] = set()
        self._in_flight = 0
        self._returned = False
        self._changed, self._stepping = threading.Condition(), threading.Lock()

    def play(self) -> None:
        """Return when the episode has ended. Raises whatever stopped it that wasn't the agent."""
        threading.Thread(target=self._run_agent, name="agent", daemon=True).start()
        session = self._session
        with self._changed:
            while not (self._returned or self._failure or session.ended_by):
                if session.seconds_left <= 0:
                    session.end("max_time")
                self._changed.wait(max(0, min(session.seconds_left, 3600)))
            # A call in flight will be paid for, so it belongs in the total.
            self._changed.wait_for(lambda: not self._in_flight or self._failure)
            self._changed.wait_for(lambda: self._returned or self._failure, _GRACE_SECONDS)
        if self._failure:
            raise self._failure

    def cancel(self) -> None:
        with self._changed:
            self._failure = self._failure or Cancelled()
            self._changed.notify_all()

    def step(self, action: Action | str) -> Observation:
        with self._stepping, self._serving("actions", InfrastructureError, Cancelled):
            taken = self._session.step(action)
            self.trajectory.add_step(taken)
            return taken.observation

    def chat(self, messages: Sequence[Message], tools: Sequence[Message] | None) -> Reply:
        with self._serving("model", InfrastructureError, InputError, BudgetSpent):
            if self._model is None:
                raise InputError(
                    f"the agent {self._agent.name} calls a model; give one with --model"
                )
            self._meter.check_budget()
            if (request := digest(messages, tools)) in self._overflowed:
                raise ContextOverflow("these same messages have already been found too long")
            try:
                reply = self._model.complete(
                    messages, tools, seed=self._seed, pause=self._pause, charge=self._meter.add
                )
            except ContextOverflow:
                self._overflowed.add(request)
                raise
            self.trajectory.add_reply(messages, reply)
            return reply

    @contextlib.contextmanager
    def _serving(self, clock: str, *fatal: type[Exception]) -> Iterator[None]:
        """A `fatal` error is remembered, so an agent that catches it can't turn it into a failure."""
        session = self._session
        with self._changed:
            if session.seconds_left <= 0:
                session.end("max_time")
            if self._meter.at_limit:
                session.end("max_cost")
            if session.ended_by or self._failure:
                self._changed.notify_all()
                raise EpisodeOver(f"the episode has ended ({session.ended_by or 'error'})")
            self._in_flight += 1
        started = time.monotonic()
        try:
            yield
        except fatal as error:
            self._failure = self._failure or error
            raise EpisodeOver("the episode has ended (error)") from None
        finally:
            with self._changed:
                self.seconds[clock] += time.monotonic() - started
                self._in_flight -= 1
                self._changed.notify_all()

    def _pause(self, seconds: float) -> None:
        """The provider's trouble is not the agent's, so the episode's clock stops meanwhile."""
        with self._changed:
            self._session.deadline += seconds
            if self._changed.wait_for(lambda: self._failure, seconds):
                raise EpisodeOver("the run is stopping")

    def _run_agent(self) -> None:
        session = self._session
        try:
            if inspect.iscoroutine(running := self._agent.run(self._episode())):
                asyncio.run(running)
        except EpisodeOver:
            pass
        except ContextOverflow:
            session.end("context")
        except BaseException as error:
            if not (isinstance(error, SystemExit) and not error.code):
                arguments = self._model.arguments if self._model else {}
                self.crash = failures.scrub(traceback.format_exc(limit=-6), arguments)[-4000:]
                session.end("agent_crash")
        with self._changed:
            session.end("exit")
            self._returned = True
            self._changed.notify_all()

    def _episode(self) -> Episode:
        task = self._session.task
        privileged = "reference" in self._agent.manifest.privileges
        return Episode(
            prompt=self._session.prompt,
            instruction=task.instruction,
            repo_path=task.root,
            script_path=task.script_path,
            options=copy.deepcopy(self._agent.options),
            context_window=self._model.context_window if self._model else None,
            reference=Reference(task.setup, task.reference_script) if privileged else None,
            _seat=self,
        )
