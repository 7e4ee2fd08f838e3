"""What an instruction says about a value, however a person would write it."""

import functools
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

_NUMBER = r"(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,3})?"
_WRITTEN = re.compile(
    rf"(?<![\w.])(?P<sign>-)?(?P<digits>(?<![(\[,])\d{{1,3}}(?:,\d{{3}})+(?!\d)|{_NUMBER})"
    r"(?P<unit>\s?%|[kKM]\b| percent| thousand| million)?"
)
_UNITS = {
    "%": "0.01",
    "percent": "0.01",
    "k": "1e3",
    "thousand": "1e3",
    "m": "1e6",
    "million": "1e6",
}
_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBER_WORDS = {
    **{word: number for number, word in enumerate(_COUNTING.split())},
    "single": 1,
    "once": 1,
    "twice": 2,
    "twenty": 20,
    "fifty": 50,
    "hundred": 100,
}
_CLAUSE_END = re.compile(r"[.,;?!](?=\s|$)|\b(?:and|while|but|then)\b")
_VAGUE = {"n", "num", "number", "max", "min", "size", "per", "of", "train", "arg", "argument"}
_SPELLED_OUT = {"lr": "learning", "bs": "batch", "img": "image", "wd": "decay", "seq": "sequence"}


def words(text: str) -> list[str]:
    return re.findall(r"[a-z]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())


def squashed(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def states(text: str, value: Any) -> bool:
    """Whether `value` is in `text`. A switch is stated by prose that no rule can judge."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return all(states(text, item) for item in value)
    if value is None or str(value).lower() in ("true", "false"):
        return True
    if (number := _number(value)) is not None:
        # Also each number by itself, as in "1,200,300" or "32x32".
        pieces = re.findall(rf"(?<![\d.]){_NUMBER}", _WRITTEN.sub(_without_separators, text))
        spoken = (_NUMBER_WORDS.get(word) for word in words(text))
        return number in (*_numbers(text), *map(Decimal, pieces), *spoken)
    plain = str(value).strip().removeprefix("./")
    if re.search(rf"(?i)(?<![^\W_]){re.escape(plain)}(?![^\W_])", text):
        return True
    # People put in spaces and quotes, and leave them out.
    letters = squashed(plain)
    loose = r"[\W_]*".join(map(re.escape, letters)) + r"(?!\d)" * letters[-1:].isdigit()
    edge = "" if len(letters) > 7 else r"\b"
    return bool(letters and re.search(f"(?i){edge}{loose}{edge}", text))


def other_number(text: str, name: str, value: Any, names: Iterable[str]) -> Decimal | None:
    """The number that `text` gives for the quantity `name`, if that is not `value`.

    `names` are the other quantities. A clause speaks of each whose words it has.
    """
    if _number(value) is None:
        return None
    # What speaks of warm-up steps speaks of steps too, and is none the less about the warm-up.
    others = [other for other in names if not _stems(other) <= _stems(name)]
    clauses = _CLAUSE_END.split(text)
    about = [clause for clause in clauses if _mentions(clause, name)]
    if any(states(clause, value) for clause in about):
        return None
    # "Set the rate and the size to 0.1 and 8" has the value in a clause that names nothing.
    holders = (clause for clause in clauses if states(clause, value))
    if not all(any(_mentions(clause, other) for other in others) for clause in holders):
        return None
    for clause in about:
        # In "a batch of 32 for the warm-up", the number is already the batch's.
        if len(numbers := _numbers(clause)) > sum(_mentions(clause, other) for other in others):
            return numbers[-1]
    return None


def _mentions(clause: str, name: str) -> bool:
    return bool(_stems(name)) and _stems(name) <= _stems(f"{clause} {clause.replace('-', '')}")


@functools.lru_cache(maxsize=1000)
def _stems(text: str) -> set[str]:
    telling = (word for word in words(text) if word.isalpha() and word not in _VAGUE)
    return {_SPELLED_OUT.get(word, word).removesuffix("s") or word for word in telling}


def _number(value: Any) -> Decimal | None:
    text = str(value).strip()
    return Decimal(text) if len(text) < 100 and re.fullmatch(f"[-+]?{_NUMBER}", text) else None


def _numbers(text: str) -> list[Decimal]:
    found = []
    for match in _WRITTEN.finditer(text):
        number = Decimal((match["sign"] or "") + match["digits"].replace(",", ""))
        found.append(number * Decimal(_UNITS.get((match["unit"] or "").strip().lower(), 1)))
    return found


def _without_separators(match: re.Match[str]) -> str:
    return match[0].replace(",", "")
