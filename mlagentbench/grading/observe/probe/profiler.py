"""Profiles a reference, to learn which of the repository's functions do its work.

This slows a program several times over, and is never used on an agent's script. Work is measured in
calls, not seconds, so that every machine finds the same.
"""

import atexit
import os
import sys
import time

from . import definitions, trampoline
from .describe import class_of, describe
from .events import absolute, emit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FLUSH_SECONDS = 0.5
_DIRECT_CALLS = 200
_PARSERS = ("/argparse.py", "/optparse.py")

_names = {}  # type: dict[Any, tuple[str, str] | None]
_stack = []  # type: list[tuple[Any, tuple[str, str] | None]]
_work = {}  # type: dict[tuple[Any, ...], list[int]]
"""For each chain of repository functions: the calls made inside its last, and that one's returns."""
_state = {"chain": (), "preparing": 0, "flushed": 0.0, "direct": 0, "pid": 0}  # type: dict[str, Any]


def notice(code: "Any", settings: "dict[str, Any]", main: bool) -> None:
    """Take in a module that is about to run."""
    if not settings["profile"]:
        return
    file = absolute(code.co_filename)
    if os.path.isfile(file):
        _names.update({inner: (file, name) for name, inner in definitions.functions(code)})
    # `python -m` loads its module as an import would, and then runs it as the main one.
    if main:
        _names.pop(code, None)
    else:
        _names[code] = None
    if not _state["pid"]:
        _state["pid"] = os.getpid()
        atexit.register(_flush)
        sys.setprofile(_profile)


def _profile(frame: "Any", event: str, _: object) -> None:
    if event == "return":
        if _stack and _stack[-1][0] is frame:
            _leave(_stack.pop()[1])
    elif event == "call" and (frame.f_code in _names or _is_preparation(frame.f_code)):
        _enter(frame, _names.get(frame.f_code))
    elif event in ("call", "c_call") and _state["chain"] and not _state["preparing"]:
        _work[_state["chain"]][0] += 1


def _is_preparation(code: "Any") -> bool:
    """Importing and reading options are not the task's work, however many calls they take."""
    return bool(code.co_name == "_find_and_load" or code.co_filename.endswith(_PARSERS))


def _enter(frame: "Any", function: "tuple[str, str] | None") -> None:
    if function is None or _state["preparing"]:
        _state["preparing"] += 1
        _stack.append((frame, None))
    elif function not in _state["chain"]:
        if not _state["chain"] and _state["direct"] < _DIRECT_CALLS:
            _state["direct"] += 1
            emit(
                "direct",
                file=function[0],
                function=function[1],
                arguments=_arguments(frame),
                owner=_owner(frame),
            )
        _state["chain"] += (function,)
        _work.setdefault(_state["chain"], [0, 0])[0] += 1
        _stack.append((frame, function))
        _flush_now_and_then()


def _leave(function: "tuple[str, str] | None") -> None:
    if function is None:
        _state["preparing"] -= 1
    else:
        _work[_state["chain"]][1] += 1
        _state["chain"] = _state["chain"][:-1]


def _owner(frame: "Any") -> "list[str] | None":
    subject = frame.f_locals.get("self", frame.f_locals.get("cls"))
    file = getattr(sys.modules.get(class_of(subject).__module__), "__file__", None)
    return [absolute(file), class_of(subject).__name__] if file else None


def _arguments(frame: "Any") -> "dict[str, Any]":
    positional, keywords, star, stars = trampoline.parameters(frame.f_code)
    values = frame.f_locals
    bound = {name: values.get(name) for name in (*positional, *keywords, star) if name}
    bound.update(values.get(stars) or {})
    return {name: describe(value) for name, value in bound.items() if name not in ("self", "cls")}


def _flush_now_and_then() -> None:
    if time.monotonic() - _state["flushed"] > _FLUSH_SECONDS:
        _flush()


def _flush() -> None:
    """Send the totals so far, since the process may be killed at the limit."""
    _state["flushed"] = time.monotonic()
    if _state["pid"] == os.getpid():
        emit("work", chains=[[chain, *counts] for chain, counts in list(_work.items())])
