"""Rewrites the numbers in a sentence as plain digits, however a person wrote them."""

import functools
import re
from decimal import Decimal

NUMBER = r"(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,3})?"

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {
    **{word: number for number, word in enumerate(_SMALL.split())},
    **{word: 10 * number for number, word in enumerate(_TENS.split(), 2)},
}
_ALONE = {"single": "1", "once": "1", "twice": "2", "half": "0.5"}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6}
_UNITS: dict[str, str | int] = {"%": "0.01", "percent": "0.01", "k": "1e3", "m": "1e6", **_SCALES}
_WORD = "|".join([*_WORDS, *_SCALES])
_SPELLED = re.compile(
    rf"(?i)\b(?:{_WORD})(?:(?:[ -]|(?<=hundred) and |(?<=thousand) and )(?:{_WORD}))*\b"
)
_SCALED = re.compile(rf"(?<![\w.])({NUMBER})(\s?%|[kKM]\b| (?:percent|{'|'.join(_SCALES)})\b)")
_POWER = re.compile(rf"(?:({NUMBER}) ?[x*\xd7] ?)?\b10 ?(?:\^|\*\*) ?[({{]?(-?\d{{1,3}})[)}}]?")
# In brackets, or after a comma, "128,256" is a list.
_GROUPED = re.compile(r"(?<![\w.,(\[])\d{1,3}(?:(?:,\d{3})+|(?:[ \xa0\u202f]000)+)(?!\d)")


@functools.lru_cache(maxsize=1000)
def in_digits(text: str) -> str:
    text = re.sub(r"[\u2212\u2013](?=\d)", "-", text)
    text = _GROUPED.sub(lambda found: re.sub(r"\D", "", found[0]), text)
    text = _POWER.sub(lambda found: f"{found[1] or 1}e{found[2]}", text)
    text = _SCALED.sub(lambda f: f"{Decimal(f[1]) * Decimal(_UNITS[f[2].strip().lower()]):f}", text)
    text = re.sub(rf"(?i)\b({'|'.join(_ALONE)})\b", lambda f: _ALONE.get(f[0].lower(), f[0]), text)
    return _SPELLED.sub(lambda found: str(_counted(found[0].lower())), text)


def _counted(phrase: str) -> int:
    total = group = 0
    for word in re.findall(r"[a-z]+", phrase):
        if (scale := _SCALES.get(word, 0)) >= 1000:
            total, group = total + (group or 1) * scale, 0
        else:
            group = (group or 1) * scale if scale else group + _WORDS.get(word, 0)
    return total + group
