"""A reference's commands and calls, and their arguments, which may hold a requested value."""

from dataclasses import dataclass, field
from typing import Any, Literal

from mlagentbench.grading.source.index import Function

Span = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Argument:
    kind: Literal["option", "default", "parameter", "output"]
    """A default is an option that the reference leaves out. An output is a `>` redirection."""
    name: str
    """An option's spelling or position, or a parameter's name."""
    value: Any
    value_span: Span | None = None
    """Where the value is written in the reference."""
    whole_span: Span | None = None
    """What to cut to leave it out, if that can be done."""


@dataclass(eq=False)
class CallSite:
    """One run of a repository file, or one call of a repository function."""

    target: str | Function
    arguments: list[Argument] = field(default_factory=list)
    span: Span | None = None


def edited(text: str, edits: dict[Span, str]) -> str:
    for (start, end), replacement in sorted(edits.items(), reverse=True):
        text = text[:start] + replacement + text[end:]
    return text
