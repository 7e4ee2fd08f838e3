"""The host's end of the stream to a sandbox. Nothing that arrives on it is trusted."""

import contextlib
import queue
import threading
import time
from collections.abc import Callable

from mlagentbench.records.errors import SandboxWrecked
from mlagentbench.sandbox.backends.base import Stream
from mlagentbench.sandbox.guest import wire
from mlagentbench.sandbox.guest.wire import Message
from mlagentbench.sandbox.network.tunnel import Tunnel


class Channel:
    """Carries one request at a time, and beside it any number of tunnels."""

    def __init__(self, stream: Stream, serve: Callable[[Tunnel, int], None]) -> None:
        self._stream, self._serve = stream, serve
        self._answers: queue.SimpleQueue[tuple[int, int, bytes] | None] = queue.SimpleQueue()
        self._tunnels: dict[int, Tunnel] = {}
        self._sending, self._asking = threading.Lock(), threading.Lock()
        self._serial = self._awaited = 0
        self.ended = threading.Event()
        self._reader = threading.Thread(target=self._read, name="sandbox-reader", daemon=True)
        self._reader.start()

    def request(
        self,
        message: Message,
        blob: bytes = b"",
        *,
        seconds: float,
        on_event: Callable[[Message], bool] | None = None,
    ) -> tuple[Message, bytes]:
        """Send a request, once, and wait for its reply. `on_event` returns True to stop it early."""
        with self._asking:
            self._serial = self._awaited = self._serial + 1
            try:
                self._send(wire.REQUEST, self._serial, wire.encode(message, blob))
                return self._await_reply(time.monotonic() + seconds, on_event)
            except (OSError, ValueError, RecursionError) as error:
                self.cancel()
                raise SandboxWrecked(str(error)) from None
            finally:
                self._awaited = 0

    def stop_writers(self) -> None:
        """From any thread, at any time."""
        self._send(wire.OVER_DISK, 0)

    def cancel(self) -> None:
        """Close the stream, which ends the sandbox."""
        self.ended.set()
        self._stream.hang_up()

    def _await_reply(
        self, deadline: float, on_event: Callable[[Message], bool] | None
    ) -> tuple[Message, bytes]:
        while True:
            try:
                answer = self._answers.get(timeout=max(0, min(deadline - time.monotonic(), 1e6)))
            except queue.Empty:
                raise TimeoutError("it stopped answering") from None
            if answer is None:
                raise ConnectionError("it ended")
            kind, number, payload = answer
            if number != self._serial:
                continue  # For a request that Ctrl-C cut short.
            message, blob = wire.decode(payload)
            if kind == wire.REPLY:
                return message, blob
            if on_event and on_event(message):
                self._send(wire.REQUEST, 0, wire.encode({"op": "stop"}))

    def _send(self, kind: int, number: int, payload: bytes = b"") -> None:
        if self.ended.is_set():
            raise ConnectionError("it ended")
        with self._sending:
            self._stream.send(wire.frame(kind, number, payload))

    def _read(self) -> None:
        frames = wire.Frames()
        with contextlib.suppress(OSError, ValueError):
            while data := self._stream.receive():
                for kind, number, payload in frames.feed(data):
                    self._dispatch(kind, number, payload)
        self.cancel()
        self._answers.put(None)
        for tunnel in list(self._tunnels.values()):
            tunnel.deliver(wire.ABORT, b"")
        with self._sending:
            self._stream.close()

    def _dispatch(self, kind: int, number: int, payload: bytes) -> None:
        if kind in (wire.REPLY, wire.EVENT):
            if number == self._awaited:
                self._answers.put((kind, number, payload))
        elif kind == wire.OPEN:
            self._open(number, int(payload))
        elif tunnel := self._tunnels.get(number):
            tunnel.deliver(kind, payload)

    def _open(self, number: int, port: int) -> None:
        if len(self._tunnels) >= 2 * wire.MAX_TUNNELS or number in self._tunnels:
            self._send(wire.END, number)
            return
        tunnel = self._tunnels[number] = Tunnel(lambda kind, data: self._send(kind, number, data))

        def serve() -> None:
            try:
                with contextlib.suppress(OSError), tunnel:
                    self._serve(tunnel, port)
            finally:
                del self._tunnels[number]

        threading.Thread(target=serve, name="sandbox-tunnel", daemon=True).start()
