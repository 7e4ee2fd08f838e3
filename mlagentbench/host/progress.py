"""Shows long first-time work on standard error."""

import time

from rich.console import Console
from rich.status import Status
from rich.text import Text

from mlagentbench.host.text import escape_controls

console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)

_PLAIN_SECONDS = 15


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
