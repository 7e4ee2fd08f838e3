"""An episode's routes to its model, in every dialect."""

import contextlib
import functools
import json
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import cast

from mlagentbench.models.exchange import Send
from mlagentbench.models.gateway.dialects.anthropic import MESSAGES
from mlagentbench.models.gateway.dialects.base import Dialect, DirectDialect, Translation
from mlagentbench.models.gateway.dialects.openai_chat import CHAT
from mlagentbench.models.gateway.dialects.openai_responses import RESPONSES
from mlagentbench.models.gateway.direct import NoSuchRoute, direct_attempt
from mlagentbench.models.gateway.server import Declined, Incoming, Malformed, Route
from mlagentbench.models.model import Model
from mlagentbench.models.responses import REFUSED, prompt_tokens, tool_calls
from mlagentbench.models.retries import Caller, Completion
from mlagentbench.records.chat import Message, ToolCall
from mlagentbench.records.errors import InputError

Call = Callable[[Caller], Completion]


@dataclass(frozen=True)
class ModelRoutes:
    """Whichever model a request names, it gets the run's."""

    model: Callable[[], Model]
    relay: Callable[[Message, Call], Completion]
    """Makes the call within the episode's limits. It gets the request as chat completions have it."""
    allowed: Collection[str] = ()
    withheld: Callable[[list[ToolCall]], Collection[str]] | None = None
    """The ids of the tool calls that the agent may not see. With it, a stream waits for its end."""

    def table(self) -> dict[str, Route]:
        return {
            **{d.path: functools.partial(self._answer, d) for d in (CHAT, MESSAGES, RESPONSES)},
            "/messages/count_tokens": functools.partial(self._count, MESSAGES),
            "/responses/input_tokens": functools.partial(self._count, RESPONSES),
            "/models": lambda *_: {"object": "list", "data": [self._listed()], "has_more": False},
            "/models/": lambda *_: self._listed(),
        }

    def _listed(self) -> Message:
        name = self.model().name
        return {
            "id": name,
            "object": "model",
            "created": 0,
            "owned_by": "mlagentbench",
            "type": "model",
            "display_name": name,
            "created_at": "1970-01-01T00:00:00Z",
        }

    def _count(self, dialect: Dialect, incoming: Incoming, _: Send) -> Message:
        request = dialect.screened(incoming.body, self.allowed)
        asked, _back = _translated(dialect, request, self.model())
        return {"object": "response.input_tokens", "input_tokens": prompt_tokens(asked)}

    def _answer(self, dialect: Dialect, incoming: Incoming, send: Send) -> Message | None:
        request = dialect.screened(incoming.body, self.allowed)
        streamed = incoming.body.get("stream")
        live = send if streamed and not self.withheld else None
        body, events = self._call(dialect, incoming, request, live)
        # Translation may change the ids of tool calls.
        if ids := self.withheld(tool_calls(dialect.as_chat(body))) if self.withheld else ():
            body, events = dialect.without_calls(body, ids), None
        if not streamed:
            return body
        for event in dialect.events(body) if events is None else () if live else events:
            send(event)
        wishes = incoming.body.get("stream_options")
        if dialect is CHAT and isinstance(wishes, dict) and wishes.get("include_usage"):
            send({**body, "object": "chat.completion.chunk", "choices": []})
        return None

    def _call(
        self, dialect: Dialect, incoming: Incoming, request: Message, live: Send | None
    ) -> tuple[Message, list[Message] | None]:
        """The reply in the dialect, and the provider's events if they are in it too."""
        model = self.model()
        asked, back = _translated(dialect, request, model)
        if dialect is not CHAT and dialect.name == model.dialect:

            def whole(caller: Caller) -> Completion:
                attempt = direct_attempt(cast(DirectDialect, dialect), incoming, model, caller.seed)
                return model.call(attempt, asked, caller, live)

            with contextlib.suppress(NoSuchRoute):
                done = _answered(self.relay(asked, whole))
                return done.exchange.received, done.events
            model.dialect = "chat"
        start = f"{model.name} is called through chat completions"
        if lost := dialect is not CHAT and cast(DirectDialect, dialect).lost_tools(request):
            raise InputError(f"{start}, which have no tools of the kind '{lost[0]}'")
        if not back:
            raise InputError(f"{start}, and litellm can't translate this request")
        sendable, stream = CHAT.screened(asked), bool(incoming.body.get("stream"))

        def translated(caller: Caller) -> Completion:
            attempt = model.attempt(
                sendable | model.translating(dialect.name), caller, stream=stream
            )
            return model.call(attempt, asked, caller, live if dialect is CHAT else None)

        done = _answered(self.relay(asked, translated))
        body = dialect.with_usage(back(CHAT.with_usage(done.exchange.body, done.reply)), done.reply)
        return body, done.events if dialect is CHAT else None


def _answered(done: Completion) -> Completion:
    if done.error:
        raise (Declined if done.reply.finish_reason == REFUSED else Malformed)(done.error)
    return done


def _translated(
    dialect: Dialect, request: Message, model: Model
) -> Translation | tuple[Message, None]:
    """A request that litellm can't read may still go whole, and is then recorded as it is."""
    try:
        return dialect.translated(request, model)
    except Exception:
        return {"messages": [{"role": "user", "content": json.dumps(request)}]}, None
