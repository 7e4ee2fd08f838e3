"""The authority that lets the proxy answer for a registry over TLS. Only sandboxes trust it."""

import functools
import ssl
from pathlib import Path

from mlagentbench.host.cache import cache, make_once


def certificate() -> bytes:
    return (_folder() / "certificate.pem").read_bytes()


def server_context(host: str) -> ssl.SSLContext:
    return _context(_folder(), host)


def _folder() -> Path:
    def make(folder: Path) -> None:
        import trustme

        authority = trustme.CA(organization_name="mlagentbench", organization_unit_name="proxy")
        folder.mkdir(mode=0o700)
        authority.cert_pem.write_to_path(str(folder / "certificate.pem"))
        authority.private_key_pem.write_to_path(str(folder / "key.pem"))

    return make_once(cache("certificates") / "authority", make)


@functools.lru_cache(64)
def _context(folder: Path, host: str) -> ssl.SSLContext:
    import trustme

    pems = ((folder / name).read_bytes() for name in ("certificate.pem", "key.pem"))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA.from_pem(*pems).issue_cert(host).configure_cert(context)
    return context
