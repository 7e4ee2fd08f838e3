"""The EpisodeAPI over HTTP, for an adapter in the sandbox."""

import dataclasses
from collections.abc import Callable

from mlagentbench.agent.episode import EpisodeAPI
from mlagentbench.models.exchange import Send
from mlagentbench.models.gateway.server import Incoming, Route
from mlagentbench.records.actions import Action, Bash, Exit, IPython, Observation, Tool
from mlagentbench.records.chat import Message
from mlagentbench.records.errors import InputError

_ACTIONS: dict[str, Callable[..., Action]] = {"Bash": Bash, "IPython": IPython, "Exit": Exit}


def episode_routes(api: EpisodeAPI) -> dict[str, Route]:
    """EpisodeClient, in guest/main.py, is the other end."""

    def step(body: Message) -> Observation:
        kind = body.pop("kind")
        return api.step(str(body["text"]) if kind == "text" else _ACTIONS[kind](**body))

    def report(body: Message) -> Observation:
        return api.report(Tool(str(body["name"]), dict(body["arguments"])), str(body["result"]))

    def note(body: Message) -> Observation:
        api.note(body["name"], body["value"])
        return Observation("")

    def route(answer: Callable[[Message], Observation]) -> Route:
        def serve(request: Incoming, _: Send) -> Message:
            try:
                return dataclasses.asdict(answer(request.body))
            except (KeyError, TypeError, ValueError) as error:
                raise InputError(f"not a valid action: {error}") from None

        return serve

    return {
        "/episode/step": route(step),
        "/episode/report": route(report),
        "/episode/note": route(note),
        "/episode/housekeep": route(lambda body: api.housekeep(Bash(**body))),
    }
