"""Folders that belong to one live sandbox or build."""

import fcntl
import os
import tempfile
from pathlib import Path

from mlagentbench.host.descriptors import keep_from_children
from mlagentbench.host.folders import cache, remove


class Scratch:
    """A new folder, locked while it is in use. The lock goes with its process, even a killed one."""

    def __init__(self) -> None:
        self._lock: int | None = None
        while self._lock is None:
            self.path = Path(tempfile.mkdtemp(dir=cache("scratch")))
            # A sweep may take a folder before we have locked it.
            self._lock = _claim(self.path)
        keep_from_children(self)

    def fileno(self) -> int:
        return -1 if self._lock is None else self._lock

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        lock, self._lock = self._lock, None
        if lock is not None:
            remove(self.path)
            os.close(lock)


def sweep() -> int:
    """Delete the folders that no process holds, and count them."""
    count = 0
    for path in cache("scratch").iterdir():
        if (lock := _claim(path)) is not None:
            remove(path)
            os.close(lock)
            count += 1
    return count


def _claim(path: Path) -> int | None:
    try:
        lock = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    except (FileNotFoundError, NotADirectoryError):
        return None
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if os.fstat(lock).st_nlink:
            return lock
    except BlockingIOError:
        pass
    os.close(lock)
    return None
