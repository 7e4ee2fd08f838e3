"""Model calls and what they cost."""

from typing import Any, Literal

from pydantic import Field

from mlagentbench.records.base import Record

Message = dict[str, Any]
DialectName = Literal["chat", "messages", "responses"]
"""OpenAI's chat completions, Anthropic's Messages, and OpenAI's Responses."""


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


class Rates(Record):
    """Dollars per million tokens. With no rate of their own, cached tokens cost `input`."""

    input: float = Field(ge=0, allow_inf_nan=False)
    output: float = Field(ge=0, allow_inf_nan=False)
    cache_read: float | None = None
    cache_write: float | None = None
    reasoning: float | None = None


class Price(Rates):
    above: dict[int, Rates] = {}
    """The rates for the whole of a call whose prompt has more than so many tokens."""

    def of(self, tokens: Tokens) -> float:
        """For one call."""
        passed = [size for size in self.above if tokens.prompt > size]
        rates = dict(self.above[max(passed)] if passed else self)
        for kind, usual in (
            ("cache_read", "input"),
            ("cache_write", "input"),
            ("reasoning", "output"),
        ):
            rates[kind] = rates[usual] if rates[kind] is None else rates[kind]
        return float(sum(count * rates[kind] for kind, count in tokens)) / 1e6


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
    prompt_cut: bool = False
    """The provider reported far fewer tokens than were sent."""
    served_by: str | None = None
    """The model's name, with any fingerprint, as its provider returned them."""
    parameters: dict[str, Any] = {}
    """What the request really had, beside the conversation and the tools."""
