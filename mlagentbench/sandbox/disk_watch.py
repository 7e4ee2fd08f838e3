"""Holds a sandbox to its disk limit by measuring it, since few file systems offer quotas."""

import contextlib
import threading
from collections.abc import Callable

from mlagentbench.records.errors import SandboxError

_FASTEST_WRITING = 2**30
"""Bytes a second. The next look comes before the room that is left could be filled at this rate."""
_SHORTEST_PAUSE = 0.25
_SLACK = 2**20
"""So that an agent that is over can still write its script."""


def watch(
    used: Callable[[], int], limit: int, on_excess: Callable[[], None], ended: threading.Event
) -> None:
    """Call `on_excess` whenever the sandbox is over its limit and has grown, until it has `ended`."""

    def run() -> None:
        size, allowed = 0, limit
        while not ended.wait(max(_SHORTEST_PAUSE, (limit - size) / _FASTEST_WRITING)):
            with contextlib.suppress(OSError, SandboxError):
                if (size := used()) > allowed:
                    on_excess()
                    # What was written until the writers died must not count as more writing.
                    ended.wait(_SHORTEST_PAUSE)
                    size = used()
                    allowed = size + _SLACK
                allowed = max(limit, min(allowed, size + _SLACK))

    threading.Thread(target=run, name="sandbox-disk", daemon=True).start()
