"""A run's record of its downloads: a line for each, and the body of each index.

A file is named by its hash, and fetched again if need be. An index can't be, so it is kept.
"""

import contextlib
import gzip
import os
import threading
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path

from mlagentbench.host import store
from mlagentbench.host.atomic import explaining
from mlagentbench.host.cache import Scratch, file_sha256
from mlagentbench.records.base import digest
from mlagentbench.records.downloads import Download
from mlagentbench.records.errors import InputError

_RECORD = "downloads/record.jsonl"


class DownloadRecord:
    """Threads can share one."""

    def __init__(self, run: Path) -> None:
        self._file, self._lock = run / _RECORD, threading.Lock()
        self._written: set[tuple[str, str]] | None = None

    def add(self, downloads: Iterable[Download], bodies: Mapping[str, bytes]) -> None:
        """`bodies` are packed indexes by their hashes, for those that this host's store lacks."""
        with self._lock, explaining(self._file):
            if self._written is None:
                self._file.parent.mkdir(exist_ok=True)
                self._file.touch()
                # A kill may have cut the last line short.
                os.truncate(self._file, self._file.read_bytes().rfind(b"\n") + 1)
                self._written = {(item.name, item.sha256) for item in _read(self._file)}
            for item in downloads:
                if (item.name, item.sha256) not in self._written and self._keep(item, bodies):
                    with self._file.open("a", encoding="utf-8") as stream:
                        stream.write(f"{item.model_dump_json(exclude_defaults=True)}\n")
                    self._written.add((item.name, item.sha256))

    def add_from(self, run: Path) -> None:
        """All that another run's record has."""
        if (file := run / _RECORD).exists():
            bodies = {body.stem: body.read_bytes() for body in file.parent.glob("*.gz")}
            self.add(_read(file), bodies)

    def _keep(self, download: Download, bodies: Mapping[str, bytes]) -> bool:
        file = _body(self._file, download)
        if not download.index or file.exists():
            return True
        if data := bodies.get(download.sha256) or packed(download):
            (partial := file.with_name(".partial")).write_bytes(data)
            os.replace(partial, file)
        return bool(data)


class Replay:
    """The record of a run, or of a study's runs, that another run is held to."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder = folder.expanduser().absolute()
        self.files = sorted([*folder.glob(_RECORD), *folder.glob(f"*/{_RECORD}")])
        if not self.files:
            raise InputError(f"--replay: {folder} is not a run or a study with {_RECORD}")
        lines = [download for file in self.files for download in _read(file, whole=True)]
        self.downloads = {download.name: download for download in reversed(lines)}
        """Of two with one name, the first stands."""
        self.digest = digest({name: item.sha256 for name, item in sorted(self.downloads.items())})

    def restore(self, download: Download) -> None:
        """Put the body of an index back in the store."""
        for file in self.files:
            with Scratch() as scratch, contextlib.suppress(OSError, EOFError, zlib.error):
                (body := scratch / "body").write_bytes(
                    gzip.decompress(_body(file, download).read_bytes())
                )
                store.add_file(body, file_sha256(body))


def packed(download: Download) -> bytes | None:
    path = store.find_file(download.sha256)
    return gzip.compress(path.read_bytes(), 1, mtime=0) if path else None


def _body(record: Path, download: Download) -> Path:
    return record.with_name(f"{download.sha256}.gz")


def _read(record: Path, *, whole: bool = False) -> list[Download]:
    """Even with `whole`, a last line that a kill cut short is passed over."""
    downloads = []
    for number, line in enumerate(record.read_bytes().splitlines(keepends=True), 1):
        try:
            downloads.append(Download.model_validate_json(line))
        except ValueError:
            if whole and line.strip() and line.endswith(b"\n"):
                raise InputError(f"--replay: line {number} of {record} is damaged") from None
    return downloads
