"""An OpenAI-compatible endpoint on loopback. Each key leads to one episode, for as long as it lasts."""

import contextlib
import json
import secrets
import threading
from collections.abc import Callable, Mapping
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from mlagentbench.models.model import RequestRefused, StreamCut
from mlagentbench.records.chat import Message
from mlagentbench.records.errors import ContextOverflow, EpisodeOver, InputError

Send = Callable[[Message], None]
Route = Callable[[Message, Send], Message | None]
"""Answers a request's JSON, with JSON or else by sending events."""

_MAX_BYTES = 64 * 2**20
# Agents stop at a 401, and retry most other things for minutes.
_ERRORS: dict[type[Exception], tuple[int, str]] = {
    EpisodeOver: (401, "invalid_api_key"),
    ContextOverflow: (400, "context_length_exceeded"),
    InputError: (400, "invalid_request"),
    RequestRefused: (400, "invalid_request"),
    StreamCut: (502, "stream_cut"),
}


class GatewayServer(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _GatewayHandler, bind_and_activate=False)
        # HTTPServer's own bind looks the host's name up, which can take seconds.
        self.socket.bind(self.server_address)
        self.server_activate()
        self.port: int = self.socket.getsockname()[1]
        self.routes: dict[str, Mapping[str, Route]] = {}
        threading.Thread(
            target=self.serve_forever, args=(3600,), name="gateway", daemon=True
        ).start()

    def admit(self, routes: Mapping[str, Route]) -> str:
        key = f"sk-episode-{secrets.token_hex(20)}"
        self.routes[key] = routes
        return key

    def revoke(self, key: str) -> None:
        del self.routes[key]


_server: list[GatewayServer] = []
_starting = threading.Lock()


def gateway_server() -> GatewayServer:
    """One for the process, started on first use."""
    with _starting:
        _server[:] = _server or [GatewayServer()]
        return _server[0]


class _GatewayHandler(BaseHTTPRequestHandler):
    server: GatewayServer
    disable_nagle_algorithm = True
    _streaming = False

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_POST(self) -> None:
        try:
            data = self._read()
            key = self.headers.get("Authorization", "").removeprefix("Bearer ").strip()
            if (routes := self.server.routes.get(key)) is None:
                raise EpisodeOver("the key is not that of a running episode")
            path = self.path.partition("?")[0].removeprefix("/v1").rstrip("/")
            if path not in routes:
                self._fail(404, "not_found", f"there is no {path}; use /v1/chat/completions")
            elif (answer := routes[path](_parse(data), self._send)) is not None:
                self._answer(200, answer)
            else:
                self._event("[DONE]")
        except tuple(_ERRORS) as error:
            status, code = next(found for kind, found in _ERRORS.items() if isinstance(error, kind))
            # Clients know an overflow by OpenAI's words for it.
            start = "This model's maximum context length is exceeded: "
            self._fail(status, code, start * isinstance(error, ContextOverflow) + str(error))

    do_GET = do_POST

    def _read(self) -> bytes:
        data = bytearray()
        chunked = "chunked" in self.headers.get("Transfer-Encoding", "").lower()
        while True:
            try:
                line = self.rfile.readline(100).partition(b";")[0] if chunked else b""
                size = int(line, 16) if chunked else int(self.headers.get("Content-Length") or 0)
            except ValueError:
                raise InputError("the request's length is not a number") from None
            if not 0 <= size <= _MAX_BYTES - len(data):
                raise InputError(f"the request is larger than the limit of {_MAX_BYTES >> 20} MB")
            data += self.rfile.read(size)
            if not (chunked and self.rfile.readline(100) and size):
                return bytes(data)

    def _send(self, event: Message) -> None:
        self._event(json.dumps(event))

    def _event(self, text: str) -> None:
        # A client that has left changes nothing: the reply is read to its end, and paid for.
        with contextlib.suppress(OSError):
            if not self._streaming:
                self._streaming = True
                self._start(200, {"Content-Type": "text/event-stream"})
            self.wfile.write(f"data: {text}\n\n".encode())

    def _fail(self, status: int, code: str, message: str) -> None:
        kind = "invalid_request_error" if status < 500 else "server_error"
        body = {"error": {"message": message, "type": kind, "code": code, "param": None}}
        if self._streaming:
            self._send(body)
        else:
            self._answer(status, body)

    def _answer(self, status: int, body: Message) -> None:
        data = json.dumps(body).encode()
        self._start(status, {"Content-Type": "application/json", "Content-Length": str(len(data))})
        self.wfile.write(data)

    def _start(self, status: int, headers: dict[str, str]) -> None:
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()


def _parse(data: bytes) -> Message:
    try:
        body = json.loads(data or b"{}")
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise InputError("the request is not a JSON object")
    return body
