"""Collects output in a fixed amount of memory."""

import os
from collections.abc import Callable

from mlagentbench.sandbox.guest.loop import Loop
from mlagentbench.sandbox.guest.wire import Message

KEPT = 2**17
"""Bytes kept from each end."""
_ONE_GO = 2**18
"""More than a pipe or a terminal holds, so one drain empties it, yet endless output can't stall us."""


class OutputBuffer:
    """The head and the tail of what was written to some descriptors since the last `take`."""

    def __init__(self, loop: Loop, on_read: Callable[[bytes], None] = lambda _: None) -> None:
        self._loop, self._on_read = loop, on_read
        self._sources: dict[int, Callable[[], object]] = {}
        self._head, self._tail = bytearray(), bytearray()
        self._size = 0

    def follow(self, fd: int, close: Callable[[], object] | None = None) -> None:
        """Read `fd` until all of its writers are gone, then close it."""
        os.set_blocking(fd, False)
        self._sources[fd] = close or (lambda: os.close(fd))
        self._loop.watch(fd, lambda: self._read(fd))

    def take(self) -> tuple[Message, bytes]:
        for fd in list(self._sources):
            self._read(fd)
        fields = {"size": self._size, "head": len(self._head)}
        data = bytes(self._head + self._tail[-KEPT:])
        self._head, self._tail, self._size = bytearray(), bytearray(), 0
        return fields, data

    def _read(self, fd: int) -> None:
        stop = self._size + _ONE_GO
        while self._size < stop:
            try:
                data = os.read(fd, 2**16)
            except BlockingIOError:
                break
            except OSError:
                data = b""
            if not data:
                self._loop.forget(fd)
                self._sources.pop(fd)()
                break
            self._on_read(data)
            self._size += len(data)
            room = KEPT - len(self._head)
            self._head += data[:room]
            self._tail += data[room:]
        del self._tail[:-KEPT]
