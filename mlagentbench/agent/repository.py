"""What a one-shot agent may read."""

import codecs
import functools
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from types import MappingProxyType

from mlagentbench.records.errors import InputError
from mlagentbench.records.task import Task

_README = re.compile(r"(?i)(^|/)read_?me[\w-]*(\.(\w\w([_-]\w\w)?\.)?(md|markdown|rst|txt))?$")
_SNIFFED = 8192


class Repository:
    """A repository's files as they were published, without a task's inputs or set-up."""

    name: str

    def __init__(self, name: str, fetch: Callable[[], Path]) -> None:
        self.name, self._fetch = name, fetch

    @property
    def files(self) -> Mapping[str, int]:
        """Each file's path, with its size in bytes. Those nearer the top come first."""
        return _listing(self._fetch())

    @property
    def readmes(self) -> list[str]:
        """The main one is first."""
        found = filter(_README.search, self.files)
        return sorted(found, key=lambda path: (path.count("/"), len(Path(path).stem), path))

    def read(self, path: str, limit: int = 2**20) -> str:
        """The text in a file's first `limit` bytes. A binary file has none."""
        if path not in self.files:
            raise FileNotFoundError(f"{self.name} has no file '{path}'")
        with (self._fetch() / path).open("rb") as file:
            data = file.read(min(limit, _SNIFFED))
            wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            if b"\0" in data and not wide:
                return ""
            data += file.read(limit - len(data))
        return data.decode("utf-16" if wide else "utf-8-sig", "replace").replace("\r\n", "\n")


def passage(task: Task, repository: Repository) -> str:
    """The task's `oracle`, or the lines that its `metadata.passage` points to."""
    if task.oracle.strip() or task.published:
        return task.oracle
    try:
        place = task.metadata["passage"]
        first, last = place["lines"]
        return "\n".join(repository.read(place["file"]).split("\n")[first - 1 : last])
    except (KeyError, TypeError, ValueError, FileNotFoundError):
        raise InputError(
            f"task {task.id} has no passage to show. Give it 'oracle', or 'metadata: {{passage: "
            "{file: README.md, lines: [FIRST, LAST]}}' with a file that its repository has."
        ) from None


@functools.lru_cache(maxsize=64)
def _listing(tree: Path) -> Mapping[str, int]:
    """No link is followed, since one could lead to the host's own files."""
    sizes, folders = {}, [""]
    while folders:
        with os.scandir(tree / (folder := folders.pop())) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False) and entry.name != ".git":
                    folders.append(f"{folder}{entry.name}/")
                elif entry.is_file(follow_symlinks=False):
                    sizes[folder + entry.name] = entry.stat().st_size
    return MappingProxyType(dict(sorted(sizes.items(), key=lambda i: (i[0].count("/"), i[0]))))
