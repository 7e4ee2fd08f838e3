"""Makes a task of each row, in either edition's columns."""

import ast
import itertools
import json
import posixpath
import re
import warnings
from collections.abc import Iterable
from typing import Any

from mlagentbench.host.row_files import Row, check_depth
from mlagentbench.records.base import validate
from mlagentbench.records.errors import InputError, suggestion
from mlagentbench.records.task import Task
from mlagentbench.tasks.ml_bench import placeholders
from mlagentbench.tasks.ml_bench.catalogue import catalogue

MARKER = "instruction"
_SPELLINGS = {"oracle_segmet": "oracle", "oracle_segment": "oracle"}
_TEXTS = ("instruction", "output", "prefix_code", "oracle", "path", "github", "commit", "type")
_NUMBERS = ("github_id", "repo_id", "id")
_BLANKS = ("", "null", "none", "nan", "n/a", "na", "#n/a", "\\n")
_LONGEST_LITERAL = 100_000
HERE_DOCUMENT = re.compile(r"""(?ms)^[\w./][^\n"'(]*<<-? *["']?([A-Za-z_]\w*)\b.*?^\s*\1$""")
_FENCED = re.compile(r"(?ms)^```[^\n]*\n(.*?)(?:^```|\Z)")


def with_unique_ids(given: Iterable[Task]) -> list[Task]:
    tasks: dict[str, Task] = {}
    for first in given:
        task, repeat = first, 1
        while task.id.casefold() in tasks:
            repeat += 1
            task = first.model_copy(update={"id": f"{first.id}-{repeat}"})
        tasks[task.id.casefold()] = task
    return list(tasks.values())


def language(code: str) -> str:
    """By what the code does, since `python3 main.py` and `x=1` may parse as either."""
    code = fenced[1] if (fenced := _FENCED.search(code)) else code
    if HERE_DOCUMENT.search(code):
        return "bash"
    if re.search(r"(?m)^\s*(\$ )?(\w+=\S+ +)*(python[\d.]*|bash|sh|torchrun|cd) +[^=(\s]", code):
        return "bash"
    python = r"(?m)^\s*(import \w|from [\w.]+ import |def \w|[\w.]+\((?!\) *\{)|[\w., ]+ = )"
    return "python" if re.search(python, code) else "bash"


def task_of(row: Row) -> Task:
    cells = {_SPELLINGS.get(name, name): value for name, value in row.cells.items()}
    for name in ("id", "instruction", "arguments", "output"):
        if name not in cells:
            others = cells.keys() - {*_TEXTS, *_NUMBERS}
            hint = suggestion(name, others)
            raise InputError(f"{row.where}: it has no '{name}'. {hint * hint.startswith('Did')}")
    text = {name: _text(cells.pop(name, None), f"{row.where}: {name}") for name in _TEXTS}
    numbers = {name: whole_number(cells.pop(name, None)) for name in _NUMBERS}
    for name, value in (("id", numbers["id"]), ("output", text["output"] or None)):
        if value is None:
            raise InputError(f"{row.where}: {name}: it is blank; fill it in, or remove the row")
    arguments = _arguments(cells.pop("arguments", None), f"{row.where}: arguments")
    entry = catalogue().find(text["github"], numbers["github_id"])
    if not (entry or (text["github"] and text["commit"])):
        named = text["github"] or f"github_id {numbers['github_id']}"
        raise InputError(
            f"{row.where}: {named} is not one of ML-Bench's repositories. For another, give its "
            "address in 'github' and a full hash in 'commit'."
        )
    url = entry.git if entry else text["github"].strip()
    name = url.rstrip("/").rpartition("/")[2].removesuffix(".git")
    kind = language(text["output"])
    metadata = {**numbers, **json.loads(json.dumps(cells, default=str), parse_constant=str)}
    metadata = {key: value for key, value in metadata.items() if not _is_blank(value)}
    metadata["github_id"] = numbers["github_id"] or (entry and entry.github_id)
    if text["type"]:
        metadata["type"] = _type(text["type"])
    fields = {
        "id": f"{name}-{numbers['id']}",
        "repo": {
            "name": name,
            "git": url,
            "commit": text["commit"].strip() or (entry and entry.commit),
        },
        "path": posixpath.normpath(text["path"].strip().replace("\\", "/").lstrip("/")),
        "type": kind,
        "arguments": arguments,
        "reference": text["output"],
        "setup": entry.setup(f"/workspace/{name}") if entry else "",
        "limits": {"gpus": int(bool(entry and entry.gpu == "required"))},
        "metadata": metadata,
        **{key: text[key] for key in ("instruction", "prefix_code", "oracle")},
    }
    task = validate(Task, fields, row.where)
    return task.model_copy(update={"inputs": placeholders.assumed_by(task)})


def _is_blank(value: Any) -> bool:
    return value is None or (
        isinstance(value, str | float) and str(value).strip().lower() in _BLANKS
    )


def _text(value: Any, where: str) -> str:
    if isinstance(value, dict | list):
        raise InputError(f"{where}: should be text, not a list or an object")
    text = "" if _is_blank(value) else str(value).encode(errors="replace").decode()
    return re.sub(r"\r\n?", "\n", text)


def whole_number(value: Any) -> int | str | None:
    """A spreadsheet or pandas may have made 5 into "5.0", and 1234 into "1,234"."""
    text = str(value).strip()
    number = re.fullmatch(r"'?\+?(\d{1,18}|\d{1,3}(?:[,' \xa0\u202f]\d{3})+)(?:[.,]0{1,2})?", text)
    return None if _is_blank(value) else int(re.sub(r"\D", "", number[1])) if number else text


def _type(text: str) -> str:
    """Anything but "Bash Script" and "Python Code" stays as it is, for lint to flag."""
    return next((kind for kind in ("bash", "python") if kind in text.lower()), text)


def _arguments(value: Any, where: str) -> dict[str, Any]:
    """An object, or one written out as JSON or as a Python literal, even twice over."""
    for _ in range(2):
        if isinstance(value, str) and not _is_blank(value):
            value = _literal(value.strip(), where)
    if _is_blank(value) or value == []:
        return {}
    if not isinstance(value, dict):
        raise InputError(f'{where}: should be names with their values, such as {{"lr": 0.1}}')
    check_depth(value, where)
    # Parquet gives every row the keys of all rows, with None for the rest, and pandas with NaN.
    given = {str(key): item for key, item in value.items() if item is not None and item == item}
    return dict(json.loads(json.dumps(given, default=str, skipkeys=True), parse_constant=str))


def _literal(text: str, where: str) -> Any:
    if len(text) > _LONGEST_LITERAL:
        raise InputError(f"{where}: longer than the limit of {_LONGEST_LITERAL:,} characters")
    spaced = text.replace("\xa0", " ")
    for parse, form in itertools.product((json.loads, ast.literal_eval), (text, spaced)):
        try:
            with warnings.catch_warnings(action="ignore"):
                return parse(form)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    raise InputError(f"{where}: neither JSON nor a Python literal: {text[:60]!r}")
