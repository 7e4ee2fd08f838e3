"""A run's record of its downloads: a line for each, and the body of each index."""

import contextlib
import gzip
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from mlagentbench.host import store
from mlagentbench.host.atomic import explaining
from mlagentbench.host.cache import Scratch, file_sha256
from mlagentbench.records.downloads import Download
from mlagentbench.records.errors import InputError

FOLDER = "downloads"


class DownloadRecord:
    """A file is named by its hash, and fetched again if need be. An index can't be, so it is kept."""

    def __init__(self, run: Path) -> None:
        self._folder = run.absolute() / FOLDER
        self._file = self._folder / "record.jsonl"
        self._written: set[tuple[str, str]] | None = None

    @classmethod
    def of(cls, run: Path) -> "DownloadRecord":
        """The record that a user named."""
        if not (record := cls(run))._file.is_file():
            raise InputError(f"--replay: {run} is not a run with {FOLDER}/record.jsonl")
        return record

    def read(self) -> dict[str, Download]:
        """By name. Of two with one name, the first stands."""
        return {download.name: download for download in reversed(self._lines())}

    def add(self, downloads: Iterable[Download], bodies: Mapping[str, bytes]) -> None:
        """`bodies` are packed indexes by their hashes, for those that this host's store lacks."""
        if self._written is None:
            self._written = {(item.name, item.sha256) for item in self._lines()}
        new = [item for item in downloads if (item.name, item.sha256) not in self._written]
        with explaining(self._file):
            self._folder.mkdir(exist_ok=True)
            new = [item for item in new if not item.index or self._keep(item, bodies)]
            with self._file.open("a", encoding="utf-8") as stream:
                # The leading break ends a line that a kill cut short.
                stream.writelines(f"\n{item.model_dump_json(exclude_defaults=True)}" for item in new)
        self._written |= {(item.name, item.sha256) for item in new}

    def restore(self, download: Download) -> None:
        with Scratch() as scratch, contextlib.suppress(OSError, EOFError):
            (body := scratch / "body").write_bytes(gzip.decompress(self._body(download).read_bytes()))
            store.add_file(body, file_sha256(body))

    def _keep(self, download: Download, bodies: Mapping[str, bytes]) -> bool:
        file = self._body(download)
        if not file.exists() and (data := bodies.get(download.sha256) or packed(download)):
            (partial := file.with_name(".partial")).write_bytes(data)
            os.replace(partial, file)
        return file.exists()

    def _body(self, download: Download) -> Path:
        return self._folder / f"{download.sha256}.gz"

    def _lines(self) -> list[Download]:
        downloads = []
        for line in self._file.read_bytes().splitlines() if self._file.exists() else ():
            with contextlib.suppress(ValueError):
                downloads.append(Download.model_validate_json(line))
        return downloads


def packed(download: Download) -> bytes | None:
    path = store.find_file(download.sha256)
    return gzip.compress(path.read_bytes(), 1, mtime=0) if path else None
