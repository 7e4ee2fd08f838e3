"""Writes a run's folder. Each file appears whole or not at all, and result.json comes last."""

import contextlib
import itertools
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from mlagentbench.host.atomic import as_json, explaining, write
from mlagentbench.host.cache import remove
from mlagentbench.host.download_record import DownloadRecord
from mlagentbench.records.base import Record
from mlagentbench.records.errors import InputError
from mlagentbench.records.result import Result, Run
from mlagentbench.records.verdict import Grading
from mlagentbench.runs.hashes import HASHES, Hashes, Listing, stored_hashes
from mlagentbench.runs.ledger import read_spending
from mlagentbench.runs.reader import episode_folder, is_run, read_record

KEPT_FILES = "files.tar.gz"
R = TypeVar("R", bound=Record)


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The lock goes with its process, even a killed one."""
    lock = FileLock(folder / ".lock", timeout=0, thread_local=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"another process is writing {folder}; wait for it to end") from None
    except OSError as error:
        raise InputError(f"--out: can't write to {folder}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


def visible(folder: Path) -> list[Path]:
    entries = folder.iterdir() if folder.is_dir() else ()
    return [entry for entry in entries if entry.name[0] != "." and entry.name != "lost+found"]


class RunWriter:
    def __init__(self, path: Path) -> None:
        # An agent or a notebook may change the working folder while the run goes on.
        self.path = path.absolute()
        self._incoming = self.path / ".incoming"
        self.downloads = DownloadRecord(self.path)

    def stored(self) -> Run | None:
        """None too for a run that never got going. Raises InputError if something else is here."""
        if is_run(self.path):
            run = read_record(Run, self.path / "run.json")
            return (
                run if (self.path / "episodes").exists() or read_spending(self.path).total else None
            )
        if visible(self.path):
            raise InputError(
                f"--out: {self.path} has other files in it; name a new folder or a run"
            )
        return None

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        with locked(self.path):
            try:
                yield
            finally:
                remove(self._incoming)

    def incoming(self, task: str, attempt: int) -> Path:
        """Where an episode's kept files wait for its result."""
        with explaining(self._incoming):
            self._incoming.mkdir(exist_ok=True)
        (file := self._incoming / f"{task}.{attempt}").unlink(missing_ok=True)
        return file

    def save(
        self,
        result: Result,
        trajectory: dict[str, Any] | None,
        grading: Grading | None,
        kept: Path | None = None,
    ) -> None:
        folder = episode_folder(self.path, result.task, result.attempt)
        texts = {"trajectory.json": trajectory and as_json(trajectory)}
        if grading:
            texts |= {
                "run.sh": grading.script,
                "grade.log": grading.log,
                "changes.diff": grading.diff,
            }
        with explaining(folder):
            (folder / "result.json").unlink(missing_ok=True)
            remove(folder)
            folder.mkdir(parents=True)
            if grading and kept and kept.exists():
                kept.rename(folder / KEPT_FILES)
        for name, text in texts.items():
            if isinstance(text, str):
                write(folder / name, text)
        self.write_record(result, folder.relative_to(self.path) / "result.json")

    def replace_verdict(self, result: Result, grading: Grading) -> None:
        """The result and the log that it replaces go to earlier/1, earlier/2 and so on."""
        folder = episode_folder(self.path, result.task, result.attempt)
        places = (folder / "earlier" / str(number) for number in itertools.count(1))
        earlier = next(place for place in places if not (place / "result.json").exists())
        with explaining(earlier):
            earlier.mkdir(parents=True, exist_ok=True)
            for name in ("grade.log", "result.json"):
                with contextlib.suppress(FileNotFoundError):
                    shutil.copyfile(folder / name, earlier / name)
        write(folder / "grade.log", grading.log)
        self.write_record(result, folder.relative_to(self.path) / "result.json")

    def add_hashes(self, listings: dict[str, Listing]) -> None:
        """Each is filed under its digest, so those of earlier configurations stay."""
        if (every := (stored := stored_hashes(self.path)) | listings) != stored:
            write(self.path / HASHES, Hashes(listings=every).model_dump_json() + "\n")

    def load(self, kind: type[R], name: str) -> R | None:
        """A record that was kept beside the results."""
        return read_record(kind, self.path / name) if (self.path / name).exists() else None

    def write_record(self, record: Record, name: str | Path) -> None:
        write(self.path / name, as_json(record.model_dump(mode="json")))
