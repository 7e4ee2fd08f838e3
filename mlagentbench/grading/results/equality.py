"""Whether two runs were given the same value, in whatever form each had it."""

import math
from collections import Counter
from collections.abc import Collection, Sequence

from mlagentbench.grading import values
from mlagentbench.grading.observe.samples import Scalar, Value
from mlagentbench.grading.results.contents import spell_shape, squeezed

_NOTHING: tuple[object, ...] = (None, "", [])
_NOISE = 0.2
"""Of the size of the data, for a value that may have `noise`."""


def equal(one: Value, other: Value, leeway: Collection[str] = ()) -> bool:
    if one.folder or other.folder:
        return one.items == other.items or one.path == other.path or one.words == other.words
    if one.digest and other.digest and (one.digest == other.digest or not one.items):
        return one.digest == other.digest
    if not (one.is_data or other.is_data):
        empty = one.plain in _NOTHING and other.plain in _NOTHING
        return empty or one.items == other.items or values.matches(one.plain, other.plain)
    if not same_size(one, other):
        tables = one.shape and other.shape and one.shape[0] == other.shape[0]
        return bool("padding" in leeway and tables and _close([_total(one)], [_total(other)]))
    if "contents" in leeway:
        return True
    if set(leeway) - {"padding"}:
        return _equal_but_for(leeway, one.items, other.items)
    if one.words and other.words and (one.words == other.words or one.cut or other.cut):
        return one.words == other.words
    same_sums = _close(one.sums, other.sums) or not (one.sums and other.sums)
    return same_sums and (one.items == other.items or _close(_words(one), _words(other)))


def same_size(one: Value, other: Value) -> bool:
    if one.shape and other.shape:
        return squeezed(one.shape) == squeezed(other.shape)
    return one.rows == other.rows or None in (one.rows, other.rows)


def spell(value: Value) -> str:
    if value.path:
        size = f" ({value.digest.partition(':')[0]} bytes)" if value.digest else ""
        return f"{value.path.rpartition('/')[2]}{size}"
    if not value.is_data:
        return values.show(value.plain)
    if value.shape:
        return spell_shape(value.shape)
    start = values.show(" ".join(" ".join(map(str, value.items[:12])).split())[:40])
    return f"{value.rows} items, starting '{start}'" if value.rows is not None else f"'{start}...'"


def _total(array: Value) -> Scalar:
    return (
        array.sums[0]
        if array.sums
        else sum(abs(x) for x in array.items if isinstance(x, int | float))
    )


def _words(value: Value) -> list[Scalar]:
    found: list[Scalar] = []
    for item in value.items:
        words = item.replace(",", " , ").split() if isinstance(item, str) else None
        found += [item] if words is None else map(_as_number, words)
    return found


def _as_number(word: str) -> Scalar:
    number = values.as_number(word)
    return word if number is None else float(number)


def _close(ones: Sequence[Scalar], others: Sequence[Scalar]) -> bool:
    return len(ones) == len(others) and all(map(_same_item, ones, others))


def _same_item(one: Scalar, other: Scalar) -> bool:
    if isinstance(one, int | float) and isinstance(other, int | float):
        # Loose enough for 32-bit floats.
        return math.isclose(one, other, rel_tol=1e-5, abs_tol=1e-7)
    return one == other


def _equal_but_for(leeway: Collection[str], *sides: Sequence[Scalar]) -> bool:
    if "noise" in leeway:
        ones, others = ([item for item in side if isinstance(item, int | float)] for side in sides)
        return len(ones) == len(others) and math.dist(ones, others) <= _NOISE * math.hypot(*ones)
    forms = []
    for side in sides:
        items = list(side)
        if "renaming" in leeway:
            # Each id gives way to its place among the ids, or to its count if order is free too.
            ids = Counter(item for item in items if not isinstance(item, float))
            names = ids if "reordering" in leeway else {id_: at for at, id_ in enumerate(ids)}
            items = [item if isinstance(item, float) else names[item] for item in items]
        forms.append(sorted(items, key=str) if "reordering" in leeway else items)
    return _close(*forms)
