"""Reads a completion, whole or streamed, with its token counts and its cost."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from mlagentbench.models.litellm_setup import litellm
from mlagentbench.records.chat import Message, Price, Reply, Tokens, ToolCall


def read_reply(
    body: Message, request: Mapping[str, Any], price: Price | None, estimated: bool
) -> Reply:
    """With `estimated`, the usage in `body` is not the provider's, and is passed over."""
    choice = (body.get("choices") or [{}])[0]
    given = choice.get("message") or {}
    text = given.get("content") or ""
    calls = [
        ToolCall(
            id=call.get("id") or f"call_{number}",
            name=call["function"].get("name") or "",
            arguments=call["function"].get("arguments") or "",
        )
        for number, call in enumerate(given.get("tool_calls") or ())
        if call.get("function")
    ]
    tokens = read_usage(body.get("usage") or {})
    if estimated := estimated or not tokens.prompt:
        written = text + "".join(call.name + call.arguments for call in calls)
        tokens = _estimate(request, written, given.get("reasoning_content") or "")
    # Some providers want their thinking blocks back, so the message keeps all that it came with.
    message = {key: value for key, value in given.items() if value}
    return Reply(
        text=text,
        tool_calls=tuple(calls),
        message={**message, "role": "assistant", "content": text or (None if calls else "")},
        finish_reason=choice.get("finish_reason"),
        tokens=tokens,
        cost_usd=price.of(tokens) if price else None,
        estimated=estimated,
    )


def _estimate(request: Mapping[str, Any], written: str, thought: str) -> Tokens:
    count = litellm().token_counter
    try:
        asked = count(messages=list(request["messages"]), use_default_image_token_count=True)
    # litellm refuses parts of a message that it doesn't know.
    except ValueError:
        asked = count(text=json.dumps(request["messages"], default=str))
    tools = count(text=json.dumps(request["tools"])) if request.get("tools") else 0
    return Tokens(input=asked + tools, output=count(text=written), reasoning=count(text=thought))


def read_usage(usage: Mapping[str, Any]) -> Tokens:
    """From litellm's usage, in which the totals include cached and reasoning tokens."""
    prompt = usage.get("prompt_tokens_details") or {}
    completion = usage.get("completion_tokens_details") or {}
    read = prompt.get("cached_tokens") or usage.get("cache_read_input_tokens") or 0
    written = (
        usage.get("cache_creation_input_tokens")
        or prompt.get("cache_creation_tokens")
        or prompt.get("cache_write_tokens")
        or 0
    )
    reasoning = completion.get("reasoning_tokens") or 0
    return Tokens(
        input=max(0, (usage.get("prompt_tokens") or 0) - read - written),
        output=max(0, (usage.get("completion_tokens") or 0) - reasoning),
        cache_read=read,
        cache_write=written,
        reasoning=reasoning,
    )


class PartialReply(Exception):
    def __init__(self, body: Message) -> None:
        self.body = body


def forward_stream(request: Message, send: Callable[[Message], None]) -> tuple[Message, bool]:
    """The whole reply, and whether its usage is a guess. The usage itself is not sent.

    A failure before the first piece is raised as it is, so that it can be tried again.
    """
    stream = litellm().completion(**request, stream_options={"include_usage": True})
    pieces: list[Any] = []
    try:
        for piece in stream:
            # When the connection just ends, litellm makes up a last piece that says "stop".
            if any(choice.finish_reason for choice in piece.choices) and not _has_finished(stream):
                break
            pieces.append(piece)
            if _says_something(data := piece.model_dump(warnings=False, exclude_none=True)):
                send({key: value for key, value in data.items() if key != "usage"})
    except Exception:
        if not pieces:
            raise
    built = litellm().stream_chunk_builder(pieces) if pieces else None
    body = built.model_dump(warnings=False) if built else {}
    # Where the provider gives no usage, litellm adds a count of its own.
    reported = any(getattr(piece, "usage", None) for piece in stream.chunks)
    if pieces and not _has_finished(stream):
        raise PartialReply(body)
    return body, not reported


def _has_finished(stream: Any) -> bool:
    return bool(stream.received_finish_reason or stream.intermittent_finish_reason)


def _says_something(piece: Message) -> bool:
    return any(choice.get("delta") or choice.get("finish_reason") for choice in piece["choices"])
