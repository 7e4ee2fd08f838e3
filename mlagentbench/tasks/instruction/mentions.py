"""What an instruction says about a value, however a person would write it."""

import functools
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from mlagentbench.tasks.instruction.numerals import NUMBER, in_digits

_ANY_NUMBER = re.compile(rf"(?:(?<![\w.])-)?(?<![\d.]){NUMBER}")
_TOKEN = re.compile(rf"(?<![\w.])-?{NUMBER}|[^\W_]+")
_CLAUSE_END = re.compile(r"[.,;?!](?=\s|$)|\b(?:and|while|but|then)\b")
_LISTED = re.compile(
    rf"-?{NUMBER}(?:(?:,| and| or| to|, and| by| ?x) ?-?{NUMBER})+(?!\.?\d| \w+s\b)"
)
_RULED_OUT = re.compile(r"(?i)(?:, not|\binstead of|\brather than) (?:the |on )?[\w./-]*\w")
_VAGUE = {"n", "num", "number", "max", "min", "size", "per", "of", "train", "arg", "argument"}
_SPELLED_OUT = {"lr": "learning", "bs": "batch", "img": "image", "wd": "decay", "seq": "sequence"}
_LINKS = {"of", "to", "is", "be", "at", "as"}
_BREAKS = {"for", "with", "on", "in", "over", "per", *_LINKS}
_FARTHEST = 6


def words(text: str) -> list[str]:
    return re.findall(r"[a-z]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())


def squashed(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def states(text: str, value: Any) -> bool:
    """Whether `text` asks for `value`. A switch is asked for by prose that no rule can judge."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return all(states(text, item) for item in value)
    if value is None or str(value).lower() in ("true", "false"):
        return True
    if _number(value) is not None:
        return times_stated(text, value) > 0
    plain, text = str(value).strip().removeprefix("./"), _RULED_OUT.sub("", text)
    if re.search(rf"(?i)(?<![^\W_]){re.escape(plain)}(?![^\W_])", text):
        return True
    if (items := re.findall(r"[^\s,()\[\]]+", plain)) and None not in map(_number, items):
        return states(text, items)
    # People put in spaces and quotes, and leave them out.
    letters = squashed(plain)
    loose = r"[\W_]*".join(map(re.escape, letters)) + r"(?!\d)" * letters[-1:].isdigit()
    edge = "" if len(letters) > 7 else r"\b"
    return bool(letters and re.search(f"(?i){edge}{loose}{edge}", text))


def times_stated(text: str, value: Any) -> int:
    """How often a number is in `text`; 0 for any other value."""
    text, number = _RULED_OUT.sub("", text), _number(value)
    # "20%" states 0.2 to one program, and 20 to another.
    readings = (in_digits(text), in_digits(re.sub(r"\s?%| percent", "", text)))
    return max(list(map(Decimal, _ANY_NUMBER.findall(one))).count(number) for one in readings)  # type: ignore[arg-type]


def other_number(text: str, name: str, value: Any, names: Iterable[str]) -> Decimal | None:
    """The number that `text` gives for the quantity `name`, if that is not `value`.

    `names` are the other quantities, which have first claim on the numbers that are nearer to them.
    """
    if (number := _number(value)) is None or not (own := _stems(name)):
        return None
    rivals = {_stems(other) for other in names} - {own, frozenset()}
    # "As one batch" is no batch size.
    text = (
        text
        if number == 1
        else re.sub(r"(?i)(?<!-)\b(one|single|once)\b(?! hundred| thousand)", "a", text)
    )
    text = in_digits(_RULED_OUT.sub("", re.sub(r"\s?%| percent", "", text)))
    given = [found for clause in _CLAUSE_END.split(text) for found in _given(clause, own, rivals)]
    # In "set the rate and the size to 0.1 and 8", nearness says nothing.
    listed = any(times_stated(numbers, value) for numbers in _LISTED.findall(text))
    return None if listed or {number, number * 100} & set(given) else next(iter(given), None)


def _given(clause: str, own: frozenset[str], rivals: set[frozenset[str]]) -> Iterator[Decimal]:
    """Of the numbers that are nearer to a mention of `own` than to a rival's, the nearest."""
    tokens = _TOKEN.findall(re.sub(r"(?<=[a-z])-(?=up\b|out\b)", "", clause.lower()))
    claims = []
    for position, token in enumerate(tokens):
        if (number := _number(token)) is not None:
            # The fuller name wins a tie, so "100 warm-up steps" is not about plain steps.
            ranks = {s: (_distance(tokens, position, s), -len(s)) for s in (own, *rivals)}
            if ranks[own][0] <= _FARTHEST and ranks[own] == min(ranks.values()):
                claims.append((ranks[own], number))
    return (number for rank, number in claims if rank == min(claims)[0])


def _distance(tokens: list[str], position: int, stems: frozenset[str]) -> float:
    """How many words lie between a number and a mention that it could belong to."""
    found = [_stems(token) & stems for token in tokens]
    # A mention has all of the name's words close together.
    reach = len(stems) + 1
    windows = (range(start, start + reach) for start in range(len(tokens)))
    whole = [w for w in windows if frozenset().union(*found[w.start : w.stop]) == stems]
    counts_something = (tokens[position + 1 : position + 2] or [""])[0].endswith("s")
    distances = [float("inf")]
    for place in (
        place for place, shared in enumerate(found) if shared and any(place in w for w in whole)
    ):
        between = tokens[min(place, position) + 1 : max(place, position)]
        between = [word for word in between if word not in _VAGUE - _LINKS and word != "rate"]
        if place > position and len(between) < 2 and not _BREAKS & set(between):
            distances.append(len(between))
        # "For all 100 epochs" is about epochs, whatever was named before it.
        linked = _LINKS & set(between[-1:] if counts_something else between)
        if place < position and (linked or not (between or counts_something)):
            distances.append(len(between) + 0.5)
    return min(distances)


@functools.lru_cache(maxsize=10_000)
def _stems(text: str) -> frozenset[str]:
    telling = (word for word in words(text) if word.isalpha() and word not in _VAGUE)
    return frozenset(_SPELLED_OUT.get(word, word).removesuffix("s") or word for word in telling)


def _number(value: Any) -> Decimal | None:
    text = str(value).strip()
    return Decimal(text) if len(text) < 100 and re.fullmatch(f"[-+]?{NUMBER}", text) else None
