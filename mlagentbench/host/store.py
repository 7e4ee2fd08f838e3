"""The part of the cache that has a size limit: downloads, and what is made from them.

An entry is a folder with the file or tree `data`, and its size. It appears whole and goes whole.
"""

import contextlib
import math
import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from mlagentbench.host.cache import Scratch, cache, file_sha256, lock
from mlagentbench.records.errors import InputError

LIMIT_VARIABLE = "MLAGENTBENCH_CACHE_GB"
_DEFAULT_GB = 50
_IN_USE_SECONDS = 30
"""An entry that was used this recently is kept, so that its user has time to open it."""

_unmeasured = math.inf
"""The bytes that this process has added since it last measured the store."""
_verified: dict[Path, tuple[int, ...]] = {}


def limit_bytes() -> float:
    text = os.environ.get(LIMIT_VARIABLE) or _DEFAULT_GB
    with contextlib.suppress(ValueError):
        if float(text) > 0:
            return float(text) * 2**30
    raise InputError(f"{LIMIT_VARIABLE} is '{text}'; set it to a positive number of gigabytes")


def room_bytes() -> float:
    """The size of the largest file that may be added."""
    return min(limit_bytes(), shutil.disk_usage(cache()).free / 2)


def find(name: str) -> Path | None:
    """The entry's data, which now counts as used."""
    try:
        os.utime(folder := cache("store") / name)
    except FileNotFoundError:
        return None
    return folder / "data"


def entry(name: str, make: Callable[[Path], object], intact: Callable[[Path], bool]) -> Path:
    """The entry's data. One caller has `make` create it, if it is missing or damaged."""
    global _unmeasured  # noqa: PLW0603
    if (data := find(name)) and intact(data):
        return data
    with lock(name), Scratch() as scratch:
        if (data := find(name)) and intact(data):
            return data
        discard(name)
        (folder := scratch / name).mkdir()
        make(folder / "data")
        size = sum(path.lstat().st_blocks * 512 for path in folder.rglob("*"))
        (folder / "size").write_text(str(size))
        data = folder.rename(cache("store") / name) / "data"
    _unmeasured += size
    if _unmeasured > limit_bytes() / 100:
        _unmeasured = 0
        trim()
    return data


def discard(name: str) -> None:
    with Scratch() as scratch, contextlib.suppress(FileNotFoundError):
        (cache("store") / name).rename(scratch / name)


def trim() -> None:
    """Drop the entries that have gone unused for longest, until the rest are within the limit."""
    entries = []
    for folder in cache("store").iterdir():
        with contextlib.suppress(OSError, ValueError):
            entries.append((folder.stat().st_mtime, int((folder / "size").read_text()), folder))
    excess = sum(size for _, size, _ in entries) - limit_bytes()
    for used, size, folder in sorted(entries):
        if excess > 0 and time.time() - used > _IN_USE_SECONDS:
            discard(folder.name)
            excess -= size


def find_file(sha256: str) -> Path | None:
    """The file with this hash, unless it is missing or damaged."""
    data = find(f"file-{sha256}")
    return data if data and _has_hash(data, sha256) else None


def add_file(path: Path, sha256: str) -> Path:
    """Move in a file that is elsewhere in the cache."""
    return entry(f"file-{sha256}", path.rename, lambda data: _has_hash(data, sha256))


def _has_hash(path: Path, sha256: str) -> bool:
    """A process reads each file once, and again only if it has been written to."""
    try:
        stat = path.stat()
        stamp = (stat.st_ino, stat.st_size, stat.st_ctime_ns)
        if _verified.get(path) != stamp and file_sha256(path) == sha256:
            _verified[path] = stamp
    except OSError:
        return False
    return _verified.get(path) == stamp
