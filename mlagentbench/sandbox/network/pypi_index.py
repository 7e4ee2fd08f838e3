"""The package index that sandboxes install from (PEP 503), backed by the host's cache.

A file is reached only through its project's page, so the index shows what exists upstream and
never what is in the cache.
"""

import io
import re
from dataclasses import dataclass, replace
from html import escape
from typing import BinaryIO
from urllib.parse import quote, unquote, urlsplit

from mlagentbench.host.mirrors.pypi import PackageFile, package_index
from mlagentbench.records.errors import DownloadError, InfrastructureError
from mlagentbench.sandbox.guest.wire import PROXY_PORT

INDEX_URL = f"http://127.0.0.1:{PROXY_PORT}/simple"

_ROUTE = re.compile(r"/simple/([A-Za-z0-9][\w.-]{0,199})(?:/([^/]*))?", re.ASCII)


@dataclass(frozen=True)
class Page:
    status: int
    content_type: str
    body: BinaryIO
    hosts: tuple[str, ...] = ()
    """The servers that it stands for."""
    outage: str = ""
    """The cause, if the host's index is down as a whole."""


def look_up(path: str) -> Page:
    route = _ROUTE.fullmatch(unquote(path))
    try:
        page = route and (_file(route[1], route[2]) if route[2] else _listing(route[1]))
    except (InfrastructureError, OSError, ValueError) as error:
        cause = error if isinstance(error, InfrastructureError) else type(error).__name__
        down = isinstance(error, DownloadError) and package_index().is_down()
        return Page(502, "text/plain", io.BytesIO(f"{cause}\n".encode()), outage=str(cause) * down)
    return page or Page(404, "text/plain", io.BytesIO(b"No such package.\n"))


def _listing(project: str) -> Page | None:
    index = package_index()
    links = [_link(project, file) for file in index.installable(project)]
    if not links:
        return None
    text = "\n".join(["<!DOCTYPE html><html><body>", *links, "</body></html>"])
    return Page(200, "text/html", io.BytesIO(text.encode()), _hosts(*index.settings.indexes))


def _link(project: str, file: PackageFile) -> str:
    fragment = f"#sha256={escape(file.sha256)}" if file.sha256 else ""
    attributes = [f'href="/simple/{project}/{quote(file.name)}{fragment}"']
    if file.requires_python:
        attributes.append(f'data-requires-python="{escape(file.requires_python)}"')
    if file.yanked:
        attributes.append('data-yanked=""')
    if file.has_metadata:
        attributes.append('data-core-metadata="true"')
    return f"<a {' '.join(attributes)}>{escape(file.name)}</a>"


def _file(project: str, name: str) -> Page | None:
    index = package_index()
    file = index.files(project).get(name.removesuffix(".metadata"))
    if file is None:
        return None
    if name != file.name:
        file = replace(file, url=f"{file.url}.metadata", sha256=None)
    return Page(200, "application/octet-stream", index.fetch(file).open("rb"), _hosts(file.url))


def _hosts(*urls: str) -> tuple[str, ...]:
    return tuple(filter(None, (urlsplit(url).hostname for url in urls)))
