"""Anthropic's Messages."""

import contextlib
import json
import os
from collections.abc import Collection
from typing import ClassVar

from mlagentbench.models.gateway.dialects.base import (
    Translation,
    objects,
    plain,
    screen,
    tool_kinds,
)
from mlagentbench.models.litellm_setup import litellm
from mlagentbench.models.model import Model
from mlagentbench.models.responses import REFUSED, chat_body, chat_call
from mlagentbench.records.chat import DialectName, Message, Reply
from mlagentbench.records.errors import InputError

_FIELDS = (
    *("model", "messages", "system", "tools", "tool_choice", "stream", "metadata"),
    *("max_tokens", "temperature", "top_p", "top_k", "stop_sequences"),
    *("thinking", "output_config", "context_management", "cache_control"),
)
_TOOLS = r"custom|tool_(reference|definition)|(bash|text_editor|memory)_\d+"
_STOPS = {"tool_use": "tool_calls", "max_tokens": "length", "refusal": REFUSED}
_DELTAS = {"text": "text_delta", "thinking": "thinking_delta", "signature": "signature_delta"}
_ERRORS = {400: "invalid_request_error", 401: "authentication_error", 404: "not_found_error"}


class Messages:
    name: ClassVar[DialectName] = "messages"
    path: ClassVar[str] = "/messages"
    headers: ClassVar[str] = r"anthropic-(version|beta)|x-app|x-claude-code-.*|user-agent"

    def screened(self, request: Message, allowed: Collection[str]) -> Message:
        if not (request.get("messages") and objects(request["messages"])):
            raise InputError("'messages' must be a list of objects")
        screen(request, _FIELDS, _TOOLS, allowed)
        return request

    def address(self, model: Model) -> tuple[str, dict[str, str]]:
        known, settings = litellm().AnthropicModelInfo, model.settings
        base = known.get_api_base(settings.get("api_base")).rstrip("/")
        key, token = known.get_api_key(settings.get("api_key")), os.getenv("ANTHROPIC_AUTH_TOKEN")
        if not (key or token or "api_base" in settings):
            raise InputError(f"the model {model.name} needs a key; set ANTHROPIC_API_KEY")
        login = {"x-api-key": key} if key else {"authorization": f"Bearer {token or 'not-needed'}"}
        url = base.removesuffix(self.path).removesuffix("/v1") + f"/v1{self.path}"
        return url, {"anthropic-version": "2023-06-01", **login}

    def lost_tools(self, request: Message) -> list[str]:
        return [kind for kind in tool_kinds(request) if kind not in ("custom", "tool_reference")]

    def translated(self, request: Message, model: Model) -> Translation:
        from litellm.llms.anthropic.messages.adapters.transformation import AnthropicAdapter

        adapter, given = AnthropicAdapter(), plain(request) | {"model": model.own_name}
        asked, names = adapter.translate_completion_input_params_with_tool_mapping(
            given, custom_llm_provider=model.provider
        )

        def back(body: Message) -> Message:
            reply = litellm().ModelResponse(**body)
            made: Message = plain(adapter.translate_completion_output_params(reply, names))
            blocks = [{k: v for k, v in b.items() if v is not None} for b in made["content"]]
            # Many servers end a reply that has tool calls with "stop".
            called = made["stop_reason"] == "end_turn" and any("input" in b for b in blocks)
            return made | {"content": blocks} | ({"stop_reason": "tool_use"} if called else {})

        return plain(asked), back

    def with_usage(self, body: Message, reply: Reply) -> Message:
        tokens = reply.tokens
        usage = {
            "input_tokens": tokens.input,
            "cache_read_input_tokens": tokens.cache_read,
            "cache_creation_input_tokens": tokens.cache_write,
            "output_tokens": tokens.completion,
        }
        return {**body, "usage": usage}

    def as_chat(self, body: Message) -> Message:
        blocks = body["content"]
        message = {
            "content": "".join(block["text"] for block in blocks if block["type"] == "text"),
            "reasoning_content": "".join(block.get("thinking", "") for block in blocks),
            "tool_calls": [
                chat_call(block["id"], block["name"], json.dumps(block["input"]))
                for block in blocks
                if block["type"] == "tool_use"
            ],
        }
        return chat_body(
            message, _STOPS.get(body.get("stop_reason", ""), "stop"), body.get("usage")
        )

    def assembled(self, events: list[Message]) -> tuple[Message, bool]:
        body, blocks, arguments = Message(), dict[int, Message](), dict[int, str]()
        for event in events:
            index, delta = event.get("index", 0), event.get("delta", {})
            match event.get("type"):
                case "message_start":
                    body = dict(event["message"])
                case "content_block_start":
                    blocks[index] = dict(event["content_block"])
                case "content_block_delta":
                    arguments[index] = arguments.get(index, "") + delta.get("partial_json", "")
                    for name in _DELTAS.keys() & delta:
                        blocks[index][name] = blocks[index].get(name, "") + delta[name]
                case "message_delta":
                    counts = {k: v for k, v in (event.get("usage") or {}).items() if v}
                    body |= {**delta, "usage": (body.get("usage") or {}) | counts}
        for index, text in arguments.items():
            with contextlib.suppress(ValueError):
                blocks[index]["input"] = json.loads(text)
        return {**body, "content": list(blocks.values())}, bool(body.get("stop_reason"))

    def without_calls(self, body: Message, ids: Collection[str]) -> Message:
        return {**body, "content": [b for b in body["content"] if b.get("id") not in ids]}

    def events(self, body: Message) -> list[Message]:
        start: Message = {**body, "content": [], "stop_reason": None}
        events: list[Message] = [{"type": "message_start", "message": start}]
        for index, block in enumerate(body["content"]):
            texts = [name for name in _DELTAS if name in block]
            empty = block | dict.fromkeys(texts, "")
            deltas = [{"type": _DELTAS[name], name: block[name]} for name in texts]
            if "input" in block:
                empty["input"] = {}
                deltas.append(
                    {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
                )
            events += [
                {"type": "content_block_start", "index": index, "content_block": empty},
                *({"type": "content_block_delta", "index": index, "delta": one} for one in deltas),
                {"type": "content_block_stop", "index": index},
            ]
        end = {name: body.get(name) for name in ("stop_reason", "stop_sequence")}
        last = {"type": "message_delta", "delta": end, "usage": body.get("usage")}
        return [*events, last, {"type": "message_stop"}]

    def error(self, status: int, code: str, message: str) -> Message:
        # Clients know an overflow by Anthropic's words for it.
        start = "prompt is too long: " * ("context" in code and "prompt is too long" not in message)
        error = {"type": _ERRORS.get(status, "api_error"), "message": start + message}
        return {"type": "error", "error": error}


MESSAGES = Messages()
