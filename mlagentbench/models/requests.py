"""Lets through only what a chat request is meant to hold.

litellm has keywords that choose a server, fake a reply or fetch an address from the host.
"""

from typing import Any

from mlagentbench.records.chat import Message
from mlagentbench.records.errors import InputError

_PASSED = {
    *("messages", "tools", "tool_choice", "parallel_tool_calls", "functions", "function_call"),
    *(
        "temperature",
        "top_p",
        "frequency_penalty",
        "presence_penalty",
        "logit_bias",
        "seed",
        "stop",
    ),
    *("max_tokens", "max_completion_tokens", "n", "logprobs", "top_logprobs", "response_format"),
    *("reasoning_effort", "thinking", "verbosity"),
}
_PARTS = ("text", "image_url", "input_audio", "refusal", "thinking", "redacted_thinking")


def screened(request: Message) -> Message:
    """Raises InputError for a request that no provider should see."""
    kept = {key: value for key, value in request.items() if key in _PASSED and value is not None}
    messages, tools = kept.get("messages"), kept.get("tools", [])
    if not (
        messages and _objects(messages) and all(isinstance(m.get("role"), str) for m in messages)
    ):
        raise InputError("'messages' must be a list of objects, each with a 'role'")
    if not (_objects(tools) and all(tool.get("type") == "function" for tool in tools)):
        raise InputError("'tools' must be a list of function tools")
    for content in (message.get("content") or "" for message in messages):
        if not (isinstance(content, str) or (_objects(content) and all(map(_is_inline, content)))):
            raise InputError("a message may hold text, audio, and images as data: URLs")
    return kept


def _objects(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _is_inline(part: Message) -> bool:
    image = part.get("image_url", "data:")
    address = image.get("url") if isinstance(image, dict) else image
    return part.get("type") in _PARTS and str(address).startswith("data:")
