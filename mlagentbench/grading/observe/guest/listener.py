"""Receives the probe's events. The kernel says which process sent each one."""

import _socket
import contextlib
import struct
from collections.abc import Callable

from mlagentbench.sandbox.guest import wire
from mlagentbench.sandbox.guest.loop import Loop

_ADDRESS = "\0mlagentbench-probe"
_MAX_EVENT = 2**23
_MAX_CONNECTIONS = 256


class Listener:
    def __init__(self, loop: Loop, deliver: Callable[[int, "wire.Message", bytes], None]) -> None:
        self._loop, self._deliver = loop, deliver
        self._open: dict[_socket.socket, bytearray] = {}
        self._socket = _socket.socket(_socket.AF_UNIX)
        self._socket.bind(_ADDRESS)
        self._socket.listen(_MAX_CONNECTIONS)
        self._socket.setblocking(False)
        loop.watch(self._socket.fileno(), self.drain)

    def drain(self) -> None:
        """Deliver, in order, every event that has been sent in full."""
        with contextlib.suppress(OSError):
            while len(self._open) < 2 * _MAX_CONNECTIONS:
                connection = _socket.socket(fileno=self._socket._accept()[0])  # type: ignore[attr-defined]
                connection.setblocking(False)
                self._open[connection] = bytearray()
                self._loop.watch(connection.fileno(), self.drain)
        for connection, received in list(self._open.items()):
            try:
                while (data := connection.recv(2**18)) and len(received) < _MAX_EVENT:
                    received += data
            except BlockingIOError:
                continue
            except OSError:
                received.clear()
            peer = connection.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, 12)
            self._loop.forget(connection.fileno())
            del self._open[connection]
            connection.close()
            with contextlib.suppress(ValueError, TypeError, KeyError, RecursionError):
                self._deliver(struct.unpack("3i", peer)[0], *wire.decode(bytes(received)))
