"""OpenAI's chat completions.

Only what a chat request is meant to hold is let through, since litellm has keywords that choose a
server, fake a reply or fetch an address from the host.
"""

from collections.abc import Collection
from typing import ClassVar

from mlagentbench.models.gateway.dialects.base import Translation, objects
from mlagentbench.models.model import Model
from mlagentbench.records.chat import DialectName, Message, Reply
from mlagentbench.records.errors import InputError

_PASSED = {
    *("messages", "tools", "tool_choice", "parallel_tool_calls", "functions", "function_call"),
    *("temperature", "top_p", "frequency_penalty", "presence_penalty", "logit_bias"),
    *("seed", "stop"),
    *("max_tokens", "max_completion_tokens", "n", "logprobs", "top_logprobs", "response_format"),
    *("reasoning_effort", "thinking", "verbosity"),
}
_PARTS = ("text", "image_url", "input_audio", "refusal", "thinking", "redacted_thinking")


class ChatCompletions:
    name: ClassVar[DialectName] = "chat"
    path: ClassVar[str] = "/chat/completions"

    def screened(self, request: Message, allowed: Collection[str] = ()) -> Message:
        kept = {k: value for k, value in request.items() if k in _PASSED and value is not None}
        messages, tools = kept.get("messages"), kept.get("tools", [])
        if not (
            messages and objects(messages) and all(isinstance(m.get("role"), str) for m in messages)
        ):
            raise InputError("'messages' must be a list of objects, each with a 'role'")
        if not (objects(tools) and all(tool.get("type") == "function" for tool in tools)):
            raise InputError("'tools' must be a list of function tools")
        for parts in (message.get("content") or "" for message in messages):
            if not (isinstance(parts, str) or (objects(parts) and all(map(_is_inline, parts)))):
                raise InputError("a message may hold text, audio, and images as data: URLs")
        return kept

    def translated(self, request: Message, model: Model) -> Translation:
        return request, dict

    def with_usage(self, body: Message, reply: Reply) -> Message:
        tokens = reply.tokens
        cached = {"cached_tokens": tokens.cache_read, "cache_write_tokens": tokens.cache_write}
        usage = {
            "prompt_tokens": tokens.prompt,
            "completion_tokens": tokens.completion,
            "total_tokens": tokens.prompt + tokens.completion,
            "prompt_tokens_details": cached,
            "completion_tokens_details": {"reasoning_tokens": tokens.reasoning},
        }
        return {**body, "usage": usage}

    def as_chat(self, body: Message) -> Message:
        return body

    def without_calls(self, body: Message, ids: Collection[str]) -> Message:
        message = (choice := body["choices"][0])["message"]
        calls = [call for call in message["tool_calls"] if call["id"] not in ids]
        return {**body, "choices": [{**choice, "message": {**message, "tool_calls": calls}}]}

    def events(self, body: Message) -> list[Message]:
        choice = body["choices"][0]
        calls = enumerate(choice["message"].get("tool_calls") or ())
        delta = {**choice["message"], "tool_calls": [{**c, "index": n} for n, c in calls] or None}
        only = {"index": 0, "delta": delta, "finish_reason": choice["finish_reason"]}
        return [{**body, "object": "chat.completion.chunk", "choices": [only], "usage": None}]

    def error(self, status: int, code: str, message: str) -> Message:
        kind = "invalid_request_error" if status < 500 else "server_error"
        # Clients know an overflow by OpenAI's words for it.
        start = "This model's maximum context length is exceeded: " * ("context" in code)
        return {"error": {"message": start + message, "type": kind, "code": code, "param": None}}


def _is_inline(part: Message) -> bool:
    image = part.get("image_url", "data:")
    address = image.get("url") if isinstance(image, dict) else image
    return part.get("type") in _PARTS and str(address).startswith("data:")


CHAT = ChatCompletions()
