"""Reads the body of a completion, and prices it."""

import json
from collections.abc import Mapping
from typing import Any

from mlagentbench.models.library import litellm
from mlagentbench.models.usage import count_tokens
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
    tokens = count_tokens(body.get("usage") or {})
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
