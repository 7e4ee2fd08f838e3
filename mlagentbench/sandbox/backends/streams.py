"""Streams over sockets."""

import contextlib
import socket
import struct
from typing import Any

from mlagentbench.host.fork_safety import keep_from_children
from mlagentbench.sandbox.guest import wire

_SEND_SECONDS = 120
_DOCKER_HEADER = struct.Struct("!BxxxI")
_DOCKER_STDOUT = 1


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


class AttachStream(SocketStream):
    """Docker's attach connection, on which standard output and error come in labelled pieces."""

    def __init__(self, attached: Any) -> None:
        super().__init__(getattr(attached, "_sock", attached))
        self.errors = b""
        self._attached = attached
        self._buffer = bytearray()

    def receive(self) -> bytes:
        buffer, output = self._buffer, bytearray()
        while not output and (data := super().receive()):
            buffer += data
            while len(buffer) >= _DOCKER_HEADER.size:
                source, size = _DOCKER_HEADER.unpack_from(buffer)
                end = _DOCKER_HEADER.size + size
                if len(buffer) < end:
                    break
                if source == _DOCKER_STDOUT:
                    output += buffer[_DOCKER_HEADER.size : end]
                else:
                    self.errors = (self.errors + buffer[_DOCKER_HEADER.size : end])[-2000:]
                del buffer[:end]
        return bytes(output)

    def close(self) -> None:
        if response := getattr(self._attached, "_response", None):
            response.close()
        self._attached.close()
        super().close()
