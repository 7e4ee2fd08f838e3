"""What the gateway needs of a dialect, and the screening that the newer ones share."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any, ClassVar, Protocol

from mlagentbench.models.model import Model
from mlagentbench.records.chat import DialectName, Message, Reply
from mlagentbench.records.errors import InputError

Translation = tuple[Message, Callable[[Message], Message]]
"""A request of chat completions, and what turns its reply back."""

_DATA = ("input_schema", "parameters", "schema", "format", "input_examples", "arguments")
"""What these hold is the agent's or the model's, and means nothing to the provider."""
_SOURCES = ("url", "image_url", "file_url", "server_url", "file_id")


class Dialect(Protocol):
    name: ClassVar[DialectName]
    path: ClassVar[str]

    def screened(self, request: Message, allowed: Collection[str]) -> Message:
        """Raises InputError for a request that no provider should see."""

    def translated(self, request: Message, model: Model) -> Translation: ...

    def with_usage(self, body: Message, reply: Reply) -> Message:
        """A translated reply, with the tokens that the meter counted."""

    def as_chat(self, body: Message) -> Message: ...

    def without_calls(self, body: Message, ids: Collection[str]) -> Message: ...

    def events(self, body: Message) -> list[Message]:
        """A whole reply as a stream."""

    def error(self, status: int, code: str, message: str) -> Message: ...


class DirectDialect(Dialect, Protocol):
    """One whose requests go whole to a provider that speaks it."""

    headers: ClassVar[str]
    """A pattern for the names of the client's headers that go with them."""

    def address(self, model: Model) -> tuple[str, dict[str, str]]:
        """The provider's URL, and the headers that it needs."""

    def lost_tools(self, request: Message) -> list[str]:
        """The kinds of its tools that translation can't keep."""

    def assembled(self, events: list[Message]) -> tuple[Message, bool]:
        """The reply that a stream has given so far, and whether that is all of it."""


def screen(request: Message, fields: Collection[str], tools: str, allowed: Collection[str]) -> None:
    """`tools` is a pattern for the kinds that the agent runs by itself."""
    given = [name for name, value in request.items() if value is not None]
    refused = {name: "field" for name in given if name not in fields}
    refused |= {k: "kind of tool" for k in tool_kinds(request) if not re.fullmatch(tools, k)}
    for part in _parts(request, allowed):
        fetched = (name for name, value in part.items() if value and _is_source(name, str(value)))
        refused |= dict.fromkeys(fetched, "outside source")
    if names := [name for name in refused if name not in allowed]:
        listed = " or ".join(f"the {refused[name]} '{name}'" for name in names)
        options = " ".join(f"--gateway-allow {name}" for name in names)
        raise InputError(f"the gateway doesn't pass on {listed}, unless the run has {options}")


def _is_source(name: str, value: str) -> bool:
    if name == "file_data":
        return "://" in value
    return name in _SOURCES and not value.startswith("data:")


def tool_kinds(request: Message) -> list[str]:
    """Wherever they are: a request can define tools in its messages and in other tools."""
    found = []
    for part in _parts(request, ()):
        for tools in filter(None, (part.get("tools"), part.get("tool"), part.get("definition"))):
            found += tools if isinstance(tools, list) else [tools]
    return [str(tool.get("type") or "custom") for tool in found if isinstance(tool, dict)]


def _parts(value: Any, passed_over: Collection[str]) -> Iterator[Message]:
    if isinstance(value, list):
        for item in value:
            yield from _parts(item, passed_over)
    elif isinstance(value, dict) and str(value.get("type")) not in passed_over:
        yield value
        for name, item in value.items():
            called = name == "input" and value.get("type") == "tool_use"
            if not (called or name in _DATA or name in passed_over):
                yield from _parts(item, passed_over)


def objects(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def plain(value: Any) -> Any:
    """litellm's models and frozen mappings, as JSON has them."""

    def dumped(one: Any) -> Any:
        return one.model_dump(warnings=False) if hasattr(one, "model_dump") else dict(one)

    return json.loads(json.dumps(value, default=dumped))
