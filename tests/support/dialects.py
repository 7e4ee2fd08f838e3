"""A scripted reply of chat completions, as Anthropic's and OpenAI's documents write it in theirs."""

import json

STOPS = {"content_filter": "refusal", "length": "max_tokens"}


def _parts(body):
    choice, usage = body["choices"][0], body["usage"]
    details = usage.get("prompt_tokens_details", {})
    cached = details.get("cached_tokens", 0), details.get("cache_write_tokens", 0)
    return choice["message"], choice["finish_reason"], usage, *cached


def as_message(body):
    message, stop, usage, read, written = _parts(body)
    blocks = [*message.get("thinking_blocks", ())]
    blocks += [{"type": "text", "text": message["content"]}] * bool(message["content"])
    for call in message.get("tool_calls", ()):
        name, given = call["function"]["name"], json.loads(call["function"]["arguments"])
        blocks.append({"type": "tool_use", "id": call["id"], "name": name, "input": given})
    return {
        "id": body["id"],
        "type": "message",
        "role": "assistant",
        "model": body["model"],
        "content": blocks,
        "stop_reason": STOPS.get(stop, "tool_use" if "tool_calls" in message else "end_turn"),
        "usage": {
            "input_tokens": usage["prompt_tokens"] - read - written,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": written,
            "output_tokens": usage["completion_tokens"],
        },
    }


def message_events(body):
    usage = body["usage"]
    start = {**body, "content": [], "stop_reason": None, "usage": {**usage, "output_tokens": 1}}
    yield {"type": "message_start", "message": start}
    yield {"type": "ping"}
    for index, block in enumerate(body["content"]):
        if block["type"] == "tool_use":
            empty, text = {**block, "input": {}}, json.dumps(block["input"])
            deltas = [{"type": "input_json_delta", "partial_json": t} for t in (text[:5], text[5:])]
        else:
            names = [name for name in block if name != "type"]
            empty = {**block, **dict.fromkeys(names, "")}
            deltas = [{"type": f"{name}_delta", name: block[name]} for name in names]
        yield {"type": "content_block_start", "index": index, "content_block": empty}
        yield from ({"type": "content_block_delta", "index": index, "delta": d} for d in deltas)
        yield {"type": "content_block_stop", "index": index}
    end = {"stop_reason": body["stop_reason"]}
    yield {
        "type": "message_delta",
        "delta": end,
        "usage": {"output_tokens": usage["output_tokens"]},
    }
    yield {"type": "message_stop"}


def as_response(body):
    """A call with only an `input` is that of a custom tool."""
    message, stop, usage, read, written = _parts(body)
    items = [*message.get("reasoning_items", ())]
    if message["content"]:
        part = {"type": "output_text", "text": message["content"], "annotations": []}
        items.append({"type": "message", "id": "msg", "role": "assistant", "content": [part]})
    for call in message.get("tool_calls", ()):
        item = {
            "type": "function_call",
            "id": f"fc_{call['id']}",
            "call_id": call["id"],
            **call["function"],
        }
        if list(given := json.loads(item["arguments"])) == ["input"]:
            item = {**item, "type": "custom_tool_call", **given}
            del item["arguments"]
        items.append(item)
    reason = {"content_filter": "content_filter", "length": "max_output_tokens"}.get(stop)
    return {
        "id": body["id"],
        "object": "response",
        "created_at": 1,
        "model": body["model"],
        "status": "incomplete" if reason else "completed",
        "incomplete_details": reason and {"reason": reason},
        "output": items,
        "usage": {
            "input_tokens": usage["prompt_tokens"],
            "input_tokens_details": {"cached_tokens": read, "cache_write_tokens": written},
            "output_tokens": usage["completion_tokens"],
            "total_tokens": usage["prompt_tokens"] + usage["completion_tokens"],
        },
    }


def response_events(body):
    yield {"type": "response.created", "response": {**body, "output": [], "usage": None}}
    for index, item in enumerate(body["output"]):
        place = {"output_index": index, "item_id": item["id"]}
        begun = {**item, "content": []} if item["type"] == "message" else item
        yield {"type": "response.output_item.added", **place, "item": begun}
        for part in item.get("content", ()):
            inside = {**place, "content_index": 0}
            yield {"type": "response.content_part.added", **inside, "part": {**part, "text": ""}}
            yield {
                "type": "response.output_text.delta",
                **inside,
                "delta": part["text"],
                "logprobs": [],
            }
        yield {"type": "response.output_item.done", **place, "item": item}
    yield {"type": f"response.{body['status']}", "response": body}


DIALECTS = {"messages": (as_message, message_events), "responses": (as_response, response_events)}
