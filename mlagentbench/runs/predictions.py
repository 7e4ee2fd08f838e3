"""Reads answers that were made elsewhere, in ML-LLM-Bench's format."""

import ast
import contextlib
import io
import json
import re
import tokenize
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlagentbench.agent.loader import Agent
from mlagentbench.agent.manifest import Manifest
from mlagentbench.host.row_files import Row, read_rows
from mlagentbench.records.base import Record, digest
from mlagentbench.records.errors import InputError
from mlagentbench.records.task import Task
from mlagentbench.tasks.ml_bench.rows import whole_number
from mlagentbench.tasks.suite import Suite


class Mismatches(Record):
    """Where the file and the tasks don't fit. A missing answer fails, and a spare one isn't scored."""

    unknown: list[str]
    """Rows that name no task of the suite."""
    repeated: list[str]
    """Rows for a task that an earlier row has answered."""
    unselected: list[str]
    missing: list[str]
    short: dict[str, int]
    long: dict[str, int]
    """These two give a task's number of answers."""


@dataclass(frozen=True)
class Predictions:
    answers: dict[tuple[str, int], str]
    """By task and attempt."""
    mismatches: Mismatches

    def agent(self, name: str) -> Agent:
        own = digest(sorted(self.answers.items()))
        manifest = Manifest(one_shot=True, metered=False)
        return Agent(name, manifest, own, {}, None, recorded=self.answers)


def read_predictions(file: Path, suite: Suite, tasks: Sequence[Task], repeats: int) -> Predictions:
    named = defaultdict(list)
    for task in suite.tasks.values():
        number = task.metadata.get("id") if task.published else task.id
        for key in {(task.metadata.get("github_id"), number), (None, number), (None, task.id)}:
            named[key[0], whole_number(key[1])].append(task)
    numbered = any(github_id is not None for github_id, _ in named)
    found: dict[str, list[str]] = {}
    unknown, repeated = list[str](), list[str]()
    for row in read_rows(file, "output"):
        github_id, number = (whole_number(row.cells.get(name)) for name in ("github_id", "id"))
        outputs = _outputs(row)
        same = named.get((github_id if numbered else None, number), [])
        if len({task.repo.name for task in same}) > 1:
            raise InputError(
                f"{row.where}: more than one task has the id {number}; give 'github_id'"
            )
        if free := [task for task in same if task.id not in found]:
            found[free[0].id] = outputs
        else:
            name = (
                f"{row.where} ({f'github_id {github_id}, ' * (github_id is not None)}id {number})"
            )
            (repeated if same else unknown).append(name)
    chosen = {task.id: found[task.id] for task in tasks if task.id in found}
    if not chosen:
        raise InputError(f"{file} answers none of these tasks of {suite.name}; check --tasks")
    mismatches = Mismatches(
        unknown=unknown,
        repeated=repeated,
        unselected=[key for key in found if key not in chosen],
        missing=[task.id for task in tasks if task.id not in found],
        short={key: len(given) for key, given in chosen.items() if len(given) < repeats},
        long={key: len(given) for key, given in chosen.items() if len(given) > repeats},
    )
    answers = {
        (key, attempt): text
        for key, given in chosen.items()
        for attempt, text in enumerate(given[:repeats], 1)
    }
    return Predictions(answers, mismatches)


def _outputs(row: Row) -> list[str]:
    for name in ("id", "output"):
        if name not in row.cells:
            raise InputError(
                f"{row.where}: it has no '{name}'. A row has github_id, id and output."
            )
    given = row.cells["output"]
    given = _listed(given) if isinstance(given, str) else [] if given is None else given
    if not (isinstance(given, list) and all(isinstance(one, str | None) for one in given)):
        raise InputError(
            f"{row.where}: output: should be a list of answers, as text; is it cut short?"
        )
    return [(one or "").encode(errors="replace").decode() for one in given]


def _listed(text: str) -> Any:
    """One answer, or a list that a CSV cell has made into text, as JSON, Python or NumPy write it."""
    if not re.match(r"""\s*\[\s*(['"\]]|null|None)""", text):
        return [text]
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(text)
    with contextlib.suppress(ValueError, SyntaxError, tokenize.TokenError):
        tokens = tokenize.generate_tokens(io.StringIO(text.strip()).readline)
        words = [token.string for token in tokens if token.string.strip() not in ("", ",")]
        if words[-1] == "]":
            return [ast.literal_eval(word) for word in words[1:-1]]
    return None
