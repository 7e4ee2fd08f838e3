"""Answers a sandbox's connections: as an HTTP proxy, and for each registry from the cache."""

import contextlib
import io
import socket
import threading
from collections.abc import Mapping
from http.server import BaseHTTPRequestHandler
from typing import Any, BinaryIO
from urllib.parse import urlsplit

from urllib3.exceptions import HTTPError

from mlagentbench.host.download_cache import Served
from mlagentbench.records.errors import DownloadError, InfrastructureError
from mlagentbench.sandbox.guest import wire
from mlagentbench.sandbox.network import authority, pypi_index
from mlagentbench.sandbox.network.proxy import Proxy
from mlagentbench.sandbox.network.tunnel import Tunnel, splice
from mlagentbench.sandbox.network.upstream import Refused

_HOP_HEADERS = ("connection", "keep-alive", "host", "proxy-connection", "proxy-authorization")
_MAX_UPLOAD_BYTES = 16 * 2**20
_OWN = f"http://127.0.0.1:{wire.PROXY_PORT}"


def serve(proxy: Proxy, tunnel: Tunnel, port: int) -> None:
    """Serve a connection that was made to `port` of the sandbox's loopback."""
    reader: io.BufferedReader = io.BufferedReader(tunnel)
    host = proxy.policy.loopback_ports.get(port)
    if port == wire.PROXY_PORT:
        _Handler(proxy, tunnel, reader, tunnel)
    elif port in proxy.own_ports:
        with socket.create_connection(("127.0.0.1", port)) as connection:
            splice(tunnel, reader, connection, None)
    elif host and proxy.policy.is_registry(host, port):
        _serve_registry(proxy, tunnel, reader, host, port)
    elif host:
        with contextlib.suppress(Refused), proxy.reach("http", host, port).connect() as connection:
            splice(tunnel, reader, connection, None)


def _serve_registry(
    proxy: Proxy, tunnel: Tunnel, reader: io.BufferedReader, host: str, port: int
) -> None:
    """Stand in for the registry, since what passes through a tunnel can't be cached or checked."""
    if reader.peek(1)[:1] != b"\x16":
        _Handler(proxy, tunnel, reader, tunnel, _origin("http", host, port))
        return

    def decrypt() -> None:
        with (
            contextlib.suppress(OSError),
            inner,
            authority.server_context(host).wrap_socket(inner, server_side=True) as tls,
            tls.makefile("rwb") as stream,
        ):
            _Handler(proxy, tunnel, stream, stream, _origin("https", host, port))

    inner, outer = socket.socketpair()
    threading.Thread(target=decrypt, name="sandbox-tls", daemon=True).start()
    with outer:
        splice(tunnel, reader, outer, None)


def _origin(scheme: str, host: str, port: int) -> str:
    name = f"[{host}]" if ":" in host else host.rstrip(".")
    return f"{scheme}://{name}" + ("" if port == {"http": 80, "https": 443}[scheme] else f":{port}")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    error_message_format = "%(explain)s\n"
    error_content_type = "text/plain"
    rfile: io.BufferedReader

    def __init__(
        self, proxy: Proxy, tunnel: Tunnel, reader: Any, writer: Any, origin: str = ""
    ) -> None:
        """With `origin`, the client takes this for that registry, and not for a proxy."""
        self._proxy, self._tunnel, self._origin = proxy, tunnel, origin
        self.rfile, self.wfile = reader, writer
        self.handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def version_string(self) -> str:
        return "mlagentbench"

    def do_GET(self) -> None:
        policy = self._proxy.policy
        try:
            if policy.mode == "none" and self.path.startswith("/"):
                raise Refused
            target = urlsplit(f"//{self.path}" if self.command == "CONNECT" else self.path)
            host, port = target.hostname or "", target.port or 80
            path = f"{target.path}?{target.query}" if target.query else target.path
            if self._origin or not host or (host, port) == ("127.0.0.1", wire.PROXY_PORT):
                self._serve(self._origin or _OWN, path)
            elif not policy.is_registry(host, port):
                self._forward(host, port)
            elif self.command == "CONNECT":
                self.close_connection = True
                self.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
                _serve_registry(self._proxy, self._tunnel, self.rfile, host, port)
            else:
                self._serve(_origin("http", host, port), path)
        except Refused as why:
            usual = f"Refused by the sandbox's network policy ({policy.mode})"
            self.send_error(403, str(why) or usual)
        except InfrastructureError as error:
            # Clients try a 5xx again, and the host has done that.
            self.send_error(424, "The registry did not deliver this", str(error))
        except ValueError:
            self.send_error(400, "Not a valid address")

    do_CONNECT = do_DELETE = do_HEAD = do_OPTIONS = do_PATCH = do_POST = do_PUT = do_GET

    def _serve(self, origin: str, path: str) -> None:
        proxy, reading = self._proxy, self.command in ("GET", "HEAD")
        if proxy.policy.mode == "none" or not path.startswith("/"):
            raise Refused
        proxy.refuse_answers(url := origin + path)
        if origin == _OWN and not reading:
            self.send_error(405, "The package index is read-only")
        elif reading and (page := pypi_index.look_up(proxy, url, self.headers.get("Accept", ""))):
            self._send_body(*page)
        elif origin == _OWN:
            self.send_error(404, "Not found")
        else:
            proxy.count(proxy.hosts, urlsplit(origin).hostname or "")
            shared = reading and "Authorization" not in self.headers
            get, body = proxy.network.registries.get, self.command == "GET"
            if served := shared and get(url, proxy.get, body=body):
                self._send(served)
            else:
                self._pass_on(url)

    def _send(self, served: Served) -> None:
        self._send_body(served.download.status, served.download.headers, served.path.open("rb"))

    def _send_body(self, status: int, headers: Mapping[str, str], body: BinaryIO) -> None:
        with body:
            start, end = 0, (size := body.seek(0, io.SEEK_END))
            headers = {"Content-Length": str(size), "Accept-Ranges": "bytes", **headers}
            if status == 200 and self.command == "GET" and "Range" in self.headers:
                from werkzeug.http import parse_range_header

                asked = parse_range_header(self.headers["Range"])
                if part := asked and asked.range_for_length(size):
                    status, (start, end) = 206, part
                    headers["Content-Length"] = str(end - start)
                    headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
            self._send_head(status, headers)
            body.seek(start)
            while self.command == "GET" and (data := body.read(min(wire.CHUNK, end - body.tell()))):
                self.wfile.write(data)

    def _send_head(self, status: int, headers: Mapping[str, str]) -> None:
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _pass_on(self, url: str) -> None:
        """Make a request that can't be cached, such as a search or one with the agent's own login."""
        size = int(self.headers.get("Content-Length") or 0)
        if not 0 <= size <= _MAX_UPLOAD_BYTES or "Transfer-Encoding" in self.headers:
            self.send_error(413, "A registry takes no large upload from a sandbox")
            return
        headers = {k: v for k, v in self.headers.items() if k.lower() not in _HOP_HEADERS}
        network, data = self._proxy.network, self.rfile.read(size)
        if network.downloads.offline:
            self._proxy.note_undelivered(cause := f"{url} can't be cached, and the run is offline")
            raise DownloadError(cause)
        ask = network.registries.downloader.get
        with ask(url, headers, self.command, data=data, allow_redirects=False) as response:
            hops = (*_HOP_HEADERS, "transfer-encoding")
            kept = {k: v for k, v in response.headers.items() if k.lower() not in hops}
            self._send_head(response.status_code, {**kept, "Connection": "close"})
            with contextlib.suppress(HTTPError):
                self.wfile.writelines(response.raw.stream(wire.CHUNK, decode_content=False))

    def _forward(self, host: str, port: int) -> None:
        self.close_connection = True
        connecting = self.command == "CONNECT"
        self._proxy.refuse_answers(self.path)
        try:
            upstream = self._proxy.reach("https" if connecting else "http", host, port)
            connection = upstream.connect()
        except OSError as error:
            self.send_error(502, "Can't reach that host", str(error))
            return
        with connection:
            if connecting and upstream.proxy_headers is None:
                self.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            else:
                connection.sendall(self._head(host, port, upstream.proxy_headers))
            # Only this request's body follows, so that a second request can't ride along unjudged.
            size = None if connecting else int(self.headers.get("Content-Length") or 0)
            if "Transfer-Encoding" in self.headers and upstream.proxy_headers is None:
                size = None
            splice(self._tunnel, self.rfile, connection, size)

    def _head(self, host: str, port: int, proxy_headers: str | None) -> bytes:
        authority = f"[{host}]" if ":" in host else host
        if self.command == "CONNECT":
            line = f"CONNECT {authority}:{port} HTTP/1.1\r\nHost: {authority}:{port}\r\n"
            return f"{line}{proxy_headers}\r\n".encode("latin-1")
        authority += "" if port == 80 else f":{port}"
        parts = urlsplit(self.path)
        target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
        if proxy_headers is not None:
            target = f"http://{authority}{target}"
        kept = (f"{k}: {v}\r\n" for k, v in self.headers.items() if k.lower() not in _HOP_HEADERS)
        head = f"{self.command} {target} HTTP/1.1\r\nHost: {authority}\r\n{''.join(kept)}"
        return f"{head}{proxy_headers or ''}Connection: close\r\n\r\n".encode("latin-1")
