"""A container's stream over a socket."""

import contextlib
import socket
import struct
from typing import Any

from mlagentbench.host.fork_safety import keep_from_children
from mlagentbench.sandbox.guest import wire

_SEND_SECONDS = 120


class SocketStream:
    def __init__(self, connection: Any) -> None:
        self._socket = connection
        connection.settimeout(None)
        if isinstance(connection, socket.socket):
            keep_from_children(connection)
        # Over SSH, Docker's SDK gives us something that is only like a socket.
        with contextlib.suppress(AttributeError, OSError):
            limit = struct.pack("ll", _SEND_SECONDS, 0)
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDTIMEO, limit)

    def send(self, data: bytes) -> None:
        self._socket.sendall(data)

    def receive(self) -> bytes:
        data: bytes = self._socket.recv(wire.CHUNK)
        return data

    def hang_up(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._socket.close()
