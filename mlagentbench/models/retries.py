"""Tries a model call until it is answered, charges every try, and keeps each within its time."""

import itertools
import logging
import math
import queue
import random
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from mlagentbench.models.errors import Failure, read_failure
from mlagentbench.models.exchange import Attempt, Exchange, Send
from mlagentbench.models.redact import scrub, without_secrets
from mlagentbench.models.responses import MALFORMED, REFUSED, chat_body, read_reply
from mlagentbench.records.chat import Message, Price, Reply, Tokens
from mlagentbench.records.errors import ContextOverflow, InfrastructureError, InputError, ModelError

_log = logging.getLogger(__name__)

CALL_SECONDS = 600
_LEAST_SECONDS = 10
TRIES = 9
_FEW_TRIES = 3
"""For a server that has never been reached, and for tries that hang, which are slow and dear."""
_LONGEST_PAUSE = 60
_LONGEST_ASKED_PAUSE = 900
_OWN_FAULTS = {"refusal": REFUSED, "malformed": MALFORMED}
REMEDIES = {
    "key": "Check the provider's key, such as OPENAI_API_KEY or ANTHROPIC_API_KEY.",
    "credit": "The account has no credit or quota left. Once it has, the same command resumes the run.",
    "name": "Check --model. It is a litellm name, such as openai/gpt-6.2-sol, and "
    "--base-url usually ends in /v1.",
    "request": "Check --model and each --model-arg. One can also replace a setting of the agent's.",
    "unreachable": "Check --base-url and the network, and that the server is running.",
}


class RequestRefused(ModelError):
    """The provider will never take this request."""


class StreamCut(ModelError):
    """Part of the reply has been passed on, so only the caller can try again."""


class NoTools(InputError):
    pass


@dataclass(frozen=True)
class Caller:
    """Whoever makes a call, and hears of its tries."""

    seed: int | None = None
    seconds: float = math.inf
    """A try that takes longer is of no use to it."""
    pause: Callable[[float], None] = time.sleep
    charge: Callable[[Reply], None] = lambda _: None
    """Sees every reply, usable or not."""
    doubt: Callable[[], None] = lambda: None
    """A try may have been billed, and gave no usage."""
    excuse: Callable[[float], None] = lambda _: None
    """These seconds went on a try that the provider failed."""
    tries: int = TRIES


@dataclass(frozen=True)
class Completion:
    reply: Reply
    exchange: Exchange
    events: list[Message]
    error: str | None = None
    """The provider's words, if it gave the model's own fault as an error."""


class Retrier:
    """Threads can share one. What only the user can fix is raised as InputError."""

    def __init__(
        self, name: str, price: Price | None, arguments: Mapping[str, Any], retirement: str
    ) -> None:
        self._name, self._price, self._arguments = name, price, arguments
        self._retirement = retirement
        self._has_answered = False

    def call(
        self, attempt: Attempt, asked: Message, caller: Caller, send: Send | None = None
    ) -> Completion:
        """`asked` is the request as chat completions have it. `send` gets events as they come."""
        seconds = min(CALL_SECONDS, max(_LEAST_SECONDS, caller.seconds))
        if isinstance(timeout := self._arguments.get("timeout"), int | float):
            seconds = timeout
        hangs = 0
        for tries in itertools.count(1):
            started = time.monotonic()
            exchange, events, error = _try(attempt, seconds, send)
            if isinstance(error, InfrastructureError | InputError):
                raise error
            failure = self._failure(error, exchange) if error else None
            reason = _OWN_FAULTS.get(failure.kind) if failure else None
            reply = self._charge(exchange, asked, caller, failure, reason)
            if reply and (reason or not failure):
                self._has_answered = True
                return Completion(reply, exchange, events, failure.message if failure else None)
            assert failure
            caller.excuse(time.monotonic() - started)
            if send and events:
                raise StreamCut(f"the reply of {self._name} was cut short: {failure.message}")
            hangs += failure.kind == "hang"
            caller.pause(
                self._pause_after(failure, tries, last=tries >= caller.tries or hangs >= _FEW_TRIES)
            )
        raise AssertionError

    def _failure(self, error: Exception, exchange: Exchange) -> Failure:
        failure = read_failure(error, exchange.received)
        message = scrub(failure.message, self._arguments)[:600]
        return replace(failure, message=message, billed=failure.billed or not exchange.whole)

    def _charge(
        self,
        exchange: Exchange,
        asked: Message,
        caller: Caller,
        failure: Failure | None,
        reason: str | None,
    ) -> Reply | None:
        """`reason` is for a failure that is the model's own, which stands as its reply."""
        body = exchange.body
        if failure and failure.billed and not body:
            caller.doubt()
        if not (body or reason):
            return None
        reply = read_reply(body, asked, self._price, whole=exchange.whole)
        changes: dict[str, Any] = {"parameters": without_secrets(exchange.parameters)}
        changes["served_by"] = exchange.served_by
        if not body:
            changes |= {"tokens": Tokens(), "cost_usd": 0.0}
        if reason:
            exchange.body = chat_body({"content": ""}, reason, None)
            message = exchange.body["choices"][0]["message"]
            changes |= {"text": "", "tool_calls": (), "message": message, "finish_reason": reason}
        caller.charge(reply := reply.model_copy(update=changes))
        return reply

    def _pause_after(self, failure: Failure, tries: int, *, last: bool) -> float:
        """How long to wait before trying again, if that is worth doing."""
        kind, said, name = failure.kind, failure.message, self._name
        if kind == "overflow":
            raise ContextOverflow(said)
        if kind == "no_tools":
            raise no_tools(name)
        never_worked = not self._has_answered and (
            kind == "request" or (kind == "unreachable" and tries >= _FEW_TRIES)
        )
        if kind in ("key", "credit", "name") or never_worked:
            retired = self._retirement if kind in ("name", "request") else ""
            raise InputError(f"the model {name} can't be used: {said}\n{retired or REMEDIES[kind]}")
        if kind == "request":
            raise RequestRefused(f"{name} failed on try {tries}: {said}")
        if last or (failure.wait or 0) > _LONGEST_ASKED_PAUSE:
            raise ModelError(f"{name} failed on try {tries}: {said}")
        _log.warning("%s failed on try %d, and will be tried again: %s", name, tries, said[:200])
        # Spread out, so that parallel workers don't all come back at once.
        spread = min(2 ** (tries - 1), _LONGEST_PAUSE) * random.uniform(0.5, 1)
        return spread if failure.wait is None else failure.wait


def no_tools(name: str) -> NoTools:
    return NoTools(f"the model {name} takes no tools, which the agent needs")


def _try(
    attempt: Attempt, seconds: float, send: Send | None
) -> tuple[Exchange, list[Message], Exception | None]:
    """It may go `seconds` with no event. A socket's timeout won't do: servers drip white space."""
    news = queue.SimpleQueue[Message | Exception | None]()
    exchange, events = Exchange(news.put), list[Message]()

    def work() -> None:
        try:
            attempt(exchange)
            news.put(None)
        except Exception as error:
            news.put(error)

    threading.Thread(target=work, name="model", daemon=True).start()
    deadline = time.monotonic() + seconds
    while True:
        try:
            item = news.get(timeout=max(0, deadline - time.monotonic()))
        except queue.Empty:
            return replace(exchange), events, TimeoutError(f"no answer came in {seconds:g} s")
        if not isinstance(item, dict):
            return exchange, events, item
        if item.get("type") not in ("ping", "keepalive"):
            deadline = time.monotonic() + seconds
        events.append(item)
        if send:
            send(item)
