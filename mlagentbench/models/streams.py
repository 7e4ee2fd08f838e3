"""Passes a streamed reply on piece by piece, and puts it together for the meter."""

from collections.abc import Callable
from typing import Any

from mlagentbench.models.library import litellm
from mlagentbench.records.chat import Message


class Cut(Exception):
    def __init__(self, body: Message) -> None:
        self.body = body


def forward(request: Message, send: Callable[[Message], None]) -> tuple[Message, bool]:
    """The whole reply, and whether its usage is a guess. The usage itself is not sent.

    A failure before the first piece is raised as it is, so that it can be tried again.
    """
    stream = litellm().completion(**request, stream_options={"include_usage": True})
    pieces: list[Any] = []
    try:
        for piece in stream:
            # When the connection just ends, litellm makes up a last piece that says "stop".
            if any(choice.finish_reason for choice in piece.choices) and not _has_finished(stream):
                break
            pieces.append(piece)
            if _says_something(data := piece.model_dump(warnings=False, exclude_none=True)):
                send({key: value for key, value in data.items() if key != "usage"})
    except Exception:
        if not pieces:
            raise
    built = litellm().stream_chunk_builder(pieces) if pieces else None
    body = built.model_dump(warnings=False) if built else {}
    # Where the provider gives no usage, litellm adds a count of its own.
    reported = any(getattr(piece, "usage", None) for piece in stream.chunks)
    if pieces and not _has_finished(stream):
        raise Cut(body)
    return body, not reported


def _has_finished(stream: Any) -> bool:
    return bool(stream.received_finish_reason or stream.intermittent_finish_reason)


def _says_something(piece: Message) -> bool:
    return any(choice.get("delta") or choice.get("finish_reason") for choice in piece["choices"])
