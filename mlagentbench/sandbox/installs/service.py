"""Answers the hook in a sandbox's pip. Nothing that it sends is trusted, and none of it is stored.

A sandbox names a file by its hash, and only one that it was served, so it learns nothing of what
else the store holds.
"""

import contextlib
import functools
import io
import json
import logging
import os
import tempfile
import threading
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, TypeAdapter

from mlagentbench.host import store
from mlagentbench.host.cache import file_sha256, link_tree, remove
from mlagentbench.records.base import digest
from mlagentbench.sandbox.backends.base import Container
from mlagentbench.sandbox.guest.wire import VIEW
from mlagentbench.sandbox.installs import wheels
from mlagentbench.sandbox.installs.builder import Builder
from mlagentbench.sandbox.installs.config import PYTHONS
from mlagentbench.sandbox.network.proxy import Proxy
from mlagentbench.sandbox.network.tunnel import Tunnel

_LONGEST_REQUEST = 2**20
_AT_ONCE = 4
_log = logging.getLogger(__name__)


def _inside(path: str) -> str:
    if not (inner := os.path.normpath(f"/{path}").lstrip("/")):
        raise ValueError("it names no file")
    return inner


Inside = Annotated[str, AfterValidator(_inside)]
Python = Annotated[str, Field(pattern=f"^({'|'.join(PYTHONS).replace('.', '[.]')})$")]


class _Describe(BaseModel):
    op: Literal["describe"]
    sha256: str


class _Unpack(BaseModel):
    op: Literal["unpack"]
    sha256: str
    python: Python
    magic: str = Field(pattern=r"^([0-9a-f]{8})?$")
    """Which bytecode it needs, if any."""


class _Build(BaseModel):
    op: Literal["build"]
    sha256: str
    python: Python
    packages: list[Annotated[str, Field(pattern=r"^\w[\w.]*==[\w.+!]+$")]]
    surroundings: str


class _Share(BaseModel):
    op: Literal["share"]
    target: Inside
    names: list[Inside]


class _Unshare(BaseModel):
    op: Literal["unshare"]
    names: list[Inside]


_Request = _Describe | _Unpack | _Build | _Share | _Unshare
_REQUEST = TypeAdapter[_Request](_Request)


class Installs:
    """For one episode and its forks."""

    def __init__(self, builder: Builder, *, builds: bool = True) -> None:
        self._builder, self._builds = builder, builds
        self._built: dict[str, Path] = {}
        self._turns = threading.Semaphore(_AT_ONCE)

    def serve(self, container: Container, proxy: Proxy, tunnel: Tunnel) -> None:
        """One connection is about one file. To hang up is to leave the work to pip."""
        if container.view is None:
            return
        reader, folder = io.BufferedReader(tunnel), Path(tempfile.mkdtemp(dir=container.view))
        shared: dict[str, Path] = {}
        try:
            while line := reader.readline(_LONGEST_REQUEST):
                reply: object = f"{VIEW}/{folder.name}/data"
                match request := _REQUEST.validate_json(line):
                    case _Describe():
                        name, path = _served(proxy, request.sha256)
                        reply = [name, path.stat().st_size]
                    case _Unpack():
                        with self._turns:
                            unpacked = self._unpacked(
                                request, proxy, container.limits.disk_mb << 20
                            )
                            link_tree(unpacked, folder / "data")
                    case _Build():
                        with self._turns:
                            wheel = self._wheel(request, proxy)
                        link_tree(wheel.parent, folder / "data")
                        reply = f"{reply}/{wheel.name}"
                    case _Share():
                        shared = _share(request, folder / "data/files", container.lower)
                        reply = list(shared)
                    case _Unshare():
                        for name in request.names:
                            shared.pop(name).rename(folder / "data/files" / name)
                tunnel.write(json.dumps(reply).encode() + b"\n")
        except Exception as error:
            _log.debug("left to pip: %r", error)
        finally:
            tunnel.close()
            remove(folder)

    def _unpacked(self, request: _Unpack, proxy: Proxy, most_bytes: int) -> Path:
        wheel = self._built.get(request.sha256) or _served(proxy, request.sha256)[1]
        compile_to = functools.partial(self._builder.compile, request.python, request.magic)

        def make(folder: Path) -> None:
            wheels.unpack(wheel, folder, compile_to if request.magic else None, most_bytes)

        return store.entry(f"wheel-{request.sha256}-{request.magic}", make, wheels.is_intact)

    def _wheel(self, request: _Build, proxy: Proxy) -> Path:
        if not self._builds:
            raise LookupError("a build starts no other")
        source = _served(proxy, request.sha256)

        def make(folder: Path) -> None:
            self._builder.build(
                request.python, request.packages, request.surroundings, source, folder
            )
            [wheel] = folder.iterdir()
            (folder / "sha256").write_text(file_sha256(wheel))

        def intact(folder: Path) -> bool:
            with contextlib.suppress(OSError, ValueError):
                [wheel] = folder.glob("*.whl")
                return file_sha256(wheel) == (folder / "sha256").read_text()
            return False

        folder = store.entry(
            f"built-{digest(self._builder.image.key, dict(request))}", make, intact
        )
        [wheel] = folder.glob("*.whl")
        self._built[(folder / "sha256").read_text()] = wheel
        return wheel


def _served(proxy: Proxy, sha256: str) -> tuple[str, Path]:
    """The name and the file, if it came to this sandbox from the package index."""
    for download in list(proxy.served.values()):
        listed = download.sha256 == sha256 and download.name.startswith("pypi:")
        if listed and not download.index and (path := store.find_file(sha256)):
            return os.path.basename(download.name), path
    raise LookupError("it was not served to this sandbox")


def _share(request: _Share, files: Path, lower: Path | None) -> dict[str, Path]:
    """Move each name that has a free place in the lower layer. Neither tree has a symbolic link."""
    shared = {}
    for name in request.names if lower else ():
        place = Path(str(lower), request.target, name)
        with contextlib.suppress(OSError):
            if not place.exists():
                shared[name] = (files / name).rename(place)
    return shared
