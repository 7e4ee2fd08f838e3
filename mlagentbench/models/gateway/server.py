"""The endpoint on loopback. Each key leads to one episode, for as long as it lasts."""

import contextlib
import functools
import json
import re
import secrets
import socket
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from werkzeug import Request, Response
from werkzeug.exceptions import HTTPException
from werkzeug.serving import ThreadedWSGIServer, WSGIRequestHandler

from mlagentbench.models.exchange import Send
from mlagentbench.models.gateway.dialects.anthropic import MESSAGES
from mlagentbench.models.gateway.dialects.base import Dialect
from mlagentbench.models.gateway.dialects.openai_chat import CHAT
from mlagentbench.models.gateway.dialects.openai_responses import RESPONSES
from mlagentbench.models.responses import MALFORMED, REFUSED
from mlagentbench.models.retries import RequestRefused, StreamCut
from mlagentbench.records.chat import Message
from mlagentbench.records.errors import ContextOverflow, EpisodeOver, InputError


@dataclass(frozen=True)
class Incoming:
    body: Message
    headers: list[tuple[str, str]]
    beta: bool
    """Its query has `beta`, as Anthropic's clients give it."""


class Malformed(Exception):
    """The provider gave an error for a reply of the model's that it couldn't read."""


class Declined(Exception):
    """The provider gave an error for a refusal."""


class _NotFound(Exception):
    pass


Route = Callable[[Incoming, Send], Message | None]
"""Answers with JSON, or else by sending events."""

_MAX_BYTES = 64 * 2**20
# Agents stop at a 401, and retry most other things for minutes.
_ERRORS: dict[type[Exception], tuple[int, str]] = {
    EpisodeOver: (401, "invalid_api_key"),
    _NotFound: (404, "not_found"),
    ContextOverflow: (400, "context_length_exceeded"),
    InputError: (400, "invalid_request"),
    RequestRefused: (400, "invalid_request"),
    # A client tries again after a malformed reply, as it would with the provider.
    Malformed: (500, MALFORMED),
    Declined: (400, REFUSED),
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

        request = Request(environ)
        # Some clients add /v1 to an address that has it.
        path = re.sub(r"^(/v1)+|/+$|(?<=/models/).*", "", request.path)
        dialect = _dialect(request, path)

        def write(text: str) -> None:
            # A client that has left changes nothing: the reply is read to its end, and paid for.
            with contextlib.suppress(OSError):
                start_stream()(text.encode())

        def send(event: Message) -> None:
            name = f"event: {event['type']}\n" if "type" in event else ""
            write(f"{name}data: {json.dumps(event)}\n\n")

        try:
            status, body = 200, self._route(request, path)(_incoming(request), send)
        except tuple(_ERRORS) as error:
            status, code = next(found for kind, found in _ERRORS.items() if isinstance(error, kind))
            body = dialect.error(status, code, str(error))
        if body is not None and not start_stream.cache_info().currsize:
            return Response(json.dumps(body), status, mimetype="application/json")(
                environ, start_response
            )
        if body is not None:
            send(body)
        elif dialect is CHAT:
            write("data: [DONE]\n\n")
        return []

    def _route(self, request: Request, path: str) -> Route:
        bearer = request.headers.get("Authorization", "").removeprefix("Bearer ").strip()
        routes = self._routes.get(bearer) or self._routes.get(request.headers.get("x-api-key", ""))
        if routes is None:
            raise EpisodeOver("the key is not that of a running episode")
        if path not in routes:
            raise _NotFound(
                f"there is no {path}; use /v1/chat/completions, /v1/messages or /v1/responses"
            )
        return routes[path]


_server: list[GatewayServer] = []
_starting = threading.Lock()


def gateway_server() -> GatewayServer:
    """One for the process, started on first use."""
    with _starting:
        _server[:] = _server or [GatewayServer()]
        return _server[0]


def _dialect(request: Request, path: str) -> Dialect:
    if path.startswith(MESSAGES.path) or "anthropic-version" in request.headers:
        return MESSAGES
    return RESPONSES if path.startswith(RESPONSES.path) else CHAT


def _incoming(request: Request) -> Incoming:
    request.max_content_length = _MAX_BYTES
    with contextlib.suppress(ValueError, RecursionError, HTTPException):
        if isinstance(body := json.loads(request.get_data() or b"{}"), dict):
            return Incoming(body, list(request.headers), "beta" in request.args)
    raise InputError(f"the request is not a JSON object of at most {_MAX_BYTES >> 20} MB")
