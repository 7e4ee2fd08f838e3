"""An OpenAI-compatible endpoint on loopback. Each key leads to one episode, for as long as it lasts."""

import contextlib
import functools
import json
import secrets
import socket
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from werkzeug import Request, Response
from werkzeug.exceptions import HTTPException
from werkzeug.serving import ThreadedWSGIServer, WSGIRequestHandler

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


class _QuietHandler(WSGIRequestHandler):
    disable_nagle_algorithm = True
    # A stream then ends with its connection, which a client of either version can read.
    protocol_version = "HTTP/1.0"

    def log(self, *_: Any) -> None:
        pass


class GatewayServer:
    def __init__(self) -> None:
        self._routes: dict[str, Mapping[str, Route]] = {}
        # The server's own bind would look the host's name up, which can take seconds.
        with socket.create_server(("127.0.0.1", 0), backlog=1024) as listener:
            self.port: int = listener.getsockname()[1]
            server = ThreadedWSGIServer(
                "127.0.0.1", self.port, self._serve, _QuietHandler, fd=listener.fileno()
            )
        threading.Thread(
            target=server.serve_forever, args=(3600,), name="gateway", daemon=True
        ).start()

    def admit(self, routes: Mapping[str, Route]) -> str:
        key = f"sk-episode-{secrets.token_hex(20)}"
        self._routes[key] = routes
        return key

    def revoke(self, key: str) -> None:
        del self._routes[key]

    def _serve(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        start_stream = functools.cache(
            lambda: start_response("200 OK", [("Content-Type", "text/event-stream")])
        )

        def send(event: Message | None) -> None:
            # A client that has left changes nothing: the reply is read to its end, and paid for.
            with contextlib.suppress(OSError):
                start_stream()(f"data: {json.dumps(event) if event else '[DONE]'}\n\n".encode())

        status, body = self._answer(Request(environ), send)
        if body is None or start_stream.cache_info().currsize:
            send(body)
            return []
        return Response(json.dumps(body), status, mimetype="application/json")(
            environ, start_response
        )

    def _answer(self, request: Request, send: Send) -> tuple[int, Message | None]:
        key = request.headers.get("Authorization", "").removeprefix("Bearer ").strip()
        path = request.path.removeprefix("/v1").rstrip("/")
        try:
            if (routes := self._routes.get(key)) is None:
                raise EpisodeOver("the key is not that of a running episode")
            if path not in routes:
                return _error(404, "not_found", f"there is no {path}; use /v1/chat/completions")
            return 200, routes[path](_body(request), send)
        except tuple(_ERRORS) as error:
            status, code = next(found for kind, found in _ERRORS.items() if isinstance(error, kind))
            # Clients know an overflow by OpenAI's words for it.
            start = "This model's maximum context length is exceeded: "
            return _error(status, code, start * isinstance(error, ContextOverflow) + str(error))


_server: list[GatewayServer] = []
_starting = threading.Lock()


def gateway_server() -> GatewayServer:
    """One for the process, started on first use."""
    with _starting:
        _server[:] = _server or [GatewayServer()]
        return _server[0]


def _body(request: Request) -> Message:
    request.max_content_length = _MAX_BYTES
    with contextlib.suppress(ValueError, RecursionError, HTTPException):
        if isinstance(body := json.loads(request.get_data() or b"{}"), dict):
            return body
    raise InputError(f"the request is not a JSON object of at most {_MAX_BYTES >> 20} MB")


def _error(status: int, code: str, message: str) -> tuple[int, Message]:
    kind = "invalid_request_error" if status < 500 else "server_error"
    return status, {"error": {"message": message, "type": kind, "code": code, "param": None}}
