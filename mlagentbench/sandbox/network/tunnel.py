"""One connection from inside a sandbox, as a file."""

import contextlib
import io
import socket
import threading
from collections.abc import Callable
from typing import Any

from mlagentbench.sandbox.guest import wire


class Tunnel(io.RawIOBase):
    """Each direction has a window, so a stalled connection holds up nothing else."""

    def __init__(self, send: Callable[[int, bytes], None]) -> None:
        self._send = send
        self._incoming = bytearray()
        self._credit = wire.WINDOW
        self._ended = self._broken = False
        self._changed = threading.Condition()
        self.on_abort: Callable[[], None] = lambda: None

    def deliver(self, kind: int, payload: bytes) -> None:
        with self._changed:
            if kind == wire.DATA and len(self._incoming) + len(payload) <= wire.WINDOW:
                self._incoming += payload
            elif kind == wire.ACK:
                self._credit += int(payload)
            elif kind == wire.END:
                self._ended = True
            else:
                self._ended = self._broken = True
                self.on_abort()
            self._changed.notify_all()

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with self._changed:
            self._changed.wait_for(lambda: self._incoming or self._ended)
            size = min(len(buffer), len(self._incoming))
            buffer[:size] = self._incoming[:size]
            del self._incoming[:size]
        if size:
            self._send(wire.ACK, b"%d" % size)
        return size

    def write(self, data: Any) -> int:
        left = memoryview(data)
        while left:
            with self._changed:
                self._changed.wait_for(lambda: self._credit > 0 or self._broken)
                if self._broken:
                    raise BrokenPipeError("the sandbox closed the connection")
                size = min(len(left), self._credit, wire.CHUNK)
                self._credit -= size
            self._send(wire.DATA, bytes(left[:size]))
            left = left[size:]
        return len(data)

    def close(self) -> None:
        if not self.closed:
            with contextlib.suppress(OSError):
                self._send(wire.END, b"")
            self.deliver(wire.ABORT, b"")
        super().close()


def splice(
    tunnel: Tunnel, reader: io.BufferedReader, connection: socket.socket, size: int | None
) -> None:
    """Copy both ways until the server has finished. At most `size` bytes go to the server."""

    def shut(how: int) -> None:
        with contextlib.suppress(OSError):
            connection.shutdown(how)

    def upload() -> None:
        left = float("inf") if size is None else size
        with contextlib.suppress(OSError, ValueError):
            while data := reader.read1(wire.CHUNK):
                if left > 0:
                    connection.sendall(data[: int(min(left, len(data)))])
                left -= len(data)
        # A client that has hung up must not leave us waiting on a silent server.
        shut(socket.SHUT_WR)

    tunnel.on_abort = lambda: shut(socket.SHUT_RDWR)
    threading.Thread(target=upload, name="sandbox-upload", daemon=True).start()
    while data := connection.recv(wire.CHUNK):
        tunnel.write(data)
