"""The package index that sandboxes install from (PEP 503 and 691), backed by the host's cache.

A file is reached only through its project's page, so the index shows what exists upstream and
never what is in the cache.
"""

import functools
import io
import json
import re
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote, unquote, urlsplit

from packaging.utils import canonicalize_name

from mlagentbench.host.downloads import without_credentials
from mlagentbench.host.mirrors.pypi import PackageFile, package_index, read_listing
from mlagentbench.sandbox.network.client_config import INDEX_URL
from mlagentbench.sandbox.network.proxy import Proxy

_ROUTE = re.compile(r"/([A-Za-z0-9][\w.-]{0,199})(?:/([^/]*))?", re.ASCII)
_JSON = "application/vnd.pypi.simple.v1+json"

Page = tuple[int, dict[str, str], BinaryIO]


def look_up(proxy: Proxy, url: str, accept: str) -> Page | None:
    """None unless `url` is on our index, or on an index that ours stands for."""
    index = package_index()
    settings, url = index.settings, url.partition("?")[0]
    names = (INDEX_URL, *settings.indexes[:1], settings.default_index)
    bases = (without_credentials(name).rstrip("/") for name in names)
    base = next((base for base in bases if url.startswith(f"{base}/")), "")
    if not base or not (route := _ROUTE.fullmatch(unquote(url.removeprefix(base)))):
        return None
    project, name = canonicalize_name(route[1]), route[2]
    proxy.refuse_answers(url, project)
    for host in filter(None, (urlsplit(address).hostname for address in settings.indexes)):
        proxy.count(proxy.hosts, host)
    listing = proxy.get(index.listing(project)).path
    files, allowed = read_listing(listing)
    if name and (file := files.get(name.removesuffix(".metadata"))):
        proxy.withheld.discard(project)
        download, path = proxy.get(index.file(project, file, name.removeprefix(file.name)))
        return download.status, _headers("application/octet-stream"), path.open("rb")
    if name or not allowed:
        return 404, _headers("text/plain"), io.BytesIO(b"No such package.\n")
    folder, downloads = f"{urlsplit(base).path}/{project}", proxy.network.downloads
    kind = _JSON if _JSON in accept else "text/html"
    if not downloads.offline:
        return 200, _headers(kind), io.BytesIO(_stored_page(listing, folder, kind))
    # An installer passes over a yanked file for one that we have, unless it needs that very one.
    cached = [
        replace(f, has_metadata=False, yanked=f.yanked or not downloads.has(index.file(project, f)))
        for f in allowed
    ]
    if any(ours.yanked != theirs.yanked for ours, theirs in zip(cached, allowed, strict=True)):
        proxy.withheld.add(project)
    return 200, _headers(kind), io.BytesIO(_page(cached, folder, kind))


def _headers(kind: str) -> dict[str, str]:
    return {"Content-Type": kind, "Cache-Control": "no-store"}


@functools.lru_cache(64)
def _stored_page(listing: Path, folder: str, kind: str) -> bytes:
    return _page(read_listing(listing)[1], folder, kind)


def _page(files: list[PackageFile], folder: str, kind: str) -> bytes:
    if kind == _JSON:
        entries = [_entry(folder, file) for file in files]
        name = folder.rpartition("/")[2]
        return json.dumps({"meta": {"api-version": "1.0"}, "name": name, "files": entries}).encode()
    links = (_link(folder, file) for file in files)
    return "\n".join(["<!DOCTYPE html><html><body>", *links, "</body></html>"]).encode()


def _entry(folder: str, file: PackageFile) -> dict[str, object]:
    return {
        "filename": file.name,
        "url": f"{folder}/{quote(file.name)}",
        "hashes": {"sha256": file.sha256} if file.sha256 else {},
        "requires-python": file.requires_python,
        "yanked": file.yanked,
        "core-metadata": file.has_metadata,
    }


def _link(folder: str, file: PackageFile) -> str:
    fragment = f"#sha256={file.sha256}" if file.sha256 else ""
    attributes = [f'href="{folder}/{quote(file.name)}{fragment}"']
    if file.requires_python:
        attributes.append(f'data-requires-python="{escape(file.requires_python)}"')
    if file.yanked:
        attributes.append('data-yanked=""')
    if file.has_metadata:
        attributes.append('data-core-metadata="true"')
    return f"<a {' '.join(attributes)}>{escape(file.name)}</a>"
