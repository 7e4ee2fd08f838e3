"""Measures a sandbox's disk, since few file systems offer quotas, and the room left on the host."""

import contextlib
import os
import threading
from collections.abc import Callable

from mlagentbench.records.errors import HostError, SandboxError

_FASTEST_WRITING = 2**30
"""Bytes a second. The next look comes before the room that is left could be filled at this rate."""
_SHORTEST_PAUSE = 0.25
_SLACK = 2**20
"""So that an agent that is over can still write its script."""
_FULL = 16 * 2**20
_NEARLY_FULL = 2**30
"""An installer that runs out of room deletes what it wrote, so only its complaint is left."""


def check_host(folder: str | None, output: bytes = b"") -> None:
    """What fails on a full disk is not the agent's failure."""
    try:
        disk = os.statvfs(folder or "")
    except OSError:
        return
    free = disk.f_bavail * disk.f_frsize if disk.f_favail or not disk.f_files else 0
    if free < _FULL or (free < _NEARLY_FULL and b"No space left on device" in output):
        raise HostError(f"the disk that holds {folder} is full. Make room, then resume.")


def watch(
    used: Callable[[], int], limit: int, on_excess: Callable[[], None], ended: threading.Event
) -> Callable[[], None]:
    """Call `on_excess` whenever the sandbox is over its limit and has grown, until it has `ended`.

    The function that is returned measures at once.
    """
    size, allowed, measuring = 0, limit, threading.Lock()

    def measure() -> None:
        nonlocal size, allowed
        with measuring, contextlib.suppress(OSError, SandboxError):
            if (size := used()) > allowed:
                on_excess()
                # What was written until the writers died must not count as more writing.
                ended.wait(_SHORTEST_PAUSE)
                size = used()
                allowed = size + _SLACK
            allowed = max(limit, min(allowed, size + _SLACK))

    def run() -> None:
        while not ended.wait(max(_SHORTEST_PAUSE, (limit - size) / _FASTEST_WRITING)):
            measure()

    threading.Thread(target=run, name="sandbox-disk", daemon=True).start()
    return measure
