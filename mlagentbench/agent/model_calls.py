"""One episode's model calls, from `chat` and from the gateway alike."""

import contextlib
import functools
from collections.abc import Iterator, Sequence

from mlagentbench.env.state import EpisodeState
from mlagentbench.env.trajectory import Trajectory
from mlagentbench.models.gateway.routes import Call
from mlagentbench.models.meter import Meter
from mlagentbench.models.model import Model
from mlagentbench.models.responses import REFUSED
from mlagentbench.models.retries import TRIES, Caller, Completion, RequestRefused, StreamCut
from mlagentbench.records.base import digest
from mlagentbench.records.chat import Message, Reply
from mlagentbench.records.errors import ContextOverflow, InputError, ModelError

REPAIRABLE = (ContextOverflow, RequestRefused, StreamCut)
"""An agent that wrote its own request may fix it after one of these, or send it again."""


class ModelCalls:
    def __init__(
        self,
        model: Model | None,
        seed: int | None,
        meter: Meter,
        trajectory: Trajectory,
        state: EpisodeState,
    ) -> None:
        self._model, self._seed, self._meter = model, seed, meter
        self._trajectory, self._state = trajectory, state
        self._overflowed: set[str] = set()
        self.cut_prompts = self._cut_streams = 0
        self.served_by: list[str] = []
        self.last_failure: Exception | None = None
        """What the latest call through the gateway failed with, if it did."""

    def chat(
        self, messages: Sequence[Message], tools: Sequence[Message] | None, **how: bool
    ) -> Reply:
        with self._metered({"messages": messages, "tools": tools}) as caller:
            return self.model.complete(messages, tools, caller, **how)

    def relay(self, request: Message, call: Call) -> Completion:
        try:
            self.last_failure = None
            with self._metered(request) as caller:
                done = call(caller)
        except REPAIRABLE as error:
            self._cut_streams += isinstance(error, StreamCut)
            if self._cut_streams >= TRIES:
                raise ModelError(f"{error}, {TRIES} times in a row") from None
            self.last_failure = error
            raise
        self._cut_streams = 0
        return done

    @property
    def model(self) -> Model:
        if self._model is None:
            raise InputError("the agent calls a model; give one with --model")
        return self._model

    @contextlib.contextmanager
    def _metered(self, request: Message) -> Iterator[Caller]:
        if (name := digest(request)) in self._overflowed:
            raise ContextOverflow("these same messages have already been found too long")
        estimate, state = self.model.estimate(request), self._state
        with self._meter.call(estimate) as pay:

            def charge(reply: Reply) -> None:
                pay(reply)
                self._record(request, reply)

            seconds, doubt = state.task.limits.episode_seconds, self._meter.doubt
            try:
                yield Caller(
                    self._seed,
                    seconds,
                    self._pause,
                    charge,
                    functools.partial(doubt, estimate),
                    state.extend,
                )
            except ContextOverflow:
                self._overflowed.add(name)
                raise

    def _record(self, request: Message, reply: Reply) -> None:
        self._trajectory.add_reply(request["messages"], request.get("tools"), reply)
        if reply.served_by and reply.served_by not in self.served_by:
            self.served_by.append(reply.served_by)
        # A conversation that holds a refused turn stays refused.
        if reply.finish_reason == REFUSED:
            self._state.end("refusal")
        if reply.prompt_cut:
            self.cut_prompts += 1
            self.model.warn_once(
                f"{self.model.name} reports far fewer tokens than it was sent, so its server seems "
                "to cut prompts. Raise the server's context window (for Ollama, "
                "OLLAMA_CONTEXT_LENGTH), or give the agent a smaller one."
            )

    def _pause(self, seconds: float) -> None:
        """The provider's trouble is not the agent's, so the episode's clock stops meanwhile."""
        self._state.extend(seconds)
        self._state.wait(seconds)
        self._state.require_running()
