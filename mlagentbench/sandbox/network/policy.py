"""Which addresses a sandbox may reach. Nothing here touches the network."""

import fnmatch
import ipaddress
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlsplit

from mlagentbench.records.errors import InputError, check_choice

MODES = ("public", "registries", "none")

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_GLOBAL_V6 = ipaddress.ip_network("2000::/3")
# Azure's host services answer on this otherwise public address.
_CLOUD_HOST = ipaddress.ip_address("168.63.129.16")


def is_public(address: str) -> bool:
    """False for loopback, private, link-local and other special addresses, however wrapped."""
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        inner = ip.ipv4_mapped or ip.sixtofour
        if ip in _NAT64:
            inner = ipaddress.IPv4Address(ip.packed[-4:])
        if inner is not None:
            return is_public(str(inner))
        if ip not in _GLOBAL_V6:
            return False
    return ip.is_global and not ip.is_multicast and ip != _CLOUD_HOST


@dataclass(frozen=True)
class Endpoint:
    """A host name or pattern, on the given ports or, with none, on every port."""

    host: str
    ports: tuple[int, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Endpoint":
        """From HOST, HOST:PORT or a URL. A URL with no port stands for ports 80 and 443."""
        is_url = "://" in text
        bare_v6 = not is_url and text.count(":") > 1 and "[" not in text
        try:
            parts = urlsplit(text if is_url else f"//[{text}]" if bare_v6 else f"//{text}")
            host, port = parts.hostname, parts.port
        except ValueError:
            host = port = None
        if not host or " " in host:
            raise InputError(f"'{text}' is not a host; write HOST, HOST:PORT or *.DOMAIN")
        return cls(host.rstrip("."), (port,) if port else (80, 443) if is_url else ())

    def covers(self, host: str, port: int) -> bool:
        named = fnmatch.fnmatchcase(host.lower().rstrip("."), self.host)
        return named and (not self.ports or port in self.ports)


@dataclass(frozen=True)
class Policy:
    mode: str
    exempt: tuple[Endpoint, ...] = ()
    registries: tuple[Endpoint, ...] = ()
    """Those of the exempt that are answered from the cache."""
    closed: tuple[Endpoint, ...] = ()
    """These are refused in every mode."""

    def __post_init__(self) -> None:
        check_choice("network", self.mode, MODES)

    def exempts(self, host: str, port: int) -> bool:
        return self._is_open(host, port) and any(one.covers(host, port) for one in self.exempt)

    def is_registry(self, host: str, port: int) -> bool:
        return self._is_open(host, port) and any(one.covers(host, port) for one in self.registries)

    def may_resolve(self, host: str, port: int) -> bool:
        """A look-up is traffic too, so a name that can't be allowed is never resolved."""
        return (self.mode == "public" and self._is_open(host, port)) or self.exempts(host, port)

    def allows(self, host: str, port: int, addresses: Iterable[str]) -> bool:
        """Whether `host`, which resolved to `addresses`, may be reached."""
        return self.exempts(host, port) or (
            self.may_resolve(host, port) and all(map(is_public, addresses))
        )

    def _is_open(self, host: str, port: int) -> bool:
        return self.mode != "none" and not any(one.covers(host, port) for one in self.closed)

    @property
    def loopback_ports(self) -> dict[int, str]:
        """The exempt ports on the host's loopback, each with its host name."""
        return {
            port: entry.host
            for entry in self.exempt
            for port in entry.ports
            if entry.host in ("localhost", "127.0.0.1") and port > 1023 and self.mode != "none"
        }
