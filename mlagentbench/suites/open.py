"""Opens any suite by its name or its path."""

import os
from collections.abc import Sequence
from pathlib import Path

from mlagentbench.host.row_files import read_rows
from mlagentbench.records.errors import InputError, suggestion
from mlagentbench.records.task import Task
from mlagentbench.suites.ml_bench_lint import linted
from mlagentbench.tasks.ml_bench import catalogue, hub, rows
from mlagentbench.tasks.suite import SIDES, Suite, load_suite

_DATA_SETS = (".csv", ".jsonl", ".parquet")


def open_suite(source: str | os.PathLike[str]) -> Suite:
    """A built-in suite, a split or file of ML-Bench, or a path; or a side, as `lite:unseen`."""
    if Path(source).suffix.lower() in _DATA_SETS and (file := Path(source).expanduser()).is_file():
        return Suite(os.fspath(source), {task.id: task for task in import_rows([file])})
    if not isinstance(source, str):
        return load_suite(source)
    whole, _, side = source.rpartition(":")
    if side in SIDES and not os.path.exists(source):
        return open_suite(whole).side(side)
    if whole and not (is_split(source) or os.path.exists(source)):
        raise InputError(f"'{source}': a suite has no side '{side}'. {suggestion(side, SIDES)}")
    if is_split(source):
        revision, files = hub.download(source)
        return Suite(source, {task.id: task for task in import_rows(files)}, revision)
    return load_suite(source)


def is_split(name: str) -> bool:
    return name.partition(":")[0] == catalogue.NAME and not os.path.exists(name)


def import_rows(files: Sequence[Path]) -> list[Task]:
    found = [row for file in files for row in read_rows(file, rows.MARKER)]
    return [linted(task) for task in rows.tasks_of(found)]
