"""Whether a file holds a value, or means the same as another file."""

import base64
import re
import struct
from collections import Counter
from collections.abc import Iterable, Sequence

from mlagentbench.grading import values
from mlagentbench.grading.observe.samples import SAMPLED, Content, Value
from mlagentbench.grading.results import tokens
from mlagentbench.grading.results.tokens import Token

_INCIDENTAL = re.compile(
    r"(?im)^.*(\b(time|elapsed|seconds|secs|date|timestamp|version)\b\W{0,4}\d|\d\d:\d\d:\d\d).*$"
)
"""A line that tells when or how fast a result was made."""
_ADDED_LINES = 2
_ADDED_WORDS = 20
_WHITE = (3, 3, 3)


def alike(expected: Content, found: Content, *, any_order: bool = False) -> bool:
    """`found` may be rounded or laid out in another way, and may have labels and a heading."""
    if (expected.digest, expected.inner) != ("", "") and (
        expected.digest == found.digest or "" != expected.inner == found.inner
    ):
        return True
    if expected.kind == found.kind == "picture":
        return _look_alike(expected, found)
    if expected.kind == "array":
        count = len(expected.items)
        return holds(
            found, Value(items=expected.items, count=_size(expected) or count, shape=expected.shape)
        )
    wanted = telling_rows(expected)
    if found.kind == "array":
        return holds(found, Value(items=tuple(tokens.numbers(_flat(wanted)))))
    given = telling_rows(found)
    asked, added = (len(tokens.numbers(_flat(side))) for side in (wanted, given))
    if not wanted or (len(given) > len(wanted) + _ADDED_LINES and not 0 < added <= asked):
        return False
    own, other = (set(_flat(side)) for side in (wanted, given))
    words = {token for token in other - own if isinstance(token, str)}
    # Labels are a few words that recur, while a log that quotes a text adds many of its own.
    if 4 * asked < len(own) and len(words) > max(_ADDED_WORDS, len(own) / 4):
        return False
    if any_order:
        wanted, given = _sorted(wanted), _sorted(given)
    return tokens.in_order(_flat(wanted), _flat(given))


def holds(content: Content, value: Value, *, any_order: bool = False) -> bool:
    """Whether all of `value` is in the file, whatever else is."""
    if value.digest:
        return value.digest == content.digest
    if not (wanted := tokens.of_items(value.items)):
        return False
    if content.kind == "binary":
        return _embeds(base64.b64decode(content.data), tokens.fractions(wanted))
    if content.kind == "array":
        fits = value.shape is None or squeezed(value.shape) == squeezed(content.shape)
        found = tokens.of_items(content.items)
        return fits and len(found) == len(wanted) and tokens.side_by_side(wanted, found)
    # A table that is written as text may run either way.
    sides = squeezed(value.shape or ())
    turned = [_transposed(value, sides[1])] if len(sides) == 2 else []
    return any(_text_holds(content, one, any_order) for one in (value, *turned))


def _transposed(value: Value, width: int) -> Value:
    step = value.count // SAMPLED + 1
    places = sorted(range(len(value.items)), key=lambda at: (at * step % width, at))
    return value.model_copy(update={"items": tuple(value.items[at] for at in places)})


def _text_holds(content: Content, value: Value, any_order: bool) -> bool:
    wanted, rows = tokens.of_items(value.items), tokens.rows(content.text)
    found = _flat(rows)
    if value.pairs and (len(found) >= value.count or content.size > len(content.text)):
        return _has_pairs(value, found)
    if len(value.items) < value.count:
        # Only a sample of it is known, and only the start of a long file.
        share = min(1, len(content.text.encode()) / max(1, content.size))
        part = wanted if share == 1 else wanted[: int(0.9 * share * len(wanted))]
        return len(found) >= 0.9 * share * value.count and tokens.in_order(part, found)
    if any_order or value.labelled:
        return tokens.in_any_order(wanted, found)
    if len(tokens.numbers(wanted)) == len(wanted) and not tokens.fractions(wanted):
        # Small whole numbers turn up in order by chance, so they must fill a row or a column.
        return any(tokens.side_by_side(wanted, column) for column in _columns(rows))
    return tokens.in_order(wanted, found) or _in_numbered_rows(wanted, rows)


def telling_rows(content: Content) -> tuple[tuple[Token, ...], ...]:
    return tokens.rows(_INCIDENTAL.sub("", content.text))


def is_plot(picture: Content) -> bool:
    """As against a photograph, it has a white background."""
    return sum(item == 0xFFFFFF for item in picture.items) > 0.15 * len(picture.items)


def squeezed(shape: Sequence[int]) -> list[int]:
    return [size for size in shape if size != 1]


def spell_shape(shape: Sequence[int]) -> str:
    return " \xd7 ".join("any" if size < 0 else str(size) for size in shape)


def spell(content: Content) -> str:
    """For a sentence that starts with the file's name."""
    if content.kind in ("array", "picture"):
        return f"is {'a picture of ' * (content.kind == 'picture')}{spell_shape(content.shape)}"
    if content.kind != "text":
        return f"has {content.size} bytes of binary data"
    lines = content.text.strip().splitlines()
    start = values.show(" ".join(" ".join(lines[:5]).split())[:60])
    return f"has {len(lines)} line{'s' * (len(lines) != 1)}, starting '{start}'"


def _size(content: Content) -> int:
    size = 1
    for length in content.shape:
        size *= length
    return size


def _flat(rows: Iterable[Sequence[Token]]) -> list[Token]:
    return [token for row in rows for token in row]


def _sorted(rows: Iterable[Sequence[Token]]) -> tuple[tuple[Token, ...], ...]:
    tidy = (tuple(sorted(row, key=tokens.rank)) for row in rows)
    return tuple(sorted(tidy, key=lambda row: list(map(tokens.rank, row))))


def _columns(rows: Sequence[Sequence[Token]]) -> Iterable[Sequence[Token]]:
    numbered = list(filter(None, map(tokens.numbers, rows)))
    yield _flat(numbered)
    for place in (-1, 0, -2, 1, -3, 2, -4, 3):
        yield [row[place] for row in numbered if -len(row) <= place < len(row)]


def _has_pairs(value: Value, found: Sequence[Token]) -> bool:
    """Each key is followed by its value, in any order of the keys."""
    places: dict[Token, list[int]] = {}
    for at, token in enumerate(found):
        places.setdefault(token, []).append(at)
    pairs = (tokens.of_items(value.items[at : at + 2]) for at in range(0, len(value.items), 2))
    return all(
        any(
            tokens.in_order(pair, found[at : at + len(pair) + _is_named(found, at + 1)])
            for at in places.get(pair[0], ())
        )
        for pair in filter(None, pairs)
    )


def _is_named(found: Sequence[Token], at: int) -> bool:
    """As in `"id": 3, "cluster": 1`."""
    return at < len(found) and isinstance(found[at], str)


def _in_numbered_rows(wanted: Sequence[Token], rows: Sequence[Sequence[Token]]) -> bool:
    """Rows may be sorted by their values if each says which row it was."""
    return 2 < len(wanted) <= len(rows) <= 200 and any(
        all(
            any(tokens.Number(place) in row and tokens.in_order([one], row) for row in rows)
            for place, one in enumerate(wanted, first)
        )
        for first in (0, 1)
    )


def _embeds(data: bytes, numbers: Sequence[float]) -> bool:
    """Pickles, checkpoints and most other formats keep a float's own bytes."""
    distinct = [number for number in dict.fromkeys(numbers) if abs(number) < 1e38]
    chosen = distinct[:: len(distinct) // 16 + 1]
    packed = [[struct.pack(form, number) for number in chosen] for form in ("<d", "<f", ">d")]
    # Old pickles keep bytes as text.
    packed += [[one.decode("latin-1").encode() for one in form] for form in packed]
    return bool(chosen) and any(all(one in data for one in form) for form in packed)


def _look_alike(expected: Content, found: Content) -> bool:
    """A photograph is the same point by point. A plot, at any size, has the same colours."""
    sides = [
        [tuple(int(item or 0).to_bytes(4, signed=True)[1:]) for item in one.items]
        for one in (expected, found)
    ]
    apart = [abs(a - b) for pair in zip(*sides, strict=False) for a, b in zip(*pair, strict=True)]
    if sum(apart) < 4 * len(apart) and expected.shape == found.shape:
        return True
    wanted, given = (Counter(tuple(c // 64 for c in pixel) for pixel in side) for side in sides)
    if not is_plot(expected):
        return False
    del wanted[_WHITE], given[_WHITE]
    shared = sum(
        min(n / wanted.total(), given[c] / given.total()) for c, n in wanted.items() if given[c]
    )
    return shared > 0.7 and 3 * given.total() > wanted.total()
