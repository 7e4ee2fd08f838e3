"""Reads a sandbox's files for the grader. Whatever they have been made into, no read can hang."""

import contextlib
import glob
import hashlib
import itertools
import os
import stat
import time
import zlib
from collections.abc import Iterator

from mlagentbench.sandbox.guest import processes

_HASHED_BYTES = 2**24
_OUTPUT_FILES = 500
_NOT_SOURCE = {".git", "__pycache__", "node_modules", "site-packages", "dist-packages"}

Stamps = dict[str, tuple[int, int, int]]
"""Files, each with its size, modification time and inode."""


def read(path: str, limit: int) -> bytes | None:
    """The first `limit` bytes of a regular file."""
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY), "rb") as file:
            return file.read(limit) if stat.S_ISREG(os.fstat(file.fileno()).st_mode) else None
    except (OSError, ValueError):
        return None


def sha256(path: str, size: int = _HASHED_BYTES) -> str:
    """The hash of a file's first `size` bytes, and of 16 MB at most."""
    data = read(path, min(size, _HASHED_BYTES))
    return "" if data is None else hashlib.sha256(data).hexdigest()


def digest(path: str) -> str:
    """A file's size, and a checksum of its first 16 MB that any Python can make."""
    data = read(path, _HASHED_BYTES)
    return "" if data is None else f"{os.path.getsize(path)}:{zlib.crc32(data):x}"


def walk(root: str, seconds: float) -> Iterator[tuple[str, os.stat_result]]:
    """The files and links under `root`, less environments and caches, until the time is up."""
    folders, deadline = [root], time.monotonic() + seconds
    while folders and time.monotonic() < deadline:
        with contextlib.suppress(OSError), os.scandir(folders.pop()) as listing:
            entries = list(itertools.islice(listing, 200_000))
            if any(entry.name in ("pyvenv.cfg", "conda-meta") for entry in entries):
                continue
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    yield entry.path, entry.stat(follow_symlinks=False)
                elif entry.name not in _NOT_SOURCE and entry.path not in ("/proc", "/sys", "/dev"):
                    folders.append(entry.path)


def stamps(pattern: str) -> Stamps:
    """The files that an output's path, folder or glob stands for now."""
    found: Stamps = {}
    for path in _matches(pattern):
        files = (name for name, _ in walk(path, 1)) if os.path.isdir(path) else iter([path])
        for name in itertools.islice(files, _OUTPUT_FILES - len(found)):
            with contextlib.suppress(OSError):
                if stat.S_ISREG((info := os.stat(name)).st_mode):
                    found[name] = (info.st_size, info.st_mtime_ns, info.st_ino)
    return found


def clear(pattern: str) -> None:
    for path in _matches(pattern):
        if os.path.isdir(path) and not os.path.islink(path):
            processes.remove_folder(path)
        else:
            with contextlib.suppress(OSError):
                os.unlink(path)


def _matches(pattern: str) -> list[str]:
    if os.path.lexists(pattern):
        return [pattern]
    return list(itertools.islice(glob.iglob(pattern), _OUTPUT_FILES))
