"""Reports the calls of one function, and gets out of its way once it has seen enough."""

import _weakref
import atexit
import os
import sys

from . import configs, flatten, parsers, trampoline
from .describe import class_of, describe, fields
from .events import argv, emit, file_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PLAIN_CALLS = 20
"""Calls watched where only a return matters. The contents of this many from one file are sampled."""
_SAMPLED_ITEMS = 200_000
_CHECKED_CALLS = 2_000
"""Calls watched where arguments matter. At most `_DISTINCT_CALLS` different ones are reported."""
_DISTINCT_CALLS = 500
_MAX_RECURSION = 8
_PRODUCTS_KEPT = 16
_ATOMS = (type(None), bool, int, float, str, bytes)

_watches = []  # type: list[Watch]
_products = {}  # type: dict[int, tuple[Any, str]]
"""Objects that watched calls built or returned, by id, each with its call."""
_subjects = {}  # type: dict[int, tuple[Any, str]]
_numbers = iter(range(10**18))


class _ActiveCall:
    number = ""
    """Set if the call was reported."""
    key = frame = subject = None  # type: Any
    sampled = None  # type: Any
    """If its contents were sampled: its number, what it was given, and its `self`."""


class Watch:
    """`wanted` has its `name`, the `names` of arguments to report, and the `times` to count returns.

    With `exact`, no count is held back. With `entry`, this is a function of an entry file, and only
    calls from outside it are reported.
    """

    def __init__(self, function: "Any", file: str, wanted: "dict[str, Any]") -> None:
        self._function, self._code, self._wanted = function, function.__code__, wanted
        self._name, self._file = wanted["name"], file
        self.original = type(function)(
            self._code, function.__globals__, function.__name__, None, function.__closure__
        )
        self._stand_in = trampoline.build(self._code, self)
        self._seen, self._lines = set(), set()  # type: set[Any], set[int]
        self._limit = max(_CHECKED_CALLS if wanted["names"] else _PLAIN_CALLS, wanted["times"])
        self._calls = self._returns = self._unreported = self._depth = 0
        self._sampled, self._items = {}, 0  # type: dict[str, int], int
        function.__code__ = self._stand_in
        _watches.append(self)

    def __reduce__(self) -> "Any":
        # cloudpickle sends a script's functions to its workers with their code, and so with this.
        return rebuild, (self.original, self._file, self._wanted)

    def renew(self) -> None:
        self._calls = 0
        self._swap(self._code, self._stand_in)

    def forget(self) -> None:
        self._seen.clear()
        self._lines.clear()
        self._returns = self._unreported = 0
        self._sampled, self._items = {}, 0
        self.renew()

    def release(self) -> None:
        self._swap(self._stand_in, self._code)
        self._stand_in = self._code

    def enter(self, bound: "dict[str, Any]") -> _ActiveCall:
        call = _ActiveCall()
        self._calls += 1
        self._depth += 1
        if self._depth >= _MAX_RECURSION or self._calls >= self._limit:
            self._swap(self._stand_in, self._code)
        caller = file_of(sys._getframe(1).f_back)
        if self._wanted["named"] or caller != self._file:
            self._report(call, bound, caller)
        if self._wanted["named"] and self._sampled.get(caller, 0) < _PLAIN_CALLS:
            self._sample(call, bound, caller)
        if self._calls <= _PLAIN_CALLS and sys.getprofile() is None:
            self._catch_frame(call)
        return call

    def leave(self, call: _ActiveCall, result: "Any") -> "Any":
        line = call.frame.f_lineno if call.frame else 0
        self._finish(call)
        if call.number or (line and line not in self._lines):
            self._lines.add(line)
            emit("return", function=self._name, file=self._file, call=call.number, line=line)
        if call.sampled:
            number, given, subject = call.sampled
            made = flatten.made(result, subject, given)
            self._items += _size(made)
            emit("made", use=number, made=made)
        if call.number and self._wanted["names"]:
            built = self._code.co_name == "__init__"
            _remember(call.subject if built else result, call.number)
        self._count()
        return result

    def fail(self, call: _ActiveCall) -> None:
        self._finish(call)
        self._calls -= 1
        self._swap(self._code, self._stand_in)
        if call.number:
            self._seen.discard(call.key)
            error = sys.exc_info()[1]
            # Leaving through sys.exit() or sys.exit(0) is a way to return.
            if isinstance(error, SystemExit) and not error.code:
                emit("return", function=self._name, file=self._file, call=call.number, line=0)
            else:
                emit("raise", call=call.number, error=type(error).__name__)

    def _report(self, call: _ActiveCall, bound: "dict[str, Any]", caller: str) -> None:
        call.subject = next(iter(bound.values()), None)
        names = self._wanted["names"]
        values = {name: describe(bound[name]) for name in names if name in bound}
        uses = [made for made in map(_maker, bound.values()) if made]
        call.key = repr((values, uses, caller, type(call.subject)))
        # Each new object is reported, to tell which of them is then put to work.
        repeated = call.key in self._seen and self._code.co_name != "__init__"
        if repeated or len(self._seen) >= _DISTINCT_CALLS:
            return
        call.number = f"{os.getpid()}.{next(_numbers)}"
        self._seen.update((call.key, call.number) if call.key in self._seen else (call.key,))
        about = {"function": self._name, "file": self._file}  # type: dict[str, Any]
        if "." in self._name:
            about["classes"] = [base.__name__ for base in class_of(call.subject).__mro__]
        parsers.report_revisions()
        configs.report_globals()
        if self._wanted["entry"]:
            settings = [fields(v) for v in bound.values() if "Namespace" in type(v).__name__]
            about["options"] = [[k, describe(v), {}] for one in settings for k, v in one.items()]
            about["argv"] = argv()
        emit("call", call=call.number, arguments=values, caller=caller, uses=uses, **about)
        for watch in _watches:
            if watch is not self and self._wanted["names"]:
                watch.renew()

    def _sample(self, call: _ActiveCall, bound: "dict[str, Any]", caller: str) -> None:
        number, subject = call.number or f"{os.getpid()}.{next(_numbers)}", bound.get("self")
        given = flatten.given(bound, flatten.defaults_of(self._function))
        call.sampled = (number, given, subject)
        last = self._sampled.get(caller, 0) + 1 == _PLAIN_CALLS or self._items > _SAMPLED_ITEMS
        self._sampled[caller] = _PLAIN_CALLS if last else self._sampled.get(caller, 0) + 1
        self._items += _size(given)
        about = {"function": self._name, "file": self._file, "caller": caller, "last": last}
        name = "" if subject is None else _name_of(subject)
        emit("use", use=number, given=given, of=_maker(subject), subject=name, **about)

    def _catch_frame(self, call: _ActiveCall) -> None:
        """Hold on to the original's frame, which will tell the line that it returned from."""

        def catch(frame: "Any", event: str, _: object) -> None:
            if event == "call":
                sys.setprofile(None)
                call.frame = frame if frame.f_code is self._code else None

        sys.setprofile(catch)

    def _finish(self, call: _ActiveCall) -> None:
        call.frame = None
        self._depth -= 1
        if self._depth == _MAX_RECURSION - 1 and self._calls < self._limit:
            self._swap(self._code, self._stand_in)

    def _count(self) -> None:
        times = self._wanted["times"]
        if self._returns < times:
            self._returns += 1
            self._unreported += 1
            due = self._returns == times or self._wanted.get("exact")
            if due or self._unreported > min(times, self._returns) // 50:
                emit("count", function=self._name, file=self._file, count=self._unreported)
                self._unreported = 0

    def _swap(self, old: "Any", new: "Any") -> None:
        # If the program has put in code of its own, that stays.
        if self._function.__code__ is old:
            self._function.__code__ = new


def rebuild(original: "Any", file: str, wanted: "dict[str, Any]") -> Watch:
    copy = type(original)(original.__code__, original.__globals__, None, None, original.__closure__)
    return Watch(copy, file, wanted)


rebuild.__module__ = "_mlagentbench_watch"


def _size(samples: "dict[str, Any]") -> int:
    return sum(len(one.get("items", ())) for one in samples.values())


def _name_of(subject: "Any") -> str:
    """An id can pass to a new object, and this name can't."""
    reference, name = _subjects.get(id(subject), (lambda: None, ""))
    if reference() is not subject:
        name = f"{os.getpid()}.{next(_numbers)}"
        try:
            _subjects[id(subject)] = (_weakref.ref(subject), name)
        except TypeError:
            pass
    return name


def _remember(product: "Any", number: str) -> None:
    parts = product if type(product) is tuple and len(product) < 8 else ()
    for item in (product, *parts):
        if not isinstance(item, _ATOMS):
            try:
                reference = _weakref.ref(item)  # type: Any
            except TypeError:
                # Kept alive for a while, so that its id can't go to another object.
                reference = (item,)
            _products[id(item)] = (reference, number)
    for key in [key for key, (kept, _) in _products.items() if type(kept) is tuple][
        :-_PRODUCTS_KEPT
    ]:
        _products.pop(key, None)


def _maker(value: "Any") -> str:
    reference, number = _products.get(id(value), ((None,), ""))
    return number if (reference[0] if type(reference) is tuple else reference()) is value else ""


def start_afresh() -> None:
    """Report calls again, because another run of the program may be starting in this process."""
    for watch in _watches:
        watch.forget()


def _let_go() -> None:
    """Files that a program never closed are flushed when its globals are freed.

    The collector can't see through a code object, so a watch would keep those globals for good.
    """
    for watch in _watches:
        watch.release()
    del _watches[:]
    _products.clear()


parsers.listeners.append(start_afresh)
atexit.register(_let_go)
