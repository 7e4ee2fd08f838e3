"""Stores all that an episode changed in its sandbox, so that it can be graded again."""

import logging
import os
from pathlib import Path

from mlagentbench.host.atomic import explaining
from mlagentbench.records.errors import InputError
from mlagentbench.sandbox.sandbox import Sandbox

_SECONDS = 1800
_PIECE = 4 * 2**20
_log = logging.getLogger(__name__)


def list_files(untouched: Sandbox) -> bytes:
    """What `pack` compares with."""
    untouched.request({"op": "archiver"})
    return untouched.request({"op": "list_files"}, seconds=_SECONDS)[1]


def pack(sandbox: Sandbox, before: bytes, file: Path, limit_mb: int) -> None:
    """`sandbox` has no process of the agent's. Files that can't be packed leave no archive."""
    sandbox.request({"op": "archiver"})
    request, most = {"op": "pack", "bytes": limit_mb << 20}, limit_mb << 21
    problem = "they are larger than the task's disk limit"
    try:
        with explaining(file), file.open("wb") as archive:
            while archive.tell() < most:
                reply, piece = sandbox.request(request, before, seconds=_SECONDS)
                before = b""
                archive.write(piece)
                if reply.get("done"):
                    archive.flush()
                    os.fsync(archive.fileno())
                    problem = str(reply.get("problem") or "")
                    for path in map(str, reply.get("skipped") or ()):
                        shown = path if len(path) < 300 else f"{path[:200]}...{path[-80:]}"
                        _log.warning("A path is left out of the kept files: %a", shown)
                    break
    finally:
        if problem:
            file.unlink(missing_ok=True)
    if problem:
        _log.warning("The files of %s are not kept: %a", file.name, problem[:200])


def unpack(untouched: Sandbox, file: Path) -> None:
    untouched.request({"op": "archiver"})
    reply: dict[str, object] = {}
    with file.open("rb") as archive:
        while not reply.get("done"):
            reply = untouched.request({"op": "unpack"}, archive.read(_PIECE), seconds=_SECONDS)[0]
    if problem := reply.get("problem"):
        raise InputError(f"{file} can't be unpacked: {str(problem)[:200]}")
