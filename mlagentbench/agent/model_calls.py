"""One episode's model calls, from `chat` and from the gateway alike."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from mlagentbench.env.trajectory import Trajectory
from mlagentbench.models.gateway.server import Send
from mlagentbench.models.meter import Meter
from mlagentbench.models.model import Model, RequestRefused, StreamCut
from mlagentbench.records.base import digest
from mlagentbench.records.chat import Message, Reply
from mlagentbench.records.errors import ContextOverflow, InputError

REFUSALS = (ContextOverflow, RequestRefused, StreamCut)
"""An agent that wrote its own request may fix it after one of these, or send it again."""


class ModelCalls:
    def __init__(
        self,
        model: Model | None,
        seed: int | None,
        meter: Meter,
        trajectory: Trajectory,
        pause: Callable[[float], None],
    ) -> None:
        """`pause` waits between tries."""
        self._model, self._meter, self._trajectory = model, meter, trajectory
        self._how: dict[str, Any] = {"seed": seed, "pause": pause}
        self._overflowed: set[str] = set()
        self.last_refusal: Exception | None = None
        """What the latest call through the gateway failed with, if it did."""

    def chat(
        self, messages: Sequence[Message], tools: Sequence[Message] | None, needs_tools: bool
    ) -> Reply:
        with self._metered({"messages": messages, "tools": tools}) as how:
            return self.model.complete(messages, tools, needs_tools=needs_tools, **how)

    def relay(self, request: Message, send: Send | None) -> tuple[Reply, Message]:
        try:
            self.last_refusal = None
            with self._metered(request) as how:
                return self.model.relay(request, send=send, **how)
        except REFUSALS as error:
            self.last_refusal = error
            raise

    @property
    def model(self) -> Model:
        if self._model is None:
            raise InputError("the agent calls a model; give one with --model")
        return self._model

    @contextlib.contextmanager
    def _metered(self, request: Message) -> Iterator[dict[str, Any]]:
        """Gives the keywords for the model's call."""
        if (name := digest(request)) in self._overflowed:
            raise ContextOverflow("these same messages have already been found too long")
        with self._meter.call(self.model.estimate(request)) as pay:

            def charge(reply: Reply) -> None:
                pay(reply)
                self._trajectory.add_reply(request["messages"], request.get("tools"), reply)

            try:
                yield {**self._how, "charge": charge}
            except ContextOverflow:
                self._overflowed.add(name)
                raise
