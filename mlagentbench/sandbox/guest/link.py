"""The guest's end of the stream to the host."""

import os
from collections.abc import Callable

from mlagentbench.sandbox.guest import wire
from mlagentbench.sandbox.guest.loop import Loop


class Link:
    """When the host goes away, this ends process 1, and with it the whole sandbox."""

    def __init__(self, loop: Loop) -> None:
        self.requests: list[tuple[int, bytes]] = []
        self.serving = 0
        """The number of the request in hand."""
        self.on_tunnel: Callable[[int, int, bytes], None] = lambda *_: None
        self.on_over_disk: Callable[[], None] = lambda: None
        self._frames = wire.Frames()
        # Children must not inherit the stream.
        self._in, self._out = os.dup(0), os.dup(1)
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        os.close(nothing)
        loop.watch(self._in, self._read)

    def send(self, kind: int, number: int = 0, payload: bytes = b"") -> None:
        data = memoryview(wire.frame(kind, number, payload))
        try:
            while data:
                data = data[os.write(self._out, data) :]
        except OSError:
            os._exit(0)

    def _read(self) -> None:
        try:
            data = os.read(self._in, wire.CHUNK)
        except OSError:
            data = b""
        if not data:
            os._exit(0)
        for kind, number, payload in self._frames.feed(data):
            if kind == wire.REQUEST:
                self.requests.append((number, payload))
            elif kind == wire.OVER_DISK:
                self.on_over_disk()
            else:
                self.on_tunnel(kind, number, payload)
