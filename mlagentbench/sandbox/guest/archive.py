"""Packs what has changed in a sandbox, and lays it over a new one. docs/formats.md has the format.

The archive goes through a pipe, a piece for each request, so that it is never held whole.
"""

import gzip
import io
import json
import os
import shutil
import stat
import tarfile
import threading
import zlib
from collections.abc import Callable
from typing import Any, BinaryIO

from mlagentbench.sandbox.guest.wire import Answer, Message

_PIECE = 4 * 2**20
_FILES = "files"

# Looking up an owner's name would read files that the agent may have made into anything.
vars(tarfile).update(pwd=None, grp=None)


class Archiver:
    def __init__(self) -> None:
        self._pipe: BinaryIO
        self._thread: threading.Thread | None = None
        self._problem = ""
        self._skipped: list[str] = []

    def list_files(self, *_: object) -> Answer:
        return {}, zlib.compress(json.dumps(_stamps([])).encode(), 1)

    def pack(self, request: Message, listing: bytes) -> Answer:
        """The next piece. The first request brings the listing of an untouched sandbox."""
        if not self._thread:
            before = json.loads(zlib.decompress(listing))
            self._start(
                lambda sink: _pack(sink, before, request["bytes"], self._skipped), "rb", "wb"
            )
        piece = self._pipe.read(_PIECE)
        return ({}, piece) if piece else self._finish()

    def unpack(self, _: object, piece: bytes) -> Answer:
        """An empty piece is the end."""
        if not self._thread:
            self._start(_unpack, "wb", "rb")
        try:
            self._pipe.write(piece)
            self._pipe.flush()
        except BrokenPipeError:
            return self._finish()
        return ({}, b"") if piece else self._finish()

    def _start(self, work: Callable[[Any], None], ours: str, theirs: str) -> None:
        ends = dict(zip(("rb", "wb"), os.pipe(), strict=True))

        def run() -> None:
            try:
                with open(ends[theirs], theirs) as stream:
                    work(stream)
            except Exception as error:
                self._problem = str(error) or type(error).__name__

        self._pipe = open(ends[ours], ours)  # type: ignore[assignment]  # noqa: SIM115
        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()

    def _finish(self) -> Answer:
        assert self._thread
        self._pipe.raw.close()  # type: ignore[attr-defined]
        self._thread.join()
        return {"done": True, "problem": self._problem, "skipped": self._skipped[:20]}, b""


def _stamps(skipped: list[str]) -> dict[str, list[int]]:
    """Every path but those on other mounts, parents first. One that can't be read is `skipped`."""
    with open("/proc/self/mounts") as mounts:
        mounted = {line.split()[1] for line in mounts}
    found, paths = {}, [f"/{name}" for name in os.listdir("/")]
    while paths:
        if (path := paths.pop()) in mounted:
            continue
        try:
            info = os.lstat(path)
            if stat.S_ISDIR(info.st_mode):
                paths += [f"{path}/{name}" for name in os.listdir(path)]
                found[path] = [info.st_mode, info.st_uid, 0]
            else:
                found[path] = [
                    info.st_mode,
                    info.st_uid,
                    info.st_size,
                    info.st_mtime_ns,
                    info.st_ctime_ns,
                ]
        except OSError as error:
            skipped.append(f"{error.strerror}: {path}")
    return found


def _pack(sink: BinaryIO, before: dict[str, list[int]], most: int, skipped: list[str]) -> None:
    now = _stamps(skipped)
    changed = [path for path, stamp in now.items() if before.get(path) != stamp]
    if sum(now[path][2] for path in changed) > most:
        raise OSError("they are larger than the task's disk limit")
    deleted = json.dumps([path for path in before if path not in now]).encode()
    with (
        gzip.GzipFile(fileobj=sink, mode="wb", compresslevel=1) as zipped,
        tarfile.open(fileobj=zipped, mode="w|") as tar,
    ):
        first = tarfile.TarInfo("deleted.json")
        first.size = len(deleted)
        tar.addfile(first, io.BytesIO(deleted))
        for path in changed:
            if os.path.islink(path) or os.access(path, os.R_OK):
                tar.add(path, _FILES + path, recursive=False)
            else:
                skipped.append(f"Permission denied: {path}")


def _unpack(source: BinaryIO) -> None:
    with gzip.GzipFile(fileobj=source) as zipped, tarfile.open(fileobj=zipped, mode="r|") as tar:
        for member in tar:
            if member.name == "deleted.json":
                for path in reversed(json.load(tar.extractfile(member) or io.BytesIO())):
                    _remove(path)
                continue
            member.name = member.name.removeprefix(f"{_FILES}/")
            if member.islnk():
                member.linkname = member.linkname.removeprefix(f"{_FILES}/")
            path = f"/{member.name}"
            if os.path.islink(path) or not (member.isdir() and os.path.isdir(path)):
                _remove(path)
            tar.extract(member, "/", numeric_owner=True, filter="fully_trusted")
        # To the end, where gzip has its checksum.
        while zipped.read(_PIECE):
            pass


def _remove(path: str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.unlink(path)
