"""Sets the probe going in a new process."""

import _io
import atexit
import os
import sys

from . import configs, loading, parsers, watch
from .events import emit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

STACK_SIGNAL = 52
"""A real-time signal, on which a process writes its threads' stacks for the supervisor."""

_hidden = []  # type: list[Any]


def greet() -> "Callable[[], None]":
    """Claim this process, and go out of an import's reach. Returns what starts the probe."""
    with _io.open(os.path.join(os.path.dirname(__file__), "settings"), "rb") as file:
        settings = eval(file.read())
    emit("hello")
    for name in [name for name in sys.modules if name.startswith(__package__)]:
        _hidden.append(sys.modules.pop(name))
    # A watched function that is sent to a worker is rebuilt there through this name.
    sys.modules[watch.rebuild.__module__] = door = type(sys)(watch.rebuild.__module__)
    vars(door).update(rebuild=watch.rebuild)
    return lambda: _start(settings)


def _start(settings: "dict[str, Any]") -> None:
    parsers.install()
    configs.install()
    atexit.register(_finish)
    loading.install(settings)
    _report_crashes()
    if settings["stacks"]:
        _offer_stacks(settings["stacks"])


def _finish() -> None:
    """Report the last settings, and what else can make a result differ from run to run."""
    parsers.report_revisions(last=True)
    configs.report_globals(last=True)
    packages = [(name, module) for name, module in list(sys.modules.items()) if "." not in name]
    found = [
        (name, vars(one).get("__version__")) for name, one in packages if type(one) is type(os)
    ]
    versions = {name: version for name, version in found if isinstance(version, str)}
    emit("finished", versions=versions, random=_random_states())


def _random_states() -> "list[int]":
    """A word from the state of each global generator that has been drawn from."""
    states = []
    try:
        if "random" in sys.modules:
            state = sys.modules["random"].getstate()[1]
            states.append((state[1], state[-1]))
        if "numpy.random" in sys.modules:
            state = sys.modules["numpy.random"].get_state()
            states.append((int(state[1][1]), state[2]))
    except Exception:
        pass  # Another module of the same name.
    return [word for word, position in states if position < 623]


def _report_crashes() -> None:
    show = sys.excepthook

    def excepthook(kind: "Any", error: "Any", traceback: "Any") -> None:
        show(kind, error, traceback)
        line = getattr(error, "text", None) if isinstance(error, SyntaxError) else None
        emit("crash", error=kind.__name__, message=str(error)[:500], line=line or "")

    sys.excepthook = excepthook


def _offer_stacks(folder: str) -> None:
    # faulthandler answers from C, so a process that is deep in a numerical library answers too.
    import faulthandler

    try:
        fd = os.open(f"{folder}/{os.getpid()}", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o666)
        faulthandler.register(STACK_SIGNAL, fd, all_threads=True)
    except OSError:
        pass
