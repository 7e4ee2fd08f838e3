"""Reads text as words and numbers, so that its layout and its rounding don't matter."""

import functools
import math
import re
from collections.abc import Iterable, Sequence

from mlagentbench.grading.observe.samples import Scalar

_TOKEN = re.compile(
    r"((?:(?<![\w.])-)?(?:\d{1,30}(?:\.(\d+))?|\.(\d+))(?:[eE]([-+]?\d{1,2})\b)?)"
    r"|([^\W\d]\w*|[@#<>!?$&]+)"
)
_TIMES = re.compile(r"(?<=\d) ?x ?(?=\d)")
_SWITCHES = {"True": 1, "true": 1, "False": 0, "false": 0}
_MISSING = ("nan", "NaN", "None", "null")
_RELATIVE = 1e-4
_COARSEST = 0.05
"""Rounding may lose this share of the largest value, and no more."""


class Number(float):
    slack = 0.0
    """Half of the last decimal place that was written."""


Token = str | Number


@functools.lru_cache(maxsize=16)
def rows(text: str) -> tuple[tuple[Token, ...], ...]:
    """The lines that have any."""
    return tuple(filter(None, map(_line, text.splitlines())))


def of_text(text: str) -> list[Token]:
    return [token for row in rows(text) for token in row]


def of_items(items: Iterable[Scalar]) -> list[Token]:
    found: list[Token] = []
    for item in items:
        found += _line(item) if isinstance(item, str) else () if item is None else [Number(item)]
    return found


def numbers(tokens: Iterable[Token]) -> list[Number]:
    return [token for token in tokens if isinstance(token, Number)]


def fractions(tokens: Iterable[Token]) -> list[Number]:
    return [number for number in numbers(tokens) if not number.is_integer()]


def in_order(wanted: Sequence[Token], found: Iterable[Token]) -> bool:
    """Whether `found` has all of `wanted`, with anything between them."""
    rest, scale = iter(found), _scale(wanted)
    return all(any(_near(one, other, scale) for other in rest) for one in wanted)


def side_by_side(wanted: Sequence[Token], found: Sequence[Token]) -> bool:
    """Whether `found` has all of `wanted`, with nothing between them."""
    scale, size = _scale(wanted), len(wanted)
    return any(
        all(_near(one, found[start + at], scale) for at, one in enumerate(wanted))
        for start in range(len(found) - size + 1)
    )


def in_any_order(wanted: Sequence[Token], found: Sequence[Token]) -> bool:
    return in_order(sorted(wanted, key=rank), sorted(found, key=rank))


def spell(token: Token) -> str:
    if isinstance(token, str) or not token.slack:
        return str(token)
    places = round(-math.log10(2 * token.slack))
    return f"{token:.{places}f}" if 0 < places < 25 else repr(token)


def rank(token: Token) -> tuple[str, float]:
    return (token, 0) if isinstance(token, str) else ("", round(token, 9))


def _line(text: str) -> tuple[Token, ...]:
    found: list[Token] = []
    for digits, decimals, alone, exponent, word in _TOKEN.findall(_TIMES.sub(" ", text)):
        if word in _MISSING:
            continue
        if word and word not in _SWITCHES:
            found.append(word)
            continue
        found.append(number := Number(digits or _SWITCHES[word]))
        if places := len(decimals or alone):
            number.slack = 0.5 * 10.0 ** (int(exponent or 0) - places)
    return tuple(found)


def _scale(tokens: Iterable[Token]) -> float:
    return max(map(abs, fractions(tokens)), default=0)


def _near(wanted: Token, found: Token, scale: float) -> bool:
    if isinstance(wanted, str) or isinstance(found, str) or wanted == found:
        return wanted == found
    if wanted.is_integer() and found.is_integer():
        return False
    slack = max(wanted.slack, found.slack)
    rounding = 1.01 * slack if slack <= _COARSEST * scale else 0
    return abs(wanted - found) <= rounding + _RELATIVE * abs(wanted) + 1e-6 * scale
