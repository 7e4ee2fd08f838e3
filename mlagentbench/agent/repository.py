"""The view of a checkout that a one-shot agent may read."""

import functools
import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from types import MappingProxyType

from mlagentbench.records.errors import InputError
from mlagentbench.records.task import Task
from mlagentbench.tasks.sources import Checkout

_README = re.compile(r"(?i)(^|/)read_?me[\w-]*(\.(\w\w([_-]\w\w)?\.)?(md|markdown|rst|txt))?$")
_SNIFFED = 8192


class Repository:
    """A repository's files as they were published, without a task's inputs or set-up."""

    name: str

    def __init__(self, name: str, fetch: Callable[[], Checkout]) -> None:
        self.name, self._fetch = name, fetch

    @property
    def files(self) -> Mapping[str, int]:
        """Each file's path, with its size in bytes. Those nearer the top come first."""
        return _top_first(self._fetch())

    @property
    def readmes(self) -> list[str]:
        """The main one is first."""
        found = filter(_README.search, self.files)
        return sorted(found, key=lambda path: (path.count("/"), len(Path(path).stem), path))

    def read(self, path: str, limit: int = 2**20) -> str:
        """The text in a file's first `limit` bytes. A binary file has none."""
        if path not in self.files:
            raise FileNotFoundError(f"{self.name} has no file '{path}'")
        data = self._fetch().read(path, limit)
        encoding = json.detect_encoding(data)
        if b"\0" in data[:_SNIFFED] and encoding not in ("utf-16", "utf-32"):
            return ""
        return data.decode(encoding, "replace").replace("\r\n", "\n")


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
def _top_first(checkout: Checkout) -> Mapping[str, int]:
    paths = sorted(checkout.sizes, key=lambda path: (path.count("/"), path))
    return MappingProxyType({path: checkout.sizes[path] for path in paths})
