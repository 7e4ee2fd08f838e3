"""This user's cache: where it is, and how its entries are locked, made, named and removed."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from mlagentbench.host.fork_safety import keep_from_children
from mlagentbench.records.base import digest
from mlagentbench.records.errors import HostError

_PACKAGE = Path(__file__).resolve().parent.parent


def content(kind: str) -> Path:
    """The built-in `agents`, `images` or `tasks`: in the wheel, or beside a checkout's package."""
    packaged = _PACKAGE / "content" / kind
    return packaged if packaged.is_dir() else _PACKAGE.parent / kind


def cache(*parts: str) -> Path:
    """A folder in this user's cache, made if need be."""
    root = Path(os.environ.get("MLAGENTBENCH_CACHE") or user_cache_path("mlagentbench")).absolute()
    folder = root.joinpath(*parts)
    try:
        # Private, because sandboxes leave files here with any mode that they like.
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise PermissionError(0, "it is read-only")
    except OSError as error:
        raise HostError(
            f"can't write to the cache at {root}: {error.strerror}. "
            "Set MLAGENTBENCH_CACHE to a writable folder on a local disk."
        ) from None
    return folder


def lock(name: str) -> FileLock:
    """A lock that all of this user's threads and processes share."""
    return FileLock(cache("locks") / name)


def make_once(target: Path, make: Callable[[Path], object]) -> Path:
    """`target`, which the first caller has `make` create under another name."""
    if not target.exists():
        with lock(f"{target.parent.name}-{target.name}"):
            if not target.exists():
                partial = target.with_name(f"{target.name}.partial")
                remove(partial)
                try:
                    make(partial)
                    partial.rename(target)
                finally:
                    remove(partial)
    return target


def folder_digest(folder: Path, suffixes: tuple[str, ...] = ("",)) -> str:
    """A name for the contents of the files that end in one of `suffixes`."""
    return digest(folder_hashes(folder, suffixes))


def folder_hashes(folder: Path, suffixes: tuple[str, ...] = ("",)) -> dict[str, str]:
    hashes = {}
    for parent, subfolders, names in os.walk(folder):
        skipped = ["__pycache__", "episodes", "site-packages"]
        # A stored run has a copy of its agent.
        skipped += ["source"] * ("run.json" in names)
        subfolders[:] = [name for name in subfolders if name[0] != "." and name not in skipped]
        for path in (Path(parent, name) for name in names if name.endswith(suffixes)):
            hashes[str(path.relative_to(folder))] = file_sha256(path)
    return hashes


def remove(path: Path) -> None:
    """Delete a file or tree, however deep it is and whatever its modes. Links aren't followed."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    try:
        shutil.rmtree(path)
    except (OSError, RecursionError):
        for command in (["chmod", "-R", "u+rwX"], ["rm", "-rf"]):
            subprocess.run([*command, "--", path], capture_output=True)


def link_tree(source: str | Path, target: str | Path) -> None:
    """A copy whose files are hard links. It stops if the folder that holds `target` is deleted."""
    os.mkdir(target)
    os.chmod(target, 0o755)
    for entry in list(os.scandir(source)):
        link = link_tree if entry.is_dir(follow_symlinks=False) else os.link
        link(entry.path, f"{target}/{entry.name}")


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


def sweep_scratch() -> int:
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


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
