"""Reads stored runs. docs/formats.md describes their files."""

import json
import logging
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from mlagentbench.records.base import Record, validate
from mlagentbench.records.chat import Price
from mlagentbench.records.errors import InputError, suggestion
from mlagentbench.records.result import Result, Run
from mlagentbench.runs.ledger import Spending, read_spending

R = TypeVar("R", bound=Record)
_log = logging.getLogger(__name__)


class _Damaged(InputError):
    pass


@dataclass(frozen=True)
class StoredRun:
    path: Path
    run: Run
    results: list[Result]
    """In the order of the run's tasks, and then of their attempts."""
    spending: Spending
    price: Price | None = None
    """The one that its costs have been put at, in place of those that it stored."""

    @property
    def graded(self) -> list[Result]:
        return [result for result in self.results if result.status == "graded"]

    @property
    def complete(self) -> bool:
        """An episode that can't run on this hardware is not waited for."""
        settled = sum(result.status != "error" for result in self.results)
        return settled == self.run.planned and not self.run.regrading

    def digests(self, of: Callable[[Result], str | None]) -> dict[str, set[str | None]]:
        """For each graded task, the digests that its episodes had: `Run.task_of` or `request_of`."""
        found: dict[str, set[str | None]] = {}
        for result in self.graded:
            found.setdefault(result.task, set()).add(of(result))
        return found

    def text(self, result: Result, name: str) -> str | None:
        """One of the files beside an episode's result."""
        try:
            data = (episode_folder(self.path, result.task, result.attempt) / name).read_bytes()
        except FileNotFoundError:
            return None
        return data.decode(errors="replace")

    def trajectory(self, result: Result) -> dict[str, Any]:
        """It has no steps if the episode never started, or if its file is lost."""
        try:
            found = json.loads(self.text(result, "trajectory.json") or "")
        except ValueError:
            found = None
        return found if isinstance(found, dict) and "steps" in found else {"steps": []}


def episode_folder(run: Path, task: str, attempt: int) -> Path:
    return run / "episodes" / task / str(attempt)


def is_run(path: Path) -> bool:
    return (path / "run.json").is_file()


def runs_in(folder: Path) -> list[Path]:
    return sorted(file.parent for file in folder.glob("*/run.json"))


def load_runs(paths: Iterable[str | os.PathLike[str]]) -> list[StoredRun]:
    """Each path is a run, or a folder of them, such as a study's."""
    found: dict[Path, Path] = {}
    for path in (Path(path).expanduser() for path in paths):
        for folder in [path] if is_run(path) else runs_in(path) or [path]:
            found.setdefault(folder.resolve(), folder)
    return [load_run(folder) for folder in found.values()]


def load_run(path: Path) -> StoredRun:
    path = path.parent if path.name == "run.json" else path
    if not path.exists():
        beside = [one.name for one in path.parent.glob("[!.]*") if one.is_dir()]
        raise InputError(f"{path} doesn't exist. {suggestion(path.name, beside) if beside else ''}")
    if not is_run(path):
        inner = runs_in(path) or [file.parent for file in sorted(path.glob("*/*/run.json"))]
        hint = f"There are runs in it, such as {inner[0]}." if inner else "`run` makes one."
        raise InputError(f"{path} is not a run: it has no run.json. {hint}")
    run = read_record(Run, path / "run.json")
    results, spending = list(_results(path, run)), read_spending(path)
    _warn_of_strays(path, run)
    # In case the log was left behind when the run was copied.
    listed = round(sum(result.cost_usd or 0 for result in results), 9)
    return StoredRun(path, run, results, replace(spending, known=max(spending.known, listed)))


def _warn_of_strays(path: Path, run: Run) -> None:
    attempts = set(map(str, range(1, run.repeats + 1)))
    strays = [
        f"{task}/{attempt}"
        for task in _folders(f"{path}/episodes")
        for attempt in _folders(f"{path}/episodes/{task}")
        if attempt.isdigit() and not (task in run.tasks and attempt in attempts)
    ]
    if strays:
        _log.warning(
            "%a has %d episodes that its run.json doesn't list, such as %a. They are left out; "
            "`mlagentbench merge` joins runs.",
            *(str(path), len(strays), strays[0]),
        )


def _folders(path: str) -> list[str]:
    return os.listdir(path) if os.path.isdir(path) else []


def read_record(kind: type[R], file: str | Path) -> R:
    try:
        with open(file, "rb") as stream:
            text = stream.read()
    except FileNotFoundError:
        raise
    except OSError as error:
        raise InputError(f"{file} can't be read: {error.strerror}") from None
    try:
        return kind.model_validate_json(text)
    except ValidationError:
        pass
    # More slowly, for what another editor saved, or for a message that says what is wrong.
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise _Damaged(f"{file} is cut short or damaged ({error}); restore it") from None
    if isinstance(data, dict) and data.get("format", 1) != 1:
        raise InputError(f"{file} has format {data['format']}; upgrade mlagentbench to read it")
    return validate(kind, data, str(file))


def _results(path: Path, run: Run) -> Iterator[Result]:
    for task in run.tasks:
        folder = f"{path}/episodes/{task}"
        for attempt in range(1, run.repeats + 1) if os.path.isdir(folder) else ():
            try:
                yield read_record(Result, file := f"{folder}/{attempt}/result.json")
            except FileNotFoundError:
                pass
            except _Damaged:
                _log.warning("%a is cut short, so its episode counts as unfinished", file)
