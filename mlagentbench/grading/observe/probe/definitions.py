"""Puts a watch on each wanted function as soon as its module has defined it.

A script calls its own functions before it has finished running, so the module's top-level lines are
traced until the last wanted function exists. Nothing is traced after that.
"""

import gc
import sys

from .events import file_of
from .watch import Watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, Iterator

_IS_FUNCTION, _ASYNC_GENERATOR = 0x01, 0x200
_Function = type(lambda: None)
_Code = type((lambda: None).__code__)

_pending = {}  # type: dict[int, list[tuple[str, CodeType, dict[str, Any]]]]
"""For each module's code, by id, the functions that it has yet to define."""
_displaced = []  # type: list[Any]
"""The program's own trace function, while ours has its place."""


def functions(code: "CodeType", prefix: str = "") -> "Iterator[tuple[str, CodeType]]":
    """The functions and methods that a module defines, by qualified name."""
    for inner in code.co_consts:
        if isinstance(inner, _Code) and not inner.co_name.startswith(("<", "__annotate")):
            if not inner.co_flags & _IS_FUNCTION:
                yield from functions(inner, prefix + inner.co_name + ".")
            elif not inner.co_flags & _ASYNC_GENERATOR:
                yield prefix + inner.co_name, inner
        elif isinstance(inner, _Code) and inner.co_name.startswith("<generic parameters"):
            yield from functions(inner, prefix)


def constructors(code: "CodeType") -> "Iterator[tuple[str, CodeType]]":
    """Each class's body, standing for the __init__ that a decorator such as dataclass may write."""
    for inner in code.co_consts:
        is_class = isinstance(inner, _Code) and not inner.co_flags & _IS_FUNCTION
        if is_class and "__init__" not in dict(functions(inner)):
            yield inner.co_name + ".__init__", inner


def expect(code: "CodeType", wanted: "list[tuple[str, CodeType, dict[str, Any]]]") -> None:
    """Watch these functions, which `code` is about to define."""
    if wanted:
        _pending[id(code)] = wanted
        if sys.gettrace() is not trace:
            _displaced[:] = [sys.gettrace()]
            sys.settrace(trace)


def trace(frame: "Any", event: str, _: object) -> "Any":
    return _trace_lines if id(frame.f_code) in _pending else None


def _trace_lines(frame: "Any", event: str, _: object) -> "Any":
    waiting = _pending.get(id(frame.f_code), [])
    last_chance = event == "return"
    for entry in list(waiting):
        name, code, wanted = entry
        passed = last_chance or frame.f_lineno > code.co_firstlineno
        if passed and _settle(frame, name, code, wanted):
            waiting.remove(entry)
    if waiting and not last_chance:
        return _trace_lines
    _pending.pop(id(frame.f_code), None)
    frame.f_trace = None
    if not _pending and sys.gettrace() is trace:
        sys.settrace(_displaced.pop() if _displaced else None)
    return None


def _settle(frame: "Any", name: str, code: "CodeType", wanted: "dict[str, Any]") -> bool:
    """Watch the function if it exists by now. False if it is worth looking again."""
    head, *path = name.split(".")
    if head not in frame.f_locals:
        # A definition under an `if` that wasn't taken.
        return bool(frame.f_lineno > _last_line(code) + 1)
    found, file = frame.f_locals[head], file_of(frame)
    for part in path:
        found = vars(found).get(part) if isinstance(found, type) else None
    if type(found).__module__.startswith("numba"):
        return True  # numba compiles the function's bytecode, which must stay as it is.
    if type(found) in (staticmethod, classmethod):
        found = found.__func__
    written_for_it = not code.co_flags & _IS_FUNCTION
    if type(found) is _Function and (found.__code__ is code or written_for_it):
        Watch(found, file, wanted)
        return True
    if written_for_it:
        return True
    # Behind a decorator.
    hidden = [item for item in gc.get_referrers(code) if type(item) is _Function]
    for function in hidden:
        Watch(function, file, wanted)
    return bool(hidden or frame.f_lineno > _last_line(code))


def _last_line(code: "CodeType") -> int:
    if hasattr(code, "co_lines"):
        return max(line or 0 for _, _, line in code.co_lines())
    line = last = code.co_firstlineno
    for step in getattr(code, "co_lnotab")[1::2]:  # noqa: B009
        line += step - 256 if step > 127 else step
        last = max(last, line)
    return last
