"""Whether a file has the numbers of another, where the words around them are anyone's choice."""

from collections import Counter
from collections.abc import Sequence

from mlagentbench.grading.observe.samples import Content, Value
from mlagentbench.grading.results import tokens
from mlagentbench.grading.results.contents import holds, telling_rows
from mlagentbench.grading.results.tokens import Token

Row = Sequence[Token]

_FEWEST_ROWS = 4
_SHORT = 12
"""A report with at most this many numbers may give them in any order."""


def same_numbers(expected: Content, found: Content, *, printed: bool) -> bool:
    """`printed` is true of a program's own report, which may be cut down to its conclusion."""
    if not expected.kind == found.kind == "text" or expected.size > len(expected.text.encode()):
        return False
    rows, given = telling_rows(expected), telling_rows(found)
    if table := _table(rows):
        return _same_table(table, given, found)
    flat, own = ([token for row in side for token in row] for side in (rows, given))
    wanted = tokens.fractions(flat) or tokens.numbers(flat)
    if not wanted or (len(flat) > 10 * len(wanted) and not tokens.fractions(flat)):
        return False
    if not tokens.fractions(flat):
        return len(tokens.numbers(own)) <= 2 * len(wanted) + 3 and holds(found, _value(wanted))
    kept = tokens.fractions(own)
    if printed and tokens.in_order(wanted[-1:], kept) and tokens.in_order(kept, wanted):
        return True
    check = tokens.in_any_order if len(wanted) <= _SHORT else tokens.in_order
    return check(wanted, own)


def _table(rows: Sequence[Row]) -> list[Row]:
    """The rows that have as many numbers as most do, if nearly all do."""
    [(width, count)] = Counter(len(tokens.numbers(row)) for row in rows).most_common(1) or [(0, 0)]
    if not width or count < max(_FEWEST_ROWS, len(rows) - 2):
        return []
    table = [row for row in rows if len(tokens.numbers(row)) == width]
    heading = len(table[0]) != len(table[1]) and len({len(row) for row in table[1:]}) == 1
    return table[heading:]


def _same_table(table: list[Row], given: Sequence[Row], found: Content) -> bool:
    numbers = [tokens.numbers(row) for row in table]
    keys: list[Row] = [[token for token in row if isinstance(token, str)] for row in table]
    named = len(set(map(tuple, keys))) == len(table)
    firsts = [row[0] for row in numbers]
    if (
        not named
        and numbers[0][1:]
        and len(set(firsts)) == len(table)
        and not tokens.fractions(firsts)
    ):
        keys, numbers = [[first] for first in firsts], [row[1:] for row in numbers]
    elif not named:
        keys = []
    flat = [token for row in given for token in row]
    if len(_table(given)) > max(len(table) + 2, len(numbers[0]) + 2):
        return False
    if keys and _by_keys(keys, numbers, flat):
        return True
    # A file that has the rows' names must have them on the right rows.
    if named and {token for key in keys for token in key} <= set(flat):
        return all(
            any(tokens.in_any_order([*key, *row], line) for line in given if key[0] in line)
            for key, row in zip(keys, numbers, strict=True)
            if key
        )
    return all(holds(found, _value(column)) for column in zip(*numbers, strict=True))


def _by_keys(keys: Sequence[Row], rows: Sequence[Row], flat: Sequence[Token]) -> bool:
    """Each row's numbers are the next ones after its key, in any order of the rows."""
    places: dict[Token, list[int]] = {}
    for at, token in enumerate(flat):
        places.setdefault(token, []).append(at)
    return all(
        key
        and any(
            tokens.side_by_side(
                row, tokens.numbers(flat[at + 1 : at + 4 * len(row) + 3])[: len(row)]
            )
            for at in places.get(key[-1], ())
        )
        for key, row in zip(keys, rows, strict=True)
    )


def _value(numbers: Sequence[Token]) -> Value:
    """As text, so that each keeps the precision that it was written with."""
    return Value(items=tuple(map(tokens.spell, numbers)), count=len(numbers))
