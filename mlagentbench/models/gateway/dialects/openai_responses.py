"""OpenAI's Responses."""

import json
from collections.abc import Collection, Iterator
from typing import Any, ClassVar

from mlagentbench.models.gateway.dialects.base import (
    Translation,
    objects,
    plain,
    screen,
    tool_kinds,
)
from mlagentbench.models.gateway.dialects.openai_chat import CHAT
from mlagentbench.models.litellm_setup import litellm
from mlagentbench.models.model import Model
from mlagentbench.models.responses import REFUSED, chat_body, chat_call
from mlagentbench.records.chat import DialectName, Message, Reply
from mlagentbench.records.errors import InputError

_FIELDS = (
    *("model", "input", "instructions", "tools", "tool_choice", "parallel_tool_calls"),
    *("max_output_tokens", "temperature", "top_p", "top_logprobs", "truncation"),
    *("reasoning", "text", "include", "store", "stream", "stream_options"),
    *("prompt_cache_key", "metadata", "client_metadata"),
)
_TRANSLATED = ("function", "custom", "namespace", "tool_search")
_TOOLS = "|".join((*_TRANSLATED, "apply_patch", "local_shell"))
_ENDS = ("response.completed", "response.incomplete")
_STOPS = {"max_output_tokens": "length", "content_filter": REFUSED}


class Responses:
    name: ClassVar[DialectName] = "responses"
    path: ClassVar[str] = "/responses"
    headers: ClassVar[str] = (
        r"openai-beta|x-codex-(?!routing).*|x-openai-(internal-codex-responses-lite|subagent)"
        r"|(x-client-request|session|thread)-id|originator|user-agent"
    )

    def screened(self, request: Message, allowed: Collection[str]) -> Message:
        if not (given := request.get("input")) or not (isinstance(given, str) or objects(given)):
            raise InputError("'input' must be text or a list of objects")
        screen(request, _FIELDS, _TOOLS, allowed)
        return request

    def address(self, model: Model) -> tuple[str, dict[str, str]]:
        known, settings = litellm().OpenAIGPTConfig, model.settings
        if not (key := known.get_api_key(settings.get("api_key"))):
            raise InputError(f"the model {model.name} needs a key; set OPENAI_API_KEY")
        base = known.get_api_base(settings.get("api_base")).rstrip("/")
        return base + self.path, {"authorization": f"Bearer {key}"}

    def lost_tools(self, request: Message) -> list[str]:
        return [kind for kind in tool_kinds(request) if kind not in _TRANSLATED]

    def translated(self, request: Message, model: Model) -> Translation:
        from litellm.responses.additional_tools import with_additional_tools_hoisted
        from litellm.responses.litellm_completion_transformation import transformation

        library: Any = transformation.LiteLLMCompletionResponsesConfig
        given = dict(with_additional_tools_hoisted(plain(request), drop_params=True))
        items = given.pop("input")
        asked = library.transform_responses_api_request_to_chat_completion_request(
            model.own_name, items, given, model.provider, drop_params=True
        )

        def back(body: Message) -> Message:
            reply = library.transform_chat_completion_response_to_responses_api_response(
                items, given, body
            )
            made: Message = plain(reply.model_dump(exclude_none=True, warnings=False))
            # Codex drops a thought that is not in OpenAI's form, and Claude needs it back.
            for item in (item for item in made["output"] if item["type"] == "reasoning"):
                parts = item.pop("content", ())
                item["summary"] = [{"type": "summary_text", "text": p["text"]} for p in parts]
            return made

        return plain(asked), back

    def with_usage(self, body: Message, reply: Reply) -> Message:
        usage = CHAT.with_usage({}, reply)["usage"]
        names = (name.replace("prompt", "input").replace("completion", "output") for name in usage)
        return {**body, "usage": dict(zip(names, usage.values(), strict=True))}

    def as_chat(self, body: Message) -> Message:
        items = body["output"]
        said = [part for item in items if item["type"] == "message" for part in item["content"]]
        thoughts = (part["text"] for item in items for part in item.get("summary") or ())
        calls = [
            chat_call(item["call_id"], item.get("name", item["type"]), _arguments(item))
            for item in items
            if item.get("call_id")
        ]
        message = {
            "content": "".join(part.get("text", "") for part in said),
            "refusal": "".join(part.get("refusal", "") for part in said),
            "reasoning_content": "\n".join(thoughts),
            "tool_calls": calls,
        }
        cause = (body.get("incomplete_details") or {}).get("reason", "")
        stop = _STOPS.get(cause, "tool_calls" if calls else "stop")
        return chat_body(message, stop, body.get("usage"))

    def assembled(self, events: list[Message]) -> tuple[Message, bool]:
        items = [event["item"] for event in events if event["type"] == "response.output_item.done"]
        body: Message = next(
            (event["response"] for event in reversed(events) if "response" in event), {}
        )
        if not (whole := any(event["type"] in _ENDS for event in events)):
            # What was being written is in no item yet, and is paid for.
            text = "".join(str(event.get("delta", "")) for event in events)
            items = [{"type": "message", "content": [{"text": text}]}] if text else items
        return {**body, "output": body.get("output") or items}, whole

    def without_calls(self, body: Message, ids: Collection[str]) -> Message:
        return {**body, "output": [i for i in body["output"] if i.get("call_id") not in ids]}

    def events(self, body: Message) -> list[Message]:
        begun: Message = {**body, "status": "in_progress", "output": [], "usage": None}
        events = [
            {"type": "response.created", "response": begun},
            *(event for found in enumerate(body["output"]) for event in _item_events(*found)),
            {"type": _ENDS[body.get("status") == "incomplete"], "response": body},
        ]
        return [{**event, "sequence_number": number} for number, event in enumerate(events)]

    def error(self, status: int, code: str, message: str) -> Message:
        return {"type": "error", **CHAT.error(status, code, message)}


def _arguments(item: Message) -> str:
    """A custom tool takes plain text."""
    given = item.get("arguments", {"input": item.get("input")})
    return given if isinstance(given, str) else json.dumps(given)


def _item_events(index: int, item: Message) -> Iterator[Message]:
    place = {"output_index": index, "item_id": item.get("id")}
    empty: Message = {"message": {"content": []}, "function_call": {"arguments": ""}}
    begun = item | empty.get(item["type"], {})
    yield {"type": "response.output_item.added", **place, "item": begun}
    if item["type"] == "function_call":
        yield {
            "type": "response.function_call_arguments.delta",
            **place,
            "delta": item["arguments"],
        }
    for number, part in enumerate(item["content"] if item["type"] == "message" else ()):
        inside = {**place, "content_index": number}
        if "text" in part:
            yield {"type": "response.content_part.added", **inside, "part": part | {"text": ""}}
            text = {"delta": part["text"], "logprobs": []}
            yield {"type": "response.output_text.delta", **inside, **text}
            yield {"type": "response.content_part.done", **inside, "part": part}
    yield {"type": "response.output_item.done", **place, "item": item}


RESPONSES = Responses()
