"""Opens any suite by its name or its path."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mlagentbench.host.row_files import read_rows
from mlagentbench.records.errors import InputError, suggestion
from mlagentbench.records.task import Task
from mlagentbench.suites.ml_bench_lint import linted
from mlagentbench.tasks.ml_bench import catalogue, hub, rows
from mlagentbench.tasks.ml_bench.corrections import CHANGED, UNPROVED, VERIFIED, Corrections
from mlagentbench.tasks.suite import SIDES, Suite, load_suite

_DATA_SETS = (".csv", ".jsonl", ".parquet")
_SUFFIXES = (*SIDES, VERIFIED)
_SURPRISES = {
    CHANGED: "differ from those that were corrected",
    UNPROVED: "are left out until `tasks prove` has proved their corrections",
}
_NAMED = 20
_log = logging.getLogger(__name__)


def open_suite(source: str | os.PathLike[str]) -> Suite:
    """A built-in suite, a split or file of ML-Bench, or a path; or a part, as `lite:unseen`."""
    if Path(source).suffix.lower() in _DATA_SETS and (file := Path(source).expanduser()).is_file():
        return Suite(os.fspath(source), {task.id: task for task in import_rows([file])})
    if not isinstance(source, str):
        return load_suite(source)
    whole, _, suffix = source.rpartition(":")
    if suffix == VERIFIED and not os.path.exists(source):
        return _verified(open_suite(f"{whole}:full" if whole == catalogue.NAME else whole))
    if suffix in SIDES and not os.path.exists(source):
        return open_suite(whole).side(suffix)
    if whole and not (is_split(source) or os.path.exists(source)):
        hint = suggestion(suffix, _SUFFIXES)
        raise InputError(f"'{source}': a suite has no side '{suffix}'. {hint}")
    if is_split(source):
        revision, files = hub.download(source)
        return Suite(source, {task.id: task for task in import_rows(files)}, revision)
    return load_suite(source)


def is_split(name: str) -> bool:
    return name.partition(":")[0] == catalogue.NAME and not os.path.exists(name)


def import_rows(files: Sequence[Path]) -> list[Task]:
    """Nobody can mend a row of a Parquet file in an editor, so one that can't be read is left out."""
    found = [row for file in files for row in read_rows(file, rows.MARKER)]
    tasks, problems, corrections = list[Task](), list[str](), Corrections()
    for row in found:
        try:
            tasks.append(corrections.with_status(linted(rows.task_of(row))))
        except InputError as error:
            problems.append(str(error))
    if problems and not (tasks and all(file.suffix.lower() == ".parquet" for file in files)):
        raise InputError(problems[0])
    _warn(f"{len(problems)} of {len(found)} rows can't be read, and are left out", problems)
    return rows.with_unique_ids(tasks)


def _verified(suite: Suite) -> Suite:
    corrections = Corrections()
    if all(map(corrections.is_corrected, suite.tasks.values())):
        return suite
    published = [corrections.with_status(t) for t in suite.tasks.values() if t.published]
    if not published:
        raise InputError(f"only ML-Bench has a verified edition, and {suite.name} has no row of it")
    for reason, heading in _SURPRISES.items():
        ids = [task.id for task in published if task.metadata["status_reason"] == reason]
        _warn(f"{len(ids)} of the rows {heading}", ids)
    tasks = {
        task.id: row.laid_over(task)
        for task in published
        if task.metadata["status"] == VERIFIED and (row := corrections.of(task))
    }
    if not tasks:
        raise InputError(
            f"no row of {suite.name} is verified; `tasks list` gives each one's reason"
        )
    why = {t.id: "It is {status}: {status_reason}.".format_map(t.metadata) for t in published}
    left_out = {key: reason for key, reason in why.items() if key not in tasks}
    return replace(suite, name=f"{suite.name}:{VERIFIED}", tasks=tasks, left_out=left_out)


def _warn(heading: str, items: Sequence[str]) -> None:
    if items:
        more = [f"and {len(items) - _NAMED} more"] * (len(items) > _NAMED)
        _log.warning("%s:\n  %s", heading, "\n  ".join([*items[:_NAMED], *more]))
