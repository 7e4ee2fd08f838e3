"""Tries a model with two small calls, before money is spent on a run."""

from collections.abc import Iterator

from mlagentbench.models.model import Model
from mlagentbench.models.responses import MALFORMED, REFUSED
from mlagentbench.models.retries import Caller
from mlagentbench.records.chat import Message, Reply
from mlagentbench.records.errors import ContextOverflow, InputError, ModelError, Status

_TOOL = {
    "type": "function",
    "function": {
        "name": "bash",
        "description": "Run a command.",
        "parameters": {"type": "object", "properties": {"command": {"type": "string"}}},
    },
}
# Providers cache no prompt of under 4,096 tokens, and Ollama cuts a longer one by default.
_FILLER = "".join(f"Line {number} is only here to take up room.\n" for number in range(500))
_LEAST_TOKENS = 4500
_SECONDS = 120


def check_model(model: Model) -> Iterator[Status]:
    replies = list[Reply]()
    try:
        _call_twice(model, replies)
    except ContextOverflow as error:
        yield "context window", False, f"a prompt of 5,000 tokens doesn't fit: {error}"
    except ModelError as error:
        yield "provider", False, str(error)
    except InputError as error:
        yield "second call" if replies else "key", False, str(error)
    if replies:
        yield "key", True, f"{model.name} answers"
        yield _tool_calls(replies[0])
        yield _price(model, replies)
        yield _window(model, replies[0])
    if len(replies) > 1:
        read, asked = replies[1].tokens.cache_read, replies[1].tokens.prompt
        yield (
            "caching",
            bool(read) or None,
            f"the second call read {read:,} of {asked:,} tokens from a cache",
        )
    if names := model.dropped("chat", seeded=False, tools=True):
        yield "settings", None, f"not sent, since the model doesn't take them: {', '.join(names)}"
    if model.retirement:
        yield "retirement", None, model.retirement


def _call_twice(model: Model, replies: list[Reply]) -> None:
    caller = Caller(seconds=_SECONDS, tries=1)
    messages: list[Message] = [
        {"role": "system", "content": _FILLER},
        {"role": "user", "content": "Run `true` with the bash tool, and then say only: done."},
    ]
    replies.append(first := model.complete(messages, [_TOOL], caller, cache=True))
    results = [{"role": "tool", "tool_call_id": c.id, "content": "ok"} for c in first.tool_calls]
    turn = [first.message, *results] if results else []
    replies.append(model.complete(messages + turn, [_TOOL], caller, cache=True))


def _tool_calls(reply: Reply) -> Status:
    if reply.tool_calls:
        return "tool calls", True, "it called the tool"
    did = {REFUSED: "refused", MALFORMED: "wrote a call that can't be read"}
    said = did.get(str(reply.finish_reason), "made no tool call")
    return "tool calls", None, f"it {said}; react can use tags, but most outside agents need tools"


def _price(model: Model, replies: list[Reply]) -> Status:
    if any(reply.cost_usd is None for reply in replies):
        return "price", None, "unknown, so costs are null and can't be limited; give --price IN,OUT"
    price, cost = model.price, sum(reply.cost_usd or 0 for reply in replies)
    rates = (
        f"${price.input:g} in and ${price.output:g} out a million tokens" if price else "as billed"
    )
    if any(reply.estimated for reply in replies):
        return "price", None, f"{rates}, but it reports no usage, so costs are estimates"
    return "price", True, f"{rates}; these calls cost ${cost:.4f}"


def _window(model: Model, reply: Reply) -> Status:
    if not reply.estimated and reply.tokens.prompt < _LEAST_TOKENS:
        seen = f"it counted {reply.tokens.prompt:,} tokens of a prompt of over 5,000"
        return "context window", False, f"{seen}; raise the server's, as with OLLAMA_CONTEXT_LENGTH"
    if model.context_window:
        return "context window", True, f"{model.context_window:,} tokens, by litellm's table"
    return "context window", None, "unknown; for react, give --agent-option context_window=N"
