"""Runs an agent in a thread, serves what it asks of its episode, and waits for the end."""

import asyncio
import contextlib
import inspect
import json
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence

from mlagentbench.agent.episode import Episode, EpisodeAPI, Gateway
from mlagentbench.agent.episode_routes import episode_routes
from mlagentbench.agent.loader import Agent
from mlagentbench.agent.model_calls import REPAIRABLE, ModelCalls
from mlagentbench.agent.sandboxed import run_in_sandbox
from mlagentbench.agent.tool_steps import ToolSteps
from mlagentbench.env.state import EpisodeState
from mlagentbench.env.trajectory import Trajectory
from mlagentbench.models.gateway.direct import NoSuchRoute
from mlagentbench.models.gateway.routes import Call, ModelRoutes
from mlagentbench.models.gateway.server import gateway_server
from mlagentbench.models.meter import BudgetSpent, Meter
from mlagentbench.models.model import Model
from mlagentbench.models.redact import scrub
from mlagentbench.models.retries import Completion, StreamCut
from mlagentbench.records.actions import Action, Bash, Observation, Tool
from mlagentbench.records.chat import Message, Reply
from mlagentbench.records.errors import (
    AgentCrashed,
    Cancelled,
    ContextOverflow,
    EpisodeOver,
    InfrastructureError,
    InputError,
    SandboxWrecked,
)
from mlagentbench.records.result import EndedBy

_GRACE_SECONDS = 2
"""How long an agent may take to return once its episode is over."""
_IDLE_CALLS = 3
"""An adapter in the sandbox uses up a step with this many model calls and no action."""
_NOTES_CHARACTERS = 20_000


class AgentRunner:
    """The EpisodeAPI on the host. An agent that hangs is left behind in its thread, and graded."""

    def __init__(
        self,
        agent: Agent,
        model: Model | None,
        state: EpisodeState,
        meter: Meter,
        seed: int | None,
        make_episode: Callable[[EpisodeAPI], Episode],
        allowed: Collection[str] = (),
    ) -> None:
        """`allowed` names what the gateway passes on, beyond its own list."""
        self._agent, self._model, self._state, self._meter = agent, model, state, meter
        self._episode = make_episode(self)
        prompt = self._episode.task_prompt if agent.in_sandbox else self._episode.prompt
        self.trajectory = Trajectory(
            agent.name, agent.version, model.name if model else None, prompt
        )
        self.notes: dict[str, object] = {}
        self.chosen_repo: str | None = None
        self.crash: str | None = None
        self.seconds = {"model": 0.0, "actions": 0.0}
        self.calls = calls = ModelCalls(model, seed, meter, self.trajectory, state)
        steps = agent.manifest.steps
        self._tools = ToolSteps(state, self._count, hooks=steps == "hooks")
        withheld = None if steps == "model_calls" else self._tools.on_reply
        self._routes = ModelRoutes(lambda: calls.model, self._relay, allowed, withheld)
        # Where a command's actions can't be seen from here, each of its model calls is a step.
        self._calls_are_steps = bool(agent.manifest.command) and not withheld
        self._gateway: Gateway | None = None
        self._idle_calls = 0
        self._in_flight = Counter[str]()
        self._returned = False
        self._stepping, self._opening = threading.Lock(), threading.Lock()

    def run(self) -> None:
        """Return when the episode has ended. Raises whatever stopped it that wasn't the agent."""
        state = self._state
        threading.Thread(target=self._agent_thread, name="agent", daemon=True).start()
        try:
            with state.changed:
                while not state.wait(min(state.seconds_left, 3600)):
                    # If the provider fails the call, its time is given back.
                    state.changed.wait_for(lambda: not self._in_flight["model"] or state.over)
                    state.apply_limits()
                # A call in flight will be paid for, so it belongs in the total.
                state.changed.wait_for(lambda: not self._in_flight.total() or state.error)
                state.changed.wait_for(lambda: self._returned or state.error, _GRACE_SECONDS)
        finally:
            with self._opening:
                if self._gateway:
                    gateway_server().revoke(self._gateway.key)
        self._tools.end_all()
        if state.error:
            raise state.error

    def cancel(self) -> None:
        self._state.end(Cancelled())

    def step(self, action: Action | str) -> Observation:
        self._require_kind(one_shot=False)
        with self._stepping, self._serving("actions"):
            self._idle_calls = 0
            self.trajectory.add_step(taken := self._state.step(action))
            return taken.observation

    def report(self, tool: Tool, result: str) -> Observation:
        with self._stepping:
            # It has been done, so it is recorded even if it was done with the last of the money.
            if not self._state.over:
                self._idle_calls = 0
                self.trajectory.add_step(self._state.count(tool, Observation(result, 0)))
            with self._serving("actions"):
                return self._state.history[-1].observation

    def housekeep(self, action: Bash) -> Observation:
        self._require_kind(one_shot=False)
        with self._stepping, self._serving("actions"):
            self.trajectory.add_housekeeping(action.command)
            return self._state.housekeep(action)

    def chat(
        self, messages: Sequence[Message], tools: Sequence[Message] | None, cache: bool
    ) -> Reply:
        needed = self._agent.manifest.needs_tools
        with self._serving("model"):
            return self.calls.chat(messages, tools, needs_tools=needed, cache=cache)

    def count_tokens(self, text: str) -> int:
        with self._serving("model", free=True):
            return self.calls.model.count_tokens(text)

    def note(self, name: str, value: object) -> None:
        text = json.dumps(self.notes | {name: value}, ensure_ascii=False, allow_nan=False)
        if len(text) > _NOTES_CHARACTERS:
            raise ValueError(f"an episode's notes are limited to {_NOTES_CHARACTERS:,} characters")
        self.notes = json.loads(text.encode(errors="replace"))

    def answer(self, text: str, repository: str | None) -> None:
        self._require_kind(one_shot=True)
        # It has been paid for, so it is taken even if that was with the last of the money.
        with self._stepping, self._serving("actions", free=True):
            self.chosen_repo = repository and str(repository)
            self.trajectory.add_step(self._state.submit(text))

    def open_gateway(self) -> Gateway:
        with self._opening:
            if not self._gateway:
                with self._serving("actions"):
                    server = gateway_server()
                    self._state.sandbox.forward(server.port)
                    routes = self._routes.table()
                    if self._agent.manifest.steps == "hooks":
                        routes["/episode/hook"] = lambda event, _: self._tools.on_hook(event.body)
                    routes |= episode_routes(self) if self._agent.has_adapter else {}
                    self._gateway = Gateway(
                        f"http://127.0.0.1:{server.port}/v1", server.admit(routes)
                    )
            return self._gateway

    def _relay(self, request: Message, call: Call) -> Completion:
        self._tools.on_request(request["messages"])
        allowed = 1 if self._calls_are_steps else _IDLE_CALLS
        if self._agent.in_sandbox and self._idle_calls >= allowed:
            with self._stepping:
                if not self._state.over:
                    self._idle_calls = 0
                    self._state.count(None, Observation(""))
        self._idle_calls += 1
        try:
            with self._serving("model", passing=REPAIRABLE):
                return self.calls.relay(request, call)
        # The provider's trouble uses up no step.
        except (StreamCut, NoSuchRoute):
            self._idle_calls = max(0, self._idle_calls - 1)
            raise

    def _count(self, action: Bash | Tool, seen: Observation) -> None:
        with self._stepping:
            self._idle_calls = 0
            self.trajectory.add_step(self._state.count(action, seen))

    @contextlib.contextmanager
    def _serving(
        self, clock: str, *, free: bool = False, passing: tuple[type[Exception], ...] = ()
    ) -> Iterator[None]:
        """Around each request. What is `free` is served even at the cost limit.

        An error that isn't the agent's ends the episode, so catching it can't make it a failure.
        """
        state, started = self._state, time.monotonic()
        with state.changed:
            state.apply_limits(cost_reached=self._meter.at_limit and not free)
            state.require_running()
            self._in_flight[clock] += 1
        try:
            yield
        except (InfrastructureError, InputError, BudgetSpent, Cancelled) as error:
            # A wrong action is the agent's own mistake, and a wrong model is the user's.
            if isinstance(error, passing) or (isinstance(error, InputError) and clock == "actions"):
                raise
            state.end(error)
            raise EpisodeOver("the episode has ended (error)") from None
        finally:
            with state.changed:
                self.seconds[clock] += time.monotonic() - started
                self._in_flight[clock] -= 1
                state.changed.notify_all()

    def _require_kind(self, *, one_shot: bool) -> None:
        if one_shot != self._agent.manifest.one_shot:
            raise InputError("with 'one_shot: true' an agent answers, and without it takes steps")

    def _agent_thread(self) -> None:
        try:
            if self._agent.in_sandbox:
                run_in_sandbox(self._agent, self._episode, self._state, self.trajectory)
            elif self._agent.run and inspect.iscoroutine(running := self._agent.run(self._episode)):
                asyncio.run(running)
            cause = self._cause_of_stop(None)
        except BaseException as error:
            cause = self._cause_of_stop(error)
        with self._state.changed:
            self._state.end(cause)
            # A command's last model call has had no later one to count it.
            if self._calls_are_steps and self._idle_calls and self._state.ended_by == "exit":
                self._state.count(None, Observation(""))
            self._returned = True

    def _cause_of_stop(self, error: BaseException | None) -> EndedBy | Exception:
        """Why the agent's own code has returned, or raised `error`."""
        agent, failure = self._agent, self.calls.last_failure
        # What an agent in the sandbox raises here comes from our own code, and not from the agent's.
        if isinstance(error, InfrastructureError) and agent.in_sandbox:
            return error
        # An agent that stops after such a call, in whatever way, has stopped because of it.
        if isinstance(failure, ContextOverflow) or isinstance(error, ContextOverflow):
            return "context"
        if isinstance(failure, StreamCut) and not self._state.over:
            return failure
        # A wrong option is the user's to fix, and no failure of the agent's.
        if isinstance(error, InputError) and agent.manifest.one_shot:
            return error
        if isinstance(error, SandboxWrecked):
            return "sandbox_died"
        returned = error is None or (isinstance(error, SystemExit) and not error.code)
        # A client of the gateway raises its own error when it is told that the episode is over.
        if returned or self._state.over or isinstance(error, EpisodeOver | Cancelled):
            return "exit"
        said = str(error) if isinstance(error, AgentCrashed) else traceback.format_exc(limit=-6)
        self.crash = scrub(said, self._model.arguments if self._model else {})[-4000:]
        return "agent_crash"
