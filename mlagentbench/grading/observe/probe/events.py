"""Sends events to the supervisor."""

import _socket
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

ADDRESS = "\0mlagentbench-probe"

_ESCAPES = {code: "\\u%04x" % code for code in (*range(32), 34, 92)}
_Socket = _socket.socket
_getcwd = os.getcwd
_KEY = os.urandom(16).hex()
"""The supervisor takes a process's events only with the key that came with its first."""


def emit(kind: str, blob: bytes = b"", **fields: "Any") -> None:
    """Each event has its own connection, so forks and closed descriptors don't matter."""
    if sys._getframe(1).f_globals.get("__package__") != __package__:
        return
    try:
        fields.update(kind=kind, cwd=_getcwd(), key=_KEY)
        connection = _Socket(_socket.AF_UNIX)
        try:
            connection.settimeout(None)
            connection.connect(ADDRESS)
            connection.sendall(_json(fields).encode("utf-8", "replace") + b"\n" + blob)
        finally:
            connection.close()
    except OSError:
        pass


def argv() -> "list[str]":
    return [str(word) for word in getattr(sys, "argv", ())]


def file_of(frame: "FrameType | None") -> str:
    return absolute(frame.f_code.co_filename) if frame else ""


def absolute(file: str) -> str:
    """A code object's file as it was when it was loaded, whatever the folder is now."""
    if file not in _absolute:
        _absolute[file] = file if file.startswith("<") else os.path.abspath(file)
    return _absolute[file]


_absolute = {}  # type: dict[str, str]


def _json(value: "Any") -> str:
    if isinstance(value, str):
        return '"' + value.translate(_ESCAPES) + '"'
    if isinstance(value, dict):
        return "{" + ",".join(_json(str(k)) + ":" + _json(v) for k, v in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(_json, value)) + "]"
    if value is None:
        return "null"
    return repr(value).lower()
