"""OpenAI's chat completions.

Only what a chat request is meant to hold is let through, since litellm has keywords that choose a
server, fake a reply or fetch an address from the host.
"""

from collections.abc import Callable
from typing import Any

from mlagentbench.models.gateway.server import Route, Send
from mlagentbench.records.chat import Message, Reply
from mlagentbench.records.errors import InputError

_PASSED = {
    *("messages", "tools", "tool_choice", "parallel_tool_calls", "functions", "function_call"),
    *("temperature", "top_p", "frequency_penalty", "presence_penalty", "logit_bias"),
    *("seed", "stop"),
    *("max_tokens", "max_completion_tokens", "n", "logprobs", "top_logprobs", "response_format"),
    *("reasoning_effort", "thinking", "verbosity"),
}
_PARTS = ("text", "image_url", "input_audio", "refusal", "thinking", "redacted_thinking")


Relay = Callable[[Message, Send | None], tuple[Reply, Message]]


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


def model_routes(relay: Relay, name: str) -> dict[str, Route]:
    """Whichever model a request names, it gets the run's."""

    def complete(request: Message, send: Send) -> Message | None:
        reply, body = relay(screened(request), send if request.get("stream") else None)
        body["usage"] = _usage(reply)
        if not request.get("stream"):
            return body
        wishes = request.get("stream_options")
        if isinstance(wishes, dict) and wishes.get("include_usage"):
            send({**body, "object": "chat.completion.chunk", "choices": []})
        return None

    listed = {"id": name, "object": "model", "created": 0, "owned_by": "mlagentbench"}
    return {
        "/chat/completions": complete,
        "/models": lambda *_: {"object": "list", "data": [listed]},
    }


def _usage(reply: Reply) -> Message:
    tokens = reply.tokens
    cached = {"cached_tokens": tokens.cache_read, "cache_write_tokens": tokens.cache_write}
    return {
        "prompt_tokens": tokens.prompt,
        "completion_tokens": tokens.completion,
        "total_tokens": tokens.prompt + tokens.completion,
        "prompt_tokens_details": cached,
        "completion_tokens_details": {"reasoning_tokens": tokens.reasoning},
    }
