"""What the strict grader must see."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag, model_validator

from mlagentbench.records.base import Written

MATCHERS = ("one_of", "contains", "basename", "shape")
STDOUT = "stdout"
"""As a key of `results`, what run.sh prints."""
Leeway = Literal["anything", "contents", "padding", "renaming", "reordering", "noise"]


def _check_value(value: Any) -> Any:
    if isinstance(value, dict) and any(key in value for key in MATCHERS):
        if len(value) > 1:
            raise ValueError(f"a matcher has exactly one key, from: {', '.join(MATCHERS)}")
        [(name, operand)] = value.items()
        if name in ("one_of", "shape") and not isinstance(operand, list):
            raise ValueError(f"'{name}' takes a list, such as [1, 2]")
    return value


def _inside(path: str) -> str:
    if path.startswith("/") or ".." in path.split("/"):
        raise ValueError(f"'{path}' must be a relative path that stays inside the repository")
    return path


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | dict) else value


Value = Annotated[Any, AfterValidator(_check_value)]
RepoPath = Annotated[str, AfterValidator(_inside)]
Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class Call(Written):
    """A repository function that must be called, and return, with these argument values."""

    function: str = Field(min_length=1)
    arguments: dict[str, Value] = Field(default={}, alias="with")
    times: int | None = Field(default=None, gt=0)
    """Exactly how often it returns."""


class Progress(Written):
    """How many returns from `function` show that work which outlasts the grader is under way."""

    function: str = Field(min_length=1)
    times: int = Field(default=1, gt=0)
    prints: Names = ()
    """What a framework that takes the steps itself logs once it has taken one."""


class Properties(Written):
    """What an author states of one output."""

    holds: Names = ()
    contains: Names = ()
    shape: tuple[int, ...] | None = None
    lines: int | None = Field(default=None, ge=0)
    any_order: bool = False
    compare: bool | None = None
    checker: str = ""


class Block(Written):
    """What one run must do."""

    entry: str | None = None
    options: dict[str, Value] = {}
    calls: Annotated[tuple[Call, ...], BeforeValidator(_listed)] = ()
    progress: Progress | None = None
    files: Names = ()
    results: dict[str, Properties] = {}
    watch: Names = ()
    allow: dict[str, Annotated[tuple[Leeway, ...], BeforeValidator(_listed)]] = {}

    @property
    def function_names(self) -> dict[str, list[str]]:
        """The functions that each key names. The grader looks these up, and watches their calls."""
        return {
            "calls": [call.function for call in self.calls],
            "progress": [self.progress.function] if self.progress else [],
            "watch": list(self.watch),
        }

    @model_validator(mode="after")
    def _observes_code(self) -> "Block":
        if not (self.entry or self.calls or self.progress):
            raise ValueError("name the code that must run: add 'entry', 'calls' or 'progress'")
        for name in self.results.keys() - {STDOUT, *self.files}:
            raise ValueError(f"results: '{name}' is neither one of 'files' nor '{STDOUT}'")
        return self


def _shape(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "<all>"
    several = isinstance(value, AnyOf) or (isinstance(value, dict) and "any_of" in value)
    return "<any>" if several else "<block>"


_One = Annotated[Block, Tag("<block>")]
_All = Annotated[tuple[Block, ...], Field(min_length=1), Tag("<all>")]


class AnyOf(Written):
    """Several right ways to do a task."""

    any_of: tuple[Annotated[_One | _All, Discriminator(_shape)], ...] = Field(min_length=1)


Expect = Annotated[_One | _All | Annotated[AnyOf, Tag("<any>")], Discriminator(_shape)]


def alternatives(expect: Expect) -> tuple[tuple[Block, ...], ...]:
    """Each alternative of `expect`, as the blocks that must all be met."""
    given = expect.any_of if isinstance(expect, AnyOf) else (expect,)
    return tuple((one,) if isinstance(one, Block) else one for one in given)
