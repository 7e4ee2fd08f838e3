"""Says on standard error what is taking a while."""

import contextlib
import threading
import time
from collections.abc import Iterator

from rich.console import Console, ConsoleRenderable, RenderHook
from rich.status import Status
from rich.text import Text

from mlagentbench.host.text import escape_controls

console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)

_PLAIN_SECONDS = 15
_SLOW_SECONDS = 1


class _Printed(RenderHook):
    times = 0

    def process_renderables(self, renderables: list[ConsoleRenderable]) -> list[ConsoleRenderable]:
        self.times += 1
        return renderables


printed = _Printed()
"""What writes to standard output counts itself here too."""
console.push_render_hook(printed)


@contextlib.contextmanager
def if_slow(doing: str) -> Iterator[None]:
    """Says what is being done, if that takes a second in which nothing else is said."""
    before = printed.times

    def say() -> None:
        if printed.times == before:
            console.print(f"{doing}...")

    timer = threading.Timer(_SLOW_SECONDS, say)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


class Activity:
    """A spinner with the latest line of output. Off a terminal, a plain line now and then."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._started = self._shown = time.monotonic()
        self._spinner = Status(Text(title), console=console) if console.is_terminal else None

    def __enter__(self) -> "Activity":
        if self._spinner:
            self._spinner.start()
        else:
            console.print(f"{self._title}...")
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if self._spinner:
            self._spinner.stop()
        if kind is None:
            console.print(f"{self._title}: done in {time.monotonic() - self._started:.0f} s")

    def update(self, line: str) -> None:
        line = escape_controls(" ".join(line.split()))[:70]
        if self._spinner:
            self._spinner.update(Text.assemble(self._title, "  ", (line, "dim")))
        elif time.monotonic() - self._shown > _PLAIN_SECONDS:
            self._shown = time.monotonic()
            console.print(f"  {line}")
