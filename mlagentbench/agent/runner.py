"""Lets an agent play a state."""

import asyncio
import inspect
import json
import threading
import traceback
from collections.abc import Sequence

from mlagentbench.agent import episode_routes
from mlagentbench.agent.episode import Episode, Gateway
from mlagentbench.agent.model_calls import ModelCalls
from mlagentbench.agent.privileges import Briefing
from mlagentbench.agent.referee import Referee
from mlagentbench.agent.sandboxed import SandboxedAgent
from mlagentbench.env.state import EpisodeState
from mlagentbench.env.trajectory import Trajectory
from mlagentbench.models.gateway.dialects.openai_chat import model_routes
from mlagentbench.models.gateway.server import Send, gateway_server
from mlagentbench.models.meter import Meter
from mlagentbench.models.model import StreamCut
from mlagentbench.models.redact import scrub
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

_IDLE_CALLS = 3
"""An outside agent's driver uses up a step with this many model calls and no action."""
_NOTES_CHARACTERS = 20_000


class AgentRunner:
    """The agent runs in a thread of its own, so one that hangs is left behind, and graded."""

    def __init__(
        self, briefing: Briefing, state: EpisodeState, meter: Meter, seed: int | None
    ) -> None:
        agent, model = briefing.agent, briefing.model
        self._agent, self._state, self._model = agent, state, model
        self._episode = briefing.episode(state.task, self, state.prompt, state.task_prompt)
        name = model.name if model else None
        prompt = self._episode.prompt if agent.run else self._episode.task_prompt
        self.notes: dict[str, object] = {}
        self.chosen_repo: str | None = None
        self.trajectory = Trajectory(agent.name, agent.version, name, prompt)
        self.crash: str | None = None
        self._referee = Referee(state, meter)
        self.seconds = self._referee.seconds
        self._calls = ModelCalls(model, seed, meter, self._referee, self.trajectory)
        self._gateway: Gateway | None = None
        self._idle_calls = 0
        self._stepping, self._opening = threading.Lock(), threading.Lock()

    def play(self) -> None:
        """Return when the episode has ended. Raises whatever stopped it that wasn't the agent."""
        threading.Thread(target=self._run_agent, name="agent", daemon=True).start()
        try:
            self._referee.wait_for_the_end()
        finally:
            with self._opening:
                if self._gateway:
                    gateway_server().revoke(self._gateway.key)

    def cancel(self) -> None:
        self._referee.fail(Cancelled())

    def step(self, action: Action | str) -> Observation:
        self._check_kind(one_shot=False)
        with self._stepping, self._referee.serving("actions", InfrastructureError, Cancelled):
            self._idle_calls = 0
            self.trajectory.add_step(taken := self._state.step(action))
            return taken.observation

    def report(self, tool: Tool, result: str) -> Observation:
        with self._stepping:
            # It has been done, so it is recorded even if it was done with the last of the money.
            if not self._referee.over:
                self._idle_calls = 0
                self.trajectory.add_step(self._state.count(tool, Observation(result, 0)))
            with self._referee.serving("actions"):
                return self._state.history[-1].observation

    def housekeep(self, action: Bash) -> Observation:
        self._check_kind(one_shot=False)
        with self._stepping, self._referee.serving("actions", InfrastructureError, Cancelled):
            self.trajectory.add_housekeeping(action.command)
            return self._state.housekeep(action)

    def chat(self, messages: Sequence[Message], tools: Sequence[Message] | None) -> Reply:
        return self._calls.chat(messages, tools, self._agent.manifest.needs_tools)

    def count_tokens(self, text: str) -> int:
        return self._calls.count_tokens(text)

    def note(self, name: str, value: object) -> None:
        text = json.dumps(self.notes | {name: value}, ensure_ascii=False, allow_nan=False)
        if len(text) > _NOTES_CHARACTERS:
            raise ValueError(f"an episode's notes are limited to {_NOTES_CHARACTERS:,} characters")
        self.notes = json.loads(text.encode(errors="replace"))

    def answer(self, text: str, repository: str | None) -> None:
        self._check_kind(one_shot=True)
        # It has been paid for, so it is taken even if that was with the last of the money.
        with (
            self._stepping,
            self._referee.serving("actions", InfrastructureError, Cancelled, free=True),
        ):
            self.chosen_repo = repository and str(repository)
            self.trajectory.add_step(self._state.submit(text))

    def open_gateway(self) -> Gateway:
        with self._opening:
            if not self._gateway:
                with self._referee.serving("actions", InfrastructureError, Cancelled):
                    server, name = gateway_server(), self._model.name if self._model else ""
                    self._state.sandbox.forward(server.port)
                    opened = model_routes(self._relay, name)
                    opened |= episode_routes.episode_routes(self) if self._agent.has_adapter else {}
                    self._gateway = Gateway(
                        f"http://127.0.0.1:{server.port}/v1", server.admit(opened)
                    )
            return self._gateway

    def _check_kind(self, *, one_shot: bool) -> None:
        if one_shot != self._agent.manifest.one_shot:
            raise InputError("with 'one_shot: true' an agent answers, and without it takes steps")

    def _relay(self, request: Message, send: Send | None) -> tuple[Reply, Message]:
        self._count_idle_calls()
        self._idle_calls += 1
        return self._calls.relay(request, send)

    def _count_idle_calls(self) -> None:
        """A command's actions can't be seen from here, so each of its model calls is a step."""
        allowed = 1 if self._agent.manifest.command else _IDLE_CALLS
        if self._agent.run is None and self._idle_calls >= allowed:
            with self._stepping:
                if not self._referee.over:
                    self._idle_calls = 0
                    self._state.count(None, Observation(""))

    def _run_agent(self) -> None:
        state = self._state
        try:
            self._run(self._episode)
        except (EpisodeOver, Cancelled):
            pass
        except ContextOverflow:
            state.end("context")
        except SandboxWrecked:
            state.end("sandbox_died")
        # A wrong option is the user's to mend, and no failure of the agent's.
        except InputError as error:
            self._referee.fail(error) if self._agent.manifest.one_shot else self._crashed(error)
        except BaseException as error:
            if not (isinstance(error, SystemExit) and not error.code):
                self._crashed(error)
        self._referee.agent_returned()

    def _run(self, episode: Episode) -> None:
        try:
            if self._agent.run is None:
                self._run_resident(episode)
            elif inspect.iscoroutine(running := self._agent.run(episode)):
                asyncio.run(running)
        finally:
            # An agent that stops after such a call, in whatever way, has stopped because of it.
            if isinstance(refusal := self._calls.last_refusal, ContextOverflow):
                self._state.end("context")
            elif isinstance(refusal, StreamCut) and not self._referee.over:
                self._referee.fail(refusal)

    def _run_resident(self, episode: Episode) -> None:
        resident = SandboxedAgent(self._agent, self._state, self._referee.wait)
        try:
            resident.run(episode)
            if not self._calls.last_refusal:
                self._state.end("exit")
        except InfrastructureError as error:
            self._referee.fail(error)
        finally:
            self.trajectory.agent_output = resident.output
            if self._agent.manifest.command and self._idle_calls and self._state.ended_by == "exit":
                self._state.count(None, Observation(""))

    def _crashed(self, error: BaseException) -> None:
        """A client of the gateway raises its own error when it is told that the episode is over."""
        if not self._referee.over:
            said = str(error) if isinstance(error, AgentCrashed) else traceback.format_exc(limit=-6)
            self.crash = scrub(said, self._model.arguments if self._model else {})[-4000:]
            self._state.end("agent_crash")
