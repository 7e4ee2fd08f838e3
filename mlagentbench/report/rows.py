"""A flat record for each episode, for pandas and for CSV."""

import csv
import json
import os
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TextIO

from mlagentbench.host.text import escape_controls
from mlagentbench.records.chat import Tokens
from mlagentbench.records.result import Result, Seconds
from mlagentbench.report.metrics import PROTOCOLS
from mlagentbench.report.repricing import Prices, as_texts, repriced
from mlagentbench.report.summary import titles
from mlagentbench.runs.reader import StoredRun, load_runs

Row = dict[str, Any]

_AS_STORED = (
    *("agent", "model", "task", "attempt", "repo", "type", "status", "success", "label"),
    *("strength", "ended_by", "cost_usd", "steps", "reason", "error", "checks_source"),
    *("grader_version", "evidence", "crash", "answer", "chosen_repo"),
)
_LISTS = ("tags", "flags", "privileges", "unbound", "patches", "unenforced")
_SETTINGS = ("max_steps", "max_cost", "preset", "network", "image", "sandbox", "gpus")
_NODE = ("node", "node_image")
COLUMNS = (
    *("run", "title", "run_complete", *_AS_STORED, *PROTOCOLS, *_LISTS),
    *("parameters_hit", "parameters_asked"),
    *(f"tokens_{name}" for name in Tokens.model_fields),
    *(f"seconds_{name}" for name in (*Seconds.model_fields, "total")),
    *("configuration", "score", "cause", "partly_checked"),
    *("unconfirmed_cost_usd", "cut_prompts"),
    *("seed", "served_by", "suite", *_SETTINGS),
    *_NODE,
    "stand_ins",
)
# A spreadsheet takes a cell that starts so for a formula, and may split a line at ; or a tab.
_FORMULA = re.compile(r"(^|[;\t\n])(?=[ \t\n\"]*[=+@\uff1d\uff0b\uff0d\uff20-])")


def load_results(*runs: str | os.PathLike[str], reprice: Prices = ()) -> list[Row]:
    """A record for each stored episode of these runs or studies, with no nested value.

    `pandas.DataFrame(load_results("runs/study"))` makes a table of them.
    `reprice` is a price such as (2.5, 10), or a mapping of models to prices.
    """
    stored = repriced(load_runs(runs), as_texts(reprice))
    for run in (run for run in stored if not run.complete):
        graded = f"{len(run.graded)} of {run.run.planned} episodes are graded"
        warnings.warn(f"{run.path} is incomplete: {graded}", stacklevel=2)
    return rows_of(stored)


def rows_of(runs: Sequence[StoredRun]) -> list[Row]:
    rows: list[Row] = []
    for stored, title in zip(runs, titles(runs), strict=True):
        run = (str(stored.path), title, stored.complete)
        for result in stored.results:
            settings = stored.run.under(result.configuration).settings
            origin = (stored.run.seed_of(result), ", ".join(result.served_by), stored.run.suite)
            axes = (*origin, *(getattr(settings, name) for name in _SETTINGS))
            row = _row(run, result, axes, result.task in stored.run.stand_ins)
            own = {"agent_options": settings.agent_options, "model_args": settings.model_args}
            rows.append(row | dict(_flat(own | {"notes": result.notes})))
    blank = dict.fromkeys(_columns(rows))
    return [blank | row for row in rows]


def write_csv(rows: Sequence[Row], stream: TextIO) -> None:
    writer, columns = csv.writer(stream), _columns(rows)
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row[column]) for column in columns] for row in rows)


def _columns(rows: Sequence[Row]) -> list[str]:
    return [*COLUMNS, *sorted(set().union(*rows).difference(COLUMNS))]


def _flat(values: Mapping[str, Any], above: str = "") -> Iterator[tuple[str, Any]]:
    """Under dotted names, as a study's grid has them. A list becomes JSON."""
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{above}{name}.")
        else:
            yield above + name, json.dumps(value) if isinstance(value, list) else value


def _row(
    run: tuple[str, str, bool], result: Result, axes: tuple[object, ...], stand_ins: bool
) -> Row:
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
        *axes,
        *(getattr(result, name) for name in _NODE),
        stand_ins,
    )
    return dict(zip(COLUMNS, values, strict=True))


def _cell(value: object) -> object:
    return _FORMULA.sub(r"\1'", escape_controls(value)) if isinstance(value, str) else value
