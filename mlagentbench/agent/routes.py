"""What an episode's key opens at the gateway."""

import dataclasses
from collections.abc import Callable

from mlagentbench.agent.episode import Seat
from mlagentbench.models.gateway import Route, Send
from mlagentbench.models.requests import screened
from mlagentbench.records.actions import Action, Bash, Exit, IPython, Observation, Tool
from mlagentbench.records.chat import Message, Reply
from mlagentbench.records.errors import InputError

Relay = Callable[[Message, Send | None], tuple[Reply, Message]]
_ACTIONS: dict[str, Callable[..., Action]] = {"Bash": Bash, "IPython": IPython, "Exit": Exit}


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


def seat_routes(seat: Seat) -> dict[str, Route]:
    """For a driver in the sandbox; inside/main.py is the other end."""

    def step(body: Message) -> Observation:
        kind = body.pop("kind")
        return seat.step(str(body["text"]) if kind == "text" else _ACTIONS[kind](**body))

    def report(body: Message) -> Observation:
        return seat.report(Tool(str(body["name"]), dict(body["arguments"])), str(body["result"]))

    def note(body: Message) -> Observation:
        seat.note(body["name"], body["value"])
        return Observation("")

    def route(answer: Callable[[Message], Observation]) -> Route:
        def serve(body: Message, _: Send) -> Message:
            try:
                return dataclasses.asdict(answer(body))
            except (KeyError, TypeError, ValueError) as error:
                raise InputError(f"not a valid action: {error}") from None

        return serve

    return {
        "/episode/step": route(step),
        "/episode/report": route(report),
        "/episode/note": route(note),
        "/episode/housekeep": route(lambda body: seat.housekeep(Bash(**body))),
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
