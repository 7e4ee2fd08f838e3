"""Sets the probe going in a new process."""

import os
import sys

from . import loading, parsers
from .events import emit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

STACK_SIGNAL = 52
"""A real-time signal, on which a process writes its threads' stacks for the supervisor."""


def start() -> None:
    with open(os.path.join(os.path.dirname(__file__), "settings"), "rb") as file:
        settings = eval(file.read())
    parsers.install()
    loading.install(settings)
    _report_crashes()
    if settings["stacks"]:
        _offer_stacks(settings["stacks"])
    emit("hello", version=list(sys.version_info[:2]))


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
