"""Reads a completion, with its token counts and its cost."""

import json
from collections.abc import Mapping
from typing import Any

from mlagentbench.models.litellm_setup import litellm
from mlagentbench.records.chat import Message, Price, Reply, Tokens, ToolCall

REFUSED, MALFORMED = "content_filter", "malformed_tool_call"
"""The `finish_reason` of a reply that failed by the model's own fault."""

_HOUR_OVER_INPUT = 2
"""What Anthropic charges for writing to the cache for an hour, as a multiple of the input rate."""
_LEAST_SHARE, _LEAST_LOST = 0.6, 500
"""Tokenizers differ, but not by so much."""


def read_reply(
    body: Message, request: Mapping[str, Any], price: Price | None, *, whole: bool = True
) -> Reply:
    """From chat completions' form. Tokens that the provider didn't report are counted here."""
    choice = (body.get("choices") or [{}])[0]
    given, usage = choice.get("message") or {}, body.get("usage") or {}
    text = given.get("content") or ""
    calls = tool_calls(body)
    tokens = reported = read_usage(usage)
    if not reported.prompt:
        tokens = tokens.model_copy(update={"input": prompt_tokens(request)})
    if not (reported.prompt and whole):
        written = text + "".join(call.name + call.arguments for call in calls)
        counts = {"output": written, "reasoning": given.get("reasoning_content") or ""}
        counted = Tokens(**{kind: litellm().token_counter(text=t) for kind, t in counts.items()})
        if counted.completion > reported.completion:
            tokens = tokens.model_copy(update=counted.model_dump(include=set(counts)))
    refused = given.get("refusal") or (given.get("provider_specific_fields") or {}).get("refusal")
    # Some providers want their thinking blocks back, so the message keeps all that it came with.
    message = {key: value for key, value in given.items() if value}
    return Reply(
        text=text,
        tool_calls=tuple(calls),
        message={**message, "role": "assistant", "content": text or (None if calls else "")},
        finish_reason=REFUSED if refused else choice.get("finish_reason"),
        tokens=tokens,
        cost_usd=_cost(usage, tokens, price),
        estimated=not (reported.prompt and whole),
        prompt_cut=bool(reported.prompt) and _was_cut(request, reported.prompt),
    )


def tool_calls(body: Message) -> list[ToolCall]:
    given = (body.get("choices") or [{}])[0].get("message") or {}
    return [
        ToolCall(
            id=call.get("id") or f"call_{number}",
            name=call["function"].get("name") or "",
            arguments=call["function"].get("arguments") or "",
        )
        for number, call in enumerate(given.get("tool_calls") or ())
        if call.get("function")
    ]


def chat_body(message: Message, finish_reason: str | None, usage: object) -> Message:
    choice = {"index": 0, "message": {"role": "assistant", **message}}
    return {"choices": [{**choice, "finish_reason": finish_reason}], "usage": usage}


def chat_call(call_id: str, name: str, arguments: str) -> Message:
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def read_usage(usage: Mapping[str, Any]) -> Tokens:
    """In the form of chat completions, Responses, Messages or Gemini."""

    def count(*paths: str) -> int:
        found = (_at(usage, path) for path in paths)
        return next((value for value in found if isinstance(value, int) and value > 0), 0)

    # Anthropic's totals leave out the compactions on the way.
    if "input_tokens" in usage and usage.get("iterations"):
        return sum(map(read_usage, usage["iterations"]), Tokens())
    details = ("prompt_tokens_details", "input_tokens_details")
    read = count(*(f"{one}.cached_tokens" for one in details), "cachedContentTokenCount")
    written = count(*(f"{d}.cache_{n}_tokens" for d in details for n in ("creation", "write")))
    apart = count("cache_read_input_tokens"), count("cache_creation_input_tokens")
    read, written = read or apart[0], written or apart[1]
    prompt = count("prompt_tokens", "promptTokenCount") or count("input_tokens") + sum(apart)
    reasoning = count(
        "completion_tokens_details.reasoning_tokens",
        "output_tokens_details.reasoning_tokens",
        "output_tokens_details.thinking_tokens",
    )
    completion = count("completion_tokens", "output_tokens", "candidatesTokenCount")
    return Tokens(
        input=max(0, prompt - read - written),
        output=max(0, completion - reasoning),
        cache_read=read,
        cache_write=written,
        reasoning=reasoning or count("thoughtsTokenCount"),
    )


def _at(value: Any, path: str) -> Any:
    for name in path.split("."):
        value = value.get(name) if isinstance(value, Mapping) else None
    return value


def _cost(usage: Mapping[str, Any], tokens: Tokens, price: Price | None) -> float | None:
    """The provider's own figure, if it gives one."""
    if isinstance(own := _at(usage, "cost.total_cost") or usage.get("cost"), int | float):
        # With the user's own key, OpenRouter's figure is only its fee.
        behind = usage.get("is_byok") and _at(usage, "cost_details.upstream_inference_cost")
        return float(own + (behind or 0))
    if isinstance(ticks := usage.get("cost_in_usd_ticks"), int):
        return ticks / 1e10
    if not price:
        return None
    kept = usage.get("cache_creation") or _at(
        usage, "prompt_tokens_details.cache_creation_token_details"
    )
    hour = _at(kept, "ephemeral_1h_input_tokens") or 0
    dearer = _HOUR_OVER_INPUT * price.input - (price.cache_write or price.input)
    return price.of(tokens) + hour * max(0, dearer) / 1e6


def _was_cut(request: Mapping[str, Any], reported: int) -> bool:
    """Ollama drops what doesn't fit its window, with no error."""

    def lost(length: float) -> bool:
        return reported < min(_LEAST_SHARE * length, length - _LEAST_LOST)

    # Counting is slow, and few texts have under three characters to a token.
    messages = {"messages": request["messages"]}
    return lost(len(json.dumps(messages, default=str)) / 3) and lost(prompt_tokens(messages))


def prompt_tokens(request: Mapping[str, Any]) -> int:
    count = litellm().token_counter
    try:
        asked = count(messages=list(request["messages"]), use_default_image_token_count=True)
    # litellm refuses parts of a message that it doesn't know.
    except ValueError:
        asked = count(text=json.dumps(request["messages"], default=str))
    return int(asked + (count(text=json.dumps(request["tools"])) if request.get("tools") else 0))
