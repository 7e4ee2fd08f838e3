"""One try at a model call, and how litellm makes it."""

import contextlib
import functools
import json
import re
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from mlagentbench.models.errors import ProviderSaid
from mlagentbench.models.litellm_setup import litellm
from mlagentbench.models.responses import chat_body
from mlagentbench.records.chat import Message

Send = Callable[[Message], None]

_CONVERSATION = {"model", "messages", "input", "contents", "prompt", "tools", "toolConfig"}
_CONVERSATION |= {"system", "instructions", "system_instruction", "stream", "stream_options"}
_CONVERSATION |= {"metadata", "client_metadata"}
_COSTS = ("cost", "is_byok", "cost_details", "cost_in_usd_ticks")
_ABORTED = ("abort", "error", "network_error", "insufficient_system_resource")
_UNREADABLE = (
    r"(?i)invalid response object|unable to get json response|empty or invalid response|Raw keys"
)


@dataclass
class Exchange:
    """It is filled in as the try goes, so that one which fails can still be charged."""

    emit: Send
    """Takes each event of a stream."""
    parameters: Message = field(default_factory=dict)
    """What was really sent, but for the conversation and the tools."""
    body: Message = field(default_factory=dict)
    """The reply in the form of chat completions, with no usage but the provider's."""
    received: Any = None
    """The reply in the provider's form."""
    whole: bool = True

    @property
    def served_by(self) -> str | None:
        """litellm may put the name that was asked for in place of the provider's."""
        own = self.received if isinstance(self.received, dict) else {}
        name = own.get("model") or own.get("modelVersion") or self.body.get("model")
        fingerprint = own.get("system_fingerprint") or self.body.get("system_fingerprint")
        return " ".join(map(str, filter(None, (name, fingerprint))))[:200] or None


Attempt = Callable[[Exchange], None]
_current = threading.local()
"""Each try has a thread of its own."""


def parameters_of(request: Mapping[str, Any]) -> Message:
    flat = {**request, **(request.get("extra_body") or {})}
    left_out = {*_CONVERSATION, "extra_body", "extra_headers"}
    kept = {name: value for name, value in flat.items() if name not in left_out}
    return dict(json.loads(json.dumps(kept, default=str)))


def ask(request: Message, exchange: Exchange) -> None:
    try:
        reply = _completion(request, exchange)
    except Exception as error:
        received = exchange.received if isinstance(exchange.received, dict) else {}
        usage = received.get("usage") or received.get("usageMetadata")
        # A reply of the Responses API that ran out of tokens while it reasoned.
        if received.get("status") in ("completed", "incomplete") and "output" in received:
            exchange.body = chat_body({"content": ""}, "length", usage)
            return
        if usage or re.search(_UNREADABLE, str(error)):
            exchange.body = {"usage": usage}
        raise
    exchange.body = reply.model_dump(warnings=False)
    if not exchange.body.get("choices"):
        raise ProviderSaid(502, "the reply had no message in it")
    own = exchange.body["choices"][0].get("provider_specific_fields") or {}
    if (reason := str(own.get("native_finish_reason")).lower()) in _ABORTED:
        raise ProviderSaid(502, f"the reply ended with the finish_reason '{reason}'")


def ask_streamed(request: Message, exchange: Exchange) -> None:
    """The usage is not among the events."""
    options = {"stream_options": {"include_usage": True}}
    stream, pieces = _completion(request | options, exchange), list[Any]()
    try:
        for piece in stream:
            # When the connection just ends, litellm makes up a last piece that says "stop".
            if any(choice.finish_reason for choice in piece.choices) and not _has_finished(stream):
                break
            pieces.append(piece)
            if name := piece._hidden_params.get("provider_response_model"):
                exchange.received = {"model": name}
            if _says_something(data := piece.model_dump(warnings=False, exclude_none=True)):
                exchange.emit({key: value for key, value in data.items() if key != "usage"})
    except Exception:
        if not (pieces and _has_finished(stream)) or stream.received_finish_reason in _ABORTED:
            exchange.whole = not pieces
            raise
    finally:
        given = [dict(piece.usage) for piece in stream.chunks if getattr(piece, "usage", None)]
        if built := pieces and litellm().stream_chunk_builder(pieces):
            exchange.body = built.model_dump(warnings=False)
            # litellm makes up a usage and a cost, and leaves out parts of the provider's.
            own = {name: given[-1].get(name) for name in _COSTS} if given else None
            exchange.body["usage"] = own and exchange.body["usage"] | own
    if not (pieces and _has_finished(stream)):
        exchange.whole = False
        raise ProviderSaid(502, "the stream ended before the reply did")


def _has_finished(stream: Any) -> bool:
    return bool(stream.received_finish_reason or stream.intermittent_finish_reason)


def _says_something(piece: Message) -> bool:
    return any(choice.get("delta") or choice.get("finish_reason") for choice in piece["choices"])


def dry_run(request: Message) -> Message | None:
    """The parameters that litellm would send, if it can tell. Nothing is sent."""
    library = litellm()
    built = library.utils.return_raw_request(library.types.utils.CallTypes.completion, request)
    return parameters_of(built["raw_request_body"]) if built.get("raw_request_body") else None


def _completion(request: Message, exchange: Exchange) -> Any:
    _watch_litellm()
    _current.exchange = exchange
    return litellm().completion(**request)


@functools.cache
def _watch_litellm() -> None:
    """Its `logger_fn` is not called where it turns a request into one for the Responses API."""

    def before(model: str, messages: object, kwargs: Message) -> None:
        with contextlib.suppress(AttributeError, KeyError, TypeError, ValueError):
            sent = kwargs["additional_args"]["complete_input_dict"]
            _current.exchange.parameters = parameters_of(_parsed(sent))

    def after(kwargs: Message, **_: object) -> None:
        with contextlib.suppress(AttributeError, KeyError, TypeError, ValueError):
            exchange = _current.exchange
            exchange.received = exchange.received or _parsed(kwargs["original_response"])

    hooks = {"log_pre_api_call": staticmethod(before), "log_post_api_call": staticmethod(after)}
    watcher = type("Watcher", (litellm().integrations.custom_logger.CustomLogger,), hooks)
    litellm().input_callback.append(watcher())


def _parsed(body: Any) -> Any:
    return body if isinstance(body, dict) else json.loads(body)
