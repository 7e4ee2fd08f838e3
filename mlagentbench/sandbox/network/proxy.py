"""The HTTP proxy through which a sandbox downloads."""

import contextlib
import io
import socket
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler
from typing import Any
from urllib.parse import urlsplit

from mlagentbench.records.errors import DownloadError
from mlagentbench.sandbox.guest import wire
from mlagentbench.sandbox.network import pypi_index
from mlagentbench.sandbox.network.policy import Policy
from mlagentbench.sandbox.network.tunnel import Tunnel
from mlagentbench.sandbox.network.upstream import Refused, Upstream

_HOSTS_KEPT = 1000
_HOP_HEADERS = ("connection", "keep-alive", "host", "proxy-connection", "proxy-authorization")


class Proxy:
    """Serves one episode's connections, and counts them by host."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.hosts: Counter[str] = Counter()
        self.refused: Counter[str] = Counter()
        self.own_ports: set[int] = set()
        """Servers of ours on the host's loopback, which any policy allows."""
        self._outage = ""
        self._lock = threading.Lock()

    def check(self) -> None:
        """Raise DownloadError if an install has failed, since the last check, for the host's index."""
        outage, self._outage = self._outage, ""
        if outage:
            raise DownloadError(f"the host's package index is down: {outage}")

    def note_outage(self, cause: str) -> None:
        self._outage = cause or self._outage

    def serve(self, tunnel: Tunnel, port: int) -> None:
        if port == wire.PROXY_PORT:
            _ProxyHandler(self, tunnel)
        elif port in self.own_ports:
            with socket.create_connection(("127.0.0.1", port)) as connection:
                _splice(tunnel, io.BufferedReader(tunnel), connection, None)
        elif host := self.policy.loopback_ports.get(port):
            with self.reach("http", host, port).connect() as connection:
                _splice(tunnel, io.BufferedReader(tunnel), connection, None)

    def reach(self, scheme: str, host: str, port: int) -> Upstream:
        counter = self.hosts
        try:
            return Upstream(self.policy, scheme, host, port)
        except Refused:
            counter = self.refused
            raise
        finally:
            self.count(counter, host)

    def count(self, counter: Counter[str], host: str) -> None:
        with self._lock:
            counter[host[:253] if host in counter or len(counter) < _HOSTS_KEPT else "others"] += 1


class _ProxyHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    error_message_format = "%(explain)s\n"
    error_content_type = "text/plain"
    rfile: io.BufferedReader

    def __init__(self, proxy: Proxy, tunnel: Tunnel) -> None:
        self._proxy, self._tunnel = proxy, tunnel
        self.rfile, self.wfile = io.BufferedReader(tunnel), tunnel  # type: ignore[assignment]
        self.handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def version_string(self) -> str:
        return "mlagentbench"

    def do_GET(self) -> None:
        mode = self._proxy.policy.mode
        try:
            target = urlsplit(f"//{self.path}" if self.command == "CONNECT" else self.path)
            host, port = target.hostname, target.port or 80
            if mode == "none" and not host:
                raise Refused
            if not host or (host, port) == ("127.0.0.1", wire.PROXY_PORT):
                self._serve_packages(target.path)
            else:
                self._forward(host, port)
        except Refused:
            self.send_error(403, f"Refused by the sandbox's network policy ({mode})")
        except ValueError:
            self.send_error(400, "Not a valid address")

    do_CONNECT = do_DELETE = do_HEAD = do_OPTIONS = do_PATCH = do_POST = do_PUT = do_GET

    def _serve_packages(self, path: str) -> None:
        if self._proxy.policy.mode == "none":
            raise Refused
        if self.command not in ("GET", "HEAD"):
            self.send_error(405, "The package index is read-only")
            return
        page = pypi_index.look_up(path)
        self._proxy.note_outage(page.outage)
        for host in page.hosts:
            self._proxy.count(self._proxy.hosts, host)
        with page.body as body:
            self.send_response(page.status)
            self.send_header("Content-Type", page.content_type)
            self.send_header("Content-Length", str(body.seek(0, io.SEEK_END)))
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            body.seek(0)
            while self.command == "GET" and (data := body.read(wire.CHUNK)):
                self._tunnel.write(data)

    def _forward(self, host: str, port: int) -> None:
        self.close_connection = True
        connecting = self.command == "CONNECT"
        try:
            upstream = self._proxy.reach("https" if connecting else "http", host, port)
            connection = upstream.connect()
        except OSError as error:
            self.send_error(502, "Can't reach that host", str(error))
            return
        with connection:
            if connecting and upstream.proxy_headers is None:
                self._tunnel.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            else:
                connection.sendall(self._head(host, port, upstream.proxy_headers))
            # Only this request's body follows, so that a second request can't ride along unjudged.
            size = None if connecting else int(self.headers.get("Content-Length") or 0)
            if "Transfer-Encoding" in self.headers and upstream.proxy_headers is None:
                size = None
            _splice(self._tunnel, self.rfile, connection, size)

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


def _splice(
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
