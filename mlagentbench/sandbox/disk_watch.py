"""Holds a sandbox to its disk limit by measuring it, since few file systems offer quotas."""

import contextlib
import threading
from collections.abc import Callable

from mlagentbench.records.errors import SandboxError

_FASTEST_WRITING = 2**30
"""Bytes a second. The next look comes before the room that is left could be filled at this rate."""
_SHORTEST_PAUSE = 0.25


def watch(
    used: Callable[[], int], limit: int, on_excess: Callable[[], None], ended: threading.Event
) -> None:
    """Call `on_excess` whenever the sandbox is over its limit and has grown, until it has `ended`."""

    def run() -> None:
        size = 0
        while not ended.wait(max(_SHORTEST_PAUSE, (limit - size) / _FASTEST_WRITING)):
            with contextlib.suppress(OSError, SandboxError):
                before, size = size, used()
                # A little slack, so that an agent that is over can still write its script.
                if size > max(limit, before + 2**20):
                    on_excess()

    threading.Thread(target=run, name="sandbox-disk", daemon=True).start()
