"""One episode's model calls, from `chat` and from the gateway alike."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from mlagentbench.agent.referee import Referee
from mlagentbench.env.trajectory import Trajectory
from mlagentbench.models.gateway.server import Send
from mlagentbench.models.meter import BudgetSpent, Meter
from mlagentbench.models.model import Model, RequestRefused, StreamCut
from mlagentbench.records.base import digest
from mlagentbench.records.chat import Message, Reply
from mlagentbench.records.errors import ContextOverflow, InfrastructureError, InputError

Answer = TypeVar("Answer")


class ModelCalls:
    def __init__(
        self,
        model: Model | None,
        seed: int | None,
        meter: Meter,
        referee: Referee,
        trajectory: Trajectory,
    ) -> None:
        self._model, self._seed = model, seed
        self._meter, self._referee, self._trajectory = meter, referee, trajectory
        self._overflowed: set[str] = set()
        self.last_refusal: Exception | None = None
        """What the latest call through the gateway failed with, if it did."""

    def chat(
        self, messages: Sequence[Message], tools: Sequence[Message] | None, needs_tools: bool
    ) -> Reply:
        def ask(model: Model, charge: Callable[[Reply], None]) -> Reply:
            pause = self._referee.pause
            return model.complete(
                messages,
                tools,
                seed=self._seed,
                pause=pause,
                charge=charge,
                needs_tools=needs_tools,
            )

        with self._referee.serving("model", InfrastructureError, InputError, BudgetSpent):
            return self._call({"messages": messages, "tools": tools}, ask)

    def relay(self, request: Message, send: Send | None) -> tuple[Reply, Message]:
        def ask(model: Model, charge: Callable[[Reply], None]) -> tuple[Reply, Message]:
            pause = self._referee.pause
            return model.relay(request, seed=self._seed, pause=pause, charge=charge, send=send)

        with self._referee.serving("model", InfrastructureError, InputError, BudgetSpent):
            try:
                self.last_refusal = None
                return self._call(request, ask)
            # The agent wrote this request, and may mend it or send it again.
            except (ContextOverflow, RequestRefused, StreamCut) as error:
                self.last_refusal = refusal = error
        raise refusal

    def count_tokens(self, text: str) -> int:
        with self._referee.serving("model", InputError, free=True):
            return self._needed_model().count_tokens(text)

    def _needed_model(self) -> Model:
        if self._model is None:
            raise InputError("the agent calls a model; give one with --model")
        return self._model

    def _call(
        self, request: Message, ask: Callable[[Model, Callable[[Reply], None]], Answer]
    ) -> Answer:
        model = self._needed_model()
        if (name := digest(request)) in self._overflowed:
            raise ContextOverflow("these same messages have already been found too long")
        with self._meter.call(model.estimate(request)) as pay:

            def charge(reply: Reply) -> None:
                pay(reply)
                self._trajectory.add_reply(request["messages"], request.get("tools"), reply)

            try:
                return ask(model, charge)
            except ContextOverflow:
                self._overflowed.add(name)
                raise
