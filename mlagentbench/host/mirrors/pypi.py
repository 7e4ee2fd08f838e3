"""Python packages from the host's indexes, each file downloaded once into the cache."""

import json
import os
import threading
import time
from collections import OrderedDict
from dataclasses import dataclass, replace
from html.parser import HTMLParser
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from packaging.utils import canonicalize_name, parse_sdist_filename, parse_wheel_filename
from packaging.version import Version

from mlagentbench.host.cache import cache, make_once
from mlagentbench.host.downloads import Downloader
from mlagentbench.host.mirrors.pip import PipSettings, pip_settings
from mlagentbench.records.base import digest
from mlagentbench.records.errors import DownloadError

_ACCEPT = {
    "Accept": "application/vnd.pypi.simple.v1+json, text/html;q=0.1",
    "Accept-Encoding": "gzip",
}
_FRESH_SECONDS = 600
_LISTINGS_KEPT = 256


@dataclass(frozen=True, slots=True)
class PackageFile:
    name: str
    url: str
    sha256: str | None = None
    requires_python: str | None = None
    yanked: bool = False
    has_metadata: bool = False

    @property
    def release(self) -> tuple[str, Version] | None:
        """The project and version that the file's name gives."""
        parse = parse_wheel_filename if self.name.endswith(".whl") else parse_sdist_filename
        try:
            return parse(self.name.replace(".tar.bz2", ".tar.gz"))[:2]
        except ValueError:
            return None


class PackageIndex:
    """The host's index, extra indexes and find-links as one, less what its constraints forbid."""

    def __init__(self, settings: PipSettings) -> None:
        self.settings = settings
        self._downloader = Downloader()
        self._listings: OrderedDict[str, tuple[float, dict[str, PackageFile]]] = OrderedDict()
        self._lock = threading.Lock()

    def files(self, project: str) -> dict[str, PackageFile]:
        """A project's files by name, whether or not the constraints allow them."""
        project = canonicalize_name(project)
        with self._lock:
            fresh_until, files = self._listings.get(project, (0, {}))
        if time.monotonic() > fresh_until:
            files = self._list(project)
            with self._lock:
                self._listings[project] = (time.monotonic() + _FRESH_SECONDS, files)
                if len(self._listings) > _LISTINGS_KEPT:
                    self._listings.popitem(last=False)
        return files

    def installable(self, project: str) -> list[PackageFile]:
        files = list(self.files(project).values())
        allowed = self.settings.constraints.get(canonicalize_name(project))
        if allowed is None:
            return files
        return [
            file
            for file in files
            if (release := file.release) and allowed.contains(release[1], prereleases=True)
        ]

    def is_down(self) -> bool:
        """Asked of a project that every index has, so that no request of an agent's can decide it."""
        try:
            self._list("pip")
        except DownloadError:
            return True
        return False

    def fetch(self, file: PackageFile) -> Path:
        """The file on the host's disk."""
        if local := _local(file.url):
            return local
        return make_once(
            cache("packages") / digest(file.sha256 or file.url),
            lambda path: self._downloader.save(file.url, path, file.sha256),
        )

    def _list(self, project: str) -> dict[str, PackageFile]:
        pages = [f"{index.rstrip('/')}/{project}/" for index in self.settings.indexes]
        files = [file for page in pages for file in self._read(page)]
        for page in self.settings.find_links:
            files += [file for file in self._read(page) if (file.release or [""])[0] == project]
        # Of two files with one name the later is kept, so a copy on disk wins.
        return {file.name: file for file in sorted(files, key=lambda file: bool(_local(file.url)))}

    def _read(self, url: str) -> list[PackageFile]:
        if local := _local(url):
            page = local / "index.html" if local.is_dir() else local
            if page.is_file():
                return _from_html(page.read_text(errors="replace"), page.as_uri())
            return [PackageFile(path.name, path.as_uri()) for path in sorted(local.glob("*"))]
        with self._downloader.get(url, _ACCEPT) as response:
            if response.status_code in (403, 404):
                return []
            response.raise_for_status()
            remote = "json" in response.headers.get("Content-Type", "")
            files = (_from_json if remote else _from_html)(response.text, response.url)
        # A page from the network must not be able to name the host's own files.
        return [_signed(file, url) for file in files if file.url.startswith(("http:", "https:"))]


_shared: list[PackageIndex] = []
# A forked worker must not share its parent's connections.
os.register_at_fork(after_in_child=_shared.clear)


def package_index() -> PackageIndex:
    """The index that this process's sandboxes share."""
    settings = pip_settings()
    if not _shared or _shared[0].settings is not settings:
        _shared[:] = [PackageIndex(settings)]
    return _shared[0]


def _local(url: str) -> Path | None:
    parts = urlsplit(url)
    if parts.scheme == "file":
        return Path(unquote(parts.path))
    return None if parts.scheme else Path(url).expanduser().absolute()


def _signed(file: PackageFile, page: str) -> PackageFile:
    """The file with the page's credentials, if both are on one server."""
    parts = urlsplit(page)
    server = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}/"
    if parts.username is None or not file.url.startswith(server):
        return file
    return replace(file, url=f"{parts.scheme}://{parts.netloc}/{file.url.removeprefix(server)}")


def _from_json(text: str, base: str) -> list[PackageFile]:
    entries: list[dict[str, Any]] = json.loads(text).get("files", [])
    return [
        PackageFile(
            name=entry["filename"],
            url=urljoin(base, entry["url"]),
            sha256=entry.get("hashes", {}).get("sha256"),
            requires_python=entry.get("requires-python"),
            yanked=bool(entry.get("yanked")),
            has_metadata=bool(entry.get("core-metadata")),
        )
        for entry in entries
    ]


class _Anchors(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[dict[str, str | None]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a":
            self.found.append(dict(attrs))


def _from_html(text: str, base: str) -> list[PackageFile]:
    anchors = _Anchors()
    anchors.feed(text)
    files = []
    for anchor in anchors.found:
        url, fragment = urldefrag(urljoin(base, anchor.get("href") or ""))
        if name := unquote(urlsplit(url).path.rpartition("/")[2]):
            files.append(
                PackageFile(
                    name=name,
                    url=url,
                    sha256=fragment[7:] if fragment.startswith("sha256=") else None,
                    requires_python=anchor.get("data-requires-python"),
                    yanked="data-yanked" in anchor,
                    has_metadata=anchor.get("data-core-metadata", "false") != "false",
                )
            )
    return files
