"""Carries connections to ports on the sandbox's loopback over to the host."""

import _socket
import contextlib
import select

from mlagentbench.sandbox.guest import wire
from mlagentbench.sandbox.guest.link import Link
from mlagentbench.sandbox.guest.loop import Loop


class _Connection:
    def __init__(self, connection: _socket.socket) -> None:
        self.connection = connection
        self.outgoing = bytearray()
        self.credit = wire.WINDOW
        self.client_done = self.host_done = False


class Tunnels:
    def __init__(self, loop: Loop, link: Link) -> None:
        self._loop, self._link = loop, link
        self._open: dict[int, _Connection] = {}
        self._count = 0
        link.on_tunnel = self._receive

    def listen(self, port: int) -> None:
        listener = _socket.socket()
        listener.bind(("127.0.0.1", port))
        listener.listen(wire.MAX_TUNNELS)
        listener.setblocking(False)
        self._loop.watch(listener.fileno(), lambda: self._accept(listener, port))

    def _accept(self, listener: _socket.socket, port: int) -> None:
        try:
            connection = _socket.socket(fileno=listener._accept()[0])  # type: ignore[attr-defined]
        except OSError:
            return
        if len(self._open) >= wire.MAX_TUNNELS:
            connection.close()
            return
        connection.setblocking(False)
        connection.setsockopt(_socket.IPPROTO_TCP, _socket.TCP_NODELAY, 1)
        self._count += 1
        self._open[self._count] = _Connection(connection)
        self._link.send(wire.OPEN, self._count, b"%d" % port)
        self._pump(self._count)

    def _receive(self, kind: int, number: int, payload: bytes) -> None:
        if tunnel := self._open.get(number):
            if kind == wire.DATA:
                tunnel.outgoing += payload
            elif kind == wire.ACK:
                tunnel.credit += int(payload)
            else:
                tunnel.host_done = True
            self._pump(number)

    def _pump(self, number: int) -> None:
        tunnel = self._open[number]
        fd = tunnel.connection.fileno()
        self._loop.forget(fd)
        try:
            self._move(number, tunnel)
        except OSError:
            self._link.send(wire.ABORT, number)
            tunnel.host_done = True
            tunnel.outgoing.clear()
        if tunnel.host_done and not tunnel.outgoing:
            self._open.pop(number).connection.close()
            return
        reading = select.POLLIN if tunnel.credit and not tunnel.client_done else 0
        if events := reading | (select.POLLOUT if tunnel.outgoing else 0):
            self._loop.watch(fd, lambda: self._pump(number), events)

    def _move(self, number: int, tunnel: _Connection) -> None:
        if tunnel.outgoing:
            with contextlib.suppress(BlockingIOError):
                sent = tunnel.connection.send(tunnel.outgoing)
                del tunnel.outgoing[:sent]
                self._link.send(wire.ACK, number, b"%d" % sent)
        if tunnel.credit and not tunnel.client_done:
            with contextlib.suppress(BlockingIOError):
                data = tunnel.connection.recv(min(tunnel.credit, wire.CHUNK))
                tunnel.credit -= len(data)
                tunnel.client_done = not data
                self._link.send(wire.DATA if data else wire.END, number, data)
