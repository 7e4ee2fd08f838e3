"""A flat record for each episode, for pandas and for CSV."""

import csv
import os
import re
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from mlagentbench.host.text import escape_controls
from mlagentbench.records.chat import Tokens
from mlagentbench.records.result import Result, Seconds
from mlagentbench.report.metrics import PROTOCOLS
from mlagentbench.report.summary import titles
from mlagentbench.runs.reader import StoredRun, load_runs

Row = dict[str, Any]

_AS_STORED = (
    *("agent", "model", "task", "attempt", "repo", "type", "status", "success", "label"),
    *("strength", "ended_by", "cost_usd", "steps", "reason", "error", "checks_source"),
    *("grader_version", "evidence", "crash", "answer", "chosen_repo"),
)
_LISTS = ("tags", "flags", "privileges", "unbound", "patches", "unenforced")
COLUMNS = (
    *("run", "title", "run_complete", *_AS_STORED, *PROTOCOLS, *_LISTS),
    *("parameters_hit", "parameters_asked"),
    *(f"tokens_{name}" for name in Tokens.model_fields),
    *(f"seconds_{name}" for name in (*Seconds.model_fields, "total")),
    *("configuration", "score", "cause", "partly_checked"),
    *("unconfirmed_cost_usd", "cut_prompts"),
)
# A spreadsheet takes a cell that starts so for a formula, and may split a line at ; or a tab.
_FORMULA = re.compile(r"(^|[;\t\n])(?=[ \t\n\"]*[=+@\uff1d\uff0b\uff0d\uff20-])")


def load_results(*runs: str | os.PathLike[str]) -> list[Row]:
    """A record for each stored episode of these runs or studies, with no nested value.

    `pandas.DataFrame(load_results("runs/study"))` makes a table of them.
    """
    stored = load_runs(runs)
    for run in (run for run in stored if not run.complete):
        graded = f"{len(run.graded)} of {run.run.planned} episodes are graded"
        warnings.warn(f"{run.path} is incomplete: {graded}", stacklevel=2)
    return rows_of(stored)


def rows_of(runs: Sequence[StoredRun]) -> list[Row]:
    rows: list[Row] = []
    for stored, title in zip(runs, titles(runs), strict=True):
        run = (str(stored.path), title, stored.complete)
        rows += [_row(run, result) for result in stored.results]
    return rows


def write_csv(rows: Iterable[Row], stream: TextIO) -> None:
    writer = csv.writer(stream)
    writer.writerow(COLUMNS)
    writer.writerows([_cell(row[column]) for column in COLUMNS] for row in rows)


def _row(run: tuple[str, str, bool], result: Result) -> Row:
    values = (
        *run,
        *(getattr(result, name) for name in _AS_STORED),
        *(getattr(result.protocols, name, None) for name in PROTOCOLS),
        *(", ".join(getattr(result, name) or ()) for name in _LISTS),
        *(getattr(result.parameters, name, None) for name in ("hit", "asked")),
        *vars(result.tokens).values(),
        *vars(result.seconds).values(),
        round(result.seconds.total, 3),
        *(result.configuration, result.score, result.cause, result.partly_checked),
        *(result.unconfirmed_cost_usd, result.cut_prompts),
    )
    return dict(zip(COLUMNS, values, strict=True))


def _cell(value: object) -> object:
    return _FORMULA.sub(r"\1'", escape_controls(value)) if isinstance(value, str) else value
