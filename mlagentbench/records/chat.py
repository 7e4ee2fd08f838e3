"""Model calls and what they cost."""

from typing import Any

from pydantic import Field

from mlagentbench.records.base import Record

Message = dict[str, Any]


class Tokens(Record):
    """Token counts that don't overlap: `input` has no cached ones, `output` no reasoning."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    reasoning: int = 0

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(**{kind: count + getattr(other, kind) for kind, count in self})

    @property
    def prompt(self) -> int:
        return self.input + self.cache_read + self.cache_write

    @property
    def completion(self) -> int:
        return self.output + self.reasoning


class Price(Record):
    """Dollars per million tokens. Cached tokens with no price of their own cost `input`."""

    input: float = Field(ge=0, allow_inf_nan=False)
    output: float = Field(ge=0, allow_inf_nan=False)
    cache_read: float | None = None
    cache_write: float | None = None

    def of(self, tokens: Tokens) -> float:
        read = self.input if self.cache_read is None else self.cache_read
        write = self.input if self.cache_write is None else self.cache_write
        return (
            tokens.input * self.input
            + tokens.cache_read * read
            + tokens.cache_write * write
            + tokens.completion * self.output
        ) / 1e6


class ToolCall(Record):
    """A model's call of a tool. `arguments` is its own text, which may not be valid JSON."""

    id: str
    name: str
    arguments: str


class Reply(Record):
    """A model's answer. `message` is the form to append to the conversation."""

    text: str
    tool_calls: tuple[ToolCall, ...]
    message: Message
    finish_reason: str | None
    tokens: Tokens
    cost_usd: float | None
    estimated: bool = False
    """The provider reported no usage, so the tokens were counted here."""
