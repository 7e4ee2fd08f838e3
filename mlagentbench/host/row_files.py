"""Reads rows from Parquet, JSON Lines, JSON or CSV, however they were saved."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlagentbench.host.text_files import read_text, unfenced
from mlagentbench.host.yaml_files import MAX_DEPTH
from mlagentbench.records.base import nests_deeper
from mlagentbench.records.errors import InputError

MAX_BYTES = 256 * 2**20
MAX_ROWS = 200_000
_LINES_ABOVE_A_HEADER = 20
_LAST_COMMAS = re.compile(r'("(?:[^"\\]|\\.)*+"?)|,(?=\s*+[]}])')
_BETWEEN_VALUES = re.compile(r"(?:[\s,\ufeff\x1a\x1e]+|(?:#|//)[^\n]*)*")


@dataclass(frozen=True)
class Row:
    where: str
    """The file and the place in it, for errors."""
    cells: dict[str, Any]
    """Keyed in lower case, with underscores between words."""


def read_rows(path: Path, column: str) -> list[Row]:
    """The kind of file is told by its contents. `column` marks a header among other lines."""
    try:
        with path.open("rb") as file:
            start = file.read(4)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if start.startswith((b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf")):
        raise InputError(f"{path} is an archive or a workbook; unpack it, or save it as CSV")
    if start == b"PAR1":
        found = _parquet(path)
    else:
        text = unfenced(read_text(path, MAX_BYTES))
        first = _BETWEEN_VALUES.match(text).end()  # type: ignore[union-attr]
        is_json = text[first : first + 1] in ("{", "[") or "json" in path.suffix.lower()
        found = _json(path, text, column) if is_json else _csv(path, text, column)
    rows: list[Row] = []
    for where, cells in found:
        if len(rows) == MAX_ROWS:
            raise InputError(f"{path}: more than the limit of {MAX_ROWS:,} rows; split it")
        if not isinstance(cells, dict):
            raise InputError(f"{where}: a row should be an object with named fields")
        check_depth(cells, where)
        rows.append(Row(where, _unique(where, _plain)(list(cells.items()))))
    if not rows:
        raise InputError(f"{path} has no rows")
    return rows


def check_depth(value: Any, where: str) -> None:
    if nests_deeper(value, MAX_DEPTH - 4):
        raise _too_deep(where)


def _too_deep(where: str) -> InputError:
    return InputError(f"{where}: nested deeper than the limit of {MAX_DEPTH - 4} levels")


def _plain(name: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _unique(
    where: str, name: Callable[[str], str] = str
) -> Callable[[list[tuple[str, Any]]], dict[str, Any]]:
    def build(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if value not in [found.setdefault(name(key), value)]:
                raise InputError(f"{where}: '{key}' is given twice, differently; remove one")
        return found

    return build


def _parquet(path: Path) -> Iterator[tuple[str, Any]]:
    import pyarrow
    import pyarrow.parquet

    size = number = 0
    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            for batch in file.iter_batches(256):
                if (size := size + batch.nbytes) > MAX_BYTES:
                    raise InputError(f"{path}: expands past the limit of {MAX_BYTES >> 20} MB")
                for cells in batch.to_pylist(maps_as_pydicts="lossy"):
                    number += 1
                    yield f"{path}, row {number}", cells
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path}: not a whole Parquet file ({error}); copy it again") from None


def _json(path: Path, text: str, column: str) -> Iterator[tuple[str, Any]]:
    """One value after another, so that JSON Lines and indented JSON read alike."""
    position = end = 0
    line, fixed = 1, False
    while (start := _BETWEEN_VALUES.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line, position = line + text.count("\n", position, start), start
        where = f"{path}, line {line}"
        decoder = json.JSONDecoder(object_pairs_hook=_unique(where), strict=False)
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            if not fixed:
                text, fixed = _LAST_COMMAS.sub(lambda found: found[1] or " ", text), True
                continue
            problem = f"not valid JSON: {error.msg.lower()}, at column {error.colno}"
            raise InputError(f"{path}, line {error.lineno}: {problem}") from None
        except RecursionError:
            raise _too_deep(where) from None
        except InputError:
            raise
        except ValueError:
            raise InputError(f"{where}: a number has too many digits") from None
        rows = _unwrapped(value, column)
        if rows is None:
            yield where, value
        else:
            yield from ((f"{path}, row {number}", row) for number, row in enumerate(rows, 1))


def _unwrapped(value: Any, column: str) -> list[Any] | None:
    """The rows of a list, of {"data": [...]}, or of a column at a time, as pandas writes them."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else None
    marked = next((cell for key, cell in value.items() if _plain(key) == column), None)
    if isinstance(marked, dict) and all(isinstance(cell, dict) for cell in value.values()):
        return [{key: cell.get(index) for key, cell in value.items()} for index in marked]
    if (
        marked is None
        and isinstance(value.get("columns"), list)
        and isinstance(value.get("data"), list)
    ):
        names = list(map(str, value["columns"]))
        return [
            dict(zip(names, r, strict=False)) if isinstance(r, list) else r for r in value["data"]
        ]
    lists = [cell for cell in value.values() if isinstance(cell, list)]
    return lists[0] if marked is None and len(lists) == 1 else None


def _csv(path: Path, text: str, column: str) -> Iterator[tuple[str, Any]]:
    csv.field_size_limit(MAX_BYTES)
    skipped, delimiter = _header(path, text, column)
    stream = io.StringIO(text, newline="")
    for _ in range(skipped):
        stream.readline()
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
    where = f"{path}, line {skipped + 1}"
    try:
        names = [name.strip() for name in next(reader)]
        while True:
            where = f"{path}, line {skipped + reader.line_num + 1}"
            if (cells := next(reader, None)) is None:
                return
            if not "".join(cells).strip() or [cell.strip() for cell in cells] == names:
                continue
            if "".join(cells[len(names) :]).strip():
                problem = f"{len(cells)} cells under {len(names)} columns"
                raise InputError(f"{where}: {problem}; put text with '{delimiter}' in it in quotes")
            named = [pair for pair in zip(names, cells, strict=False) if pair[0]]
            yield where, _unique(where)(named)
    except csv.Error as error:
        raise InputError(f"{where}: not valid CSV: {error}. Is a quote missing?") from None


def _header(path: Path, text: str, column: str) -> tuple[int, str]:
    """How many lines stand above the header, and its delimiter."""
    lines = text[: 2**20].split("\n", _LINES_ABOVE_A_HEADER)[:_LINES_ABOVE_A_HEADER]
    for number, line in enumerate(lines):
        for delimiter in ",;\t|":
            if len(names := line.split(delimiter)) > 1 and column in map(_plain, names):
                return number, delimiter
    raise InputError(f"{path} is not Parquet, JSON, or CSV with a column named '{column}'")
