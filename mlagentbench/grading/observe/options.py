"""Finds an option's effective value among what a program's parsers reported, or in its argv."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from mlagentbench.grading.observe.events import Event, Option

_FLAG = re.compile(r"--?[^\W\d].*", re.DOTALL)


@dataclass(frozen=True)
class OptionValue:
    name: str
    """The program's own name for it."""
    value: Any
    event: Event
    from_argv: bool = False
    """It is what the program was told, which may not be what it used."""


def normal(name: str) -> str:
    return re.sub(r"[-\s]", "_", name.lstrip("-+"))


def from_parsers(key: str, reports: Sequence[tuple[Event, Sequence[Option]]]) -> OptionValue | None:
    """The last value reported for the option that `key` spells or names."""
    options = [(event, *option) for event, listed in reports for option in listed]
    tests: tuple[Callable[[str, dict[str, Any]], bool], ...] = (
        lambda name, spellings: key in spellings,
        lambda name, spellings: normal(key) in map(normal, (name, *spellings)),
        # argparse and optparse take the start of a long option for the whole.
        lambda name, spellings: key.startswith("--") and any(s.startswith(key) for s in spellings),
    )
    for fits, abbreviated in zip(tests, (False, False, True), strict=True):
        fitting = [option for option in options if fits(option[1], option[3])]
        if not fitting or (len({option[1] for option in fitting}) > 1 and abbreviated):
            continue
        event, name, value, spellings = fitting[-1]
        # A wrapper script may have changed the value after parsing, and then it has no spellings.
        latest = next(option for option in reversed(options) if option[1] == name)
        if latest[2] != value:
            return OptionValue(name, latest[2], latest[0])
        spelled = [v for s, v in spellings.items() if s == key or normal(s) == normal(key) != name]
        return OptionValue(name, spellings.get(key, spelled[0] if spelled else value), event)
    return None


def from_argv(key: str, expected: Any, event: Event) -> OptionValue | None:
    """For a program with no parser that we know. A number as `key` is a position, from 1."""
    words = event.argv[1:]
    if key.isdigit():
        known = 0 < int(key) <= len(words)
        return OptionValue(key, words[int(key) - 1], event, from_argv=True) if known else None
    # A switch that isn't there is off.
    off = OptionValue(normal(key), False, event, from_argv=True)
    found = off if isinstance(expected, bool) else None
    for position, word in enumerate(words):
        name, equals, value = word.partition("=")
        if normal(name) != normal(key) or not (equals or is_flag(word) or is_setting(word)):
            continue
        following = values_after(words, position)
        if not isinstance(expected, list):
            following = following[:1]
        if isinstance(expected, bool) and following and len(following[0]) > len("false"):
            following = []
        given = value if equals else following[0] if len(following) == 1 else following or True
        found = OptionValue(normal(key), given, event, from_argv=True)
    return found


def is_flag(word: str) -> bool:
    """True for -x and --name, and false for a negative number."""
    return bool(_FLAG.fullmatch(word))


def is_setting(word: str) -> bool:
    """True for the KEY of a `KEY VALUE` override, as yacs takes them."""
    return bool(re.fullmatch(r"[A-Z][A-Z\d_]*(\.[A-Z][A-Z\d_]+)+", word))


def values_after(words: Sequence[str], position: int) -> list[str]:
    rest = words[position + 1 :]
    return list(rest[: next((n for n, word in enumerate(rest) if is_flag(word)), len(rest))])
