"""Opens the host's connections on a sandbox's behalf."""

import base64
import ipaddress
import socket
import urllib.request
from urllib.parse import unquote, urlsplit

from mlagentbench.sandbox.network.policy import Policy

_CONNECT_SECONDS = 20


class Refused(Exception):
    """The policy forbids this destination."""


class Upstream:
    """The way to one destination: straight there, or through the host's own proxy."""

    def __init__(self, policy: Policy, scheme: str, host: str, port: int) -> None:
        if not policy.may_resolve(host, port):
            raise Refused
        self._host, self._port = host, port
        proxy = None if _bypasses_proxy(host) else urllib.request.getproxies().get(scheme)
        self._proxy = urlsplit(proxy if "://" in proxy else f"//{proxy}") if proxy else None
        try:
            found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        except (socket.gaierror, UnicodeError) as error:
            # Behind a company's proxy, outside names often resolve only there.
            if not self._proxy:
                raise OSError(f"can't resolve {host}: {error}") from None
            found = []
        self._addresses = [str(entry[4][0]) for entry in found]
        if not policy.allows(host, port, self._addresses):
            raise Refused
        if not policy.exempts(host, port) and any(map(_is_own, self._addresses)):
            raise Refused

    @property
    def proxy_headers(self) -> str | None:
        """None if there is no proxy on the way."""
        if not self._proxy:
            return None
        if self._proxy.username is None:
            return ""
        login = unquote(f"{self._proxy.username}:{self._proxy.password or ''}")
        return f"Proxy-Authorization: Basic {base64.b64encode(login.encode()).decode()}\r\n"

    def connect(self) -> socket.socket:
        # To the addresses that were judged: a second look-up could answer differently.
        targets = [(address, self._port) for address in self._addresses]
        if self._proxy:
            targets = [(self._proxy.hostname or "", self._proxy.port or 80)]
        while True:
            try:
                connection = socket.create_connection(targets.pop(0), _CONNECT_SECONDS)
            except OSError:
                if not targets:
                    raise
            else:
                connection.settimeout(None)
                return connection


def _bypasses_proxy(host: str) -> bool:
    return host in ("localhost", "127.0.0.1", "::1") or bool(urllib.request.proxy_bypass(host))


def _is_own(address: str) -> bool:
    """A host with a public address has services on it that are no more public than loopback's."""
    ip = ipaddress.ip_address(address.partition("%")[0])
    try:
        with socket.socket(socket.AF_INET if ip.version == 4 else socket.AF_INET6) as probe:
            probe.bind((str(ip), 0))
    except OSError:
        return False
    return True
