"""A run's folder. docs/formats.md describes its files."""

import contextlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from mlagentbench.host.folders import remove
from mlagentbench.records.base import Record, validate
from mlagentbench.records.errors import InputError, SetupError
from mlagentbench.records.result import Result, Run
from mlagentbench.records.verdict import Grading

R = TypeVar("R", bound=Record)


@dataclass(frozen=True)
class StoredRun:
    path: Path
    run: Run
    results: list[Result]
    spent: float
    """Dollars, those of unfinished episodes included."""


def load_run(path: Path) -> StoredRun:
    path = path.parent if path.name == "run.json" else path
    if not (path / "run.json").is_file():
        inner = sorted(file.parent.name for file in path.glob("*/run.json"))
        hint = (
            f"Its subfolders are runs, such as {path / inner[0]}." if inner else "`run` makes one."
        )
        raise InputError(f"{path} is not a run: it has no run.json. {hint}")
    files = sorted(path.glob("episodes/*/*/result.json"))
    return StoredRun(
        path,
        _read(Run, path / "run.json"),
        [_read(Result, file) for file in files],
        Store(path).spent(),
    )


class Store:
    """Writes a run. Each file appears whole or not at all, and result.json comes last."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @contextlib.contextmanager
    def open(self, run: Run) -> Iterator[StoredRun]:
        """Start `run`, or take up the stored one if nothing that matters differs."""
        resuming = (self.path / "run.json").exists()
        if (
            not resuming
            and self.path.is_dir()
            and any(f.name[0] != "." for f in self.path.iterdir())
        ):
            raise InputError(
                f"--out: {self.path} has other files in it; name a new folder or a run"
            )
        lock = FileLock(self.path / ".lock", timeout=0, thread_local=False)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise InputError(f"--out: another process is writing {self.path}") from None
        except OSError as error:
            raise InputError(f"--out: can't write to {self.path}: {error.strerror}") from None
        try:
            if (self.path / "run.json").exists():
                run = _resumed(_read(Run, self.path / "run.json"), run, self.path)
            _write(self.path / "run.json", _json(run.model_dump(mode="json")))
            yield load_run(self.path)
        finally:
            lock.release()

    def save(
        self, result: Result, trajectory: dict[str, Any] | None, grading: Grading | None
    ) -> None:
        folder = self.episode_folder(result)
        texts = {"trajectory.json": trajectory and _json(trajectory)}
        if grading:
            texts |= {
                "run.sh": grading.script,
                "grade.log": grading.log,
                "changes.diff": grading.diff,
            }
        texts["result.json"] = _json(result.model_dump(mode="json"))
        remove(folder)
        for name, text in texts.items():
            if isinstance(text, str):
                _write(folder / name, text)

    def episode_folder(self, result: Result) -> Path:
        return self.path / "episodes" / result.task / str(result.attempt)

    def load(self, kind: type[R], name: str) -> R | None:
        """A record that was kept beside the results."""
        return _read(kind, self.path / name) if (self.path / name).exists() else None

    def keep(self, record: Record, name: str) -> None:
        _write(self.path / name, _json(record.model_dump(mode="json")))

    def record_spending(self, dollars: float) -> None:
        """Noted as each call returns, so that unfinished episodes count against the budget too."""
        with _writing(self.path), (self.path / "spending.log").open("a") as log:
            log.write(f"\n{dollars:.12f}")

    def spent(self) -> float:
        log = self.path / "spending.log"
        return sum(map(float, log.read_text().split())) if log.exists() else 0.0


def _resumed(stored: Run, asked: Run, path: Path) -> Run:
    """A run may gain tasks and repeats."""
    differences = [
        f"{name} was {getattr(stored.settings, name)!r}, and is now {value!r}"
        for name, value in asked.settings
        if value != getattr(stored.settings, name)
    ]
    for kind, before, now in (
        ("task", stored.tasks, asked.tasks),
        ("image", stored.images, asked.images),
    ):
        differences += [
            f"the {kind} {key} has changed" for key in now if before.get(key, now[key]) != now[key]
        ]
    if stored.versions["grader"] != asked.versions["grader"]:
        differences.append("the grader's version has changed")
    if differences:
        listed = "".join(f"\n  {line}" for line in differences[:10])
        raise InputError(f"can't resume {path} with other settings; give a new --out:{listed}")
    return stored.model_copy(
        update={
            "tasks": stored.tasks | asked.tasks,
            "images": stored.images | asked.images,
            "repeats": max(stored.repeats, asked.repeats),
        }
    )


def _read(kind: type[R], file: Path) -> R:
    try:
        data = json.loads(file.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{file} can't be read ({error}); restore it, or delete it") from None
    if isinstance(data, dict) and data.get("format") != 1:
        raise InputError(f"{file} has format {data.get('format')}; upgrade mlagentbench to read it")
    return validate(kind, data, str(file))


def _json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(f"can't write {path}: {error.strerror}. Mend that, then resume.") from None


def _write(file: Path, text: str) -> None:
    partial = file.with_name(f".{file.name}.partial")
    with _writing(file):
        file.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("w", encoding="utf-8", errors="replace", newline="") as stream:
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(file)
