"""Python packages from the host's indexes."""

import contextlib
import functools
import json
import os
import re
import shutil
import threading
import time
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from html.parser import HTMLParser
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name, parse_sdist_filename, parse_wheel_filename
from packaging.version import Version

from mlagentbench.host.bodies import check_body
from mlagentbench.host.cache import Scratch
from mlagentbench.host.download_cache import FRESH_SECONDS, Fetched, Resource
from mlagentbench.host.downloads import Downloader, without_credentials
from mlagentbench.host.mirrors.pip import PipSettings, pip_settings
from mlagentbench.records.base import digest
from mlagentbench.records.errors import DownloadError

_ACCEPT = {
    "Accept": "application/vnd.pypi.simple.v1+json, text/html;q=0.1",
    "Accept-Encoding": "gzip",
}
_LISTINGS_KEPT = 256
_REFUSALS = (401, 403, 404, 410)


@dataclass(frozen=True, slots=True)
class PackageFile:
    name: str
    url: str = ""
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
    """The host's index, extra indexes and find-links, as one."""

    def __init__(self, settings: PipSettings) -> None:
        self.settings = settings
        self._downloader = Downloader(tries=1)
        self._listings: OrderedDict[str, tuple[float, dict[str, PackageFile]]] = OrderedDict()
        self._lock = threading.Lock()

    def files(self, project: str) -> dict[str, PackageFile]:
        """A project's files by name, as the indexes list them now."""
        project = canonicalize_name(project)
        with self._lock:
            fresh_until, files = self._listings.get(project, (0, {}))
        if time.monotonic() > fresh_until:
            files = self._list(project)
            with self._lock:
                self._listings[project] = (time.monotonic() + FRESH_SECONDS, files)
                if len(self._listings) > _LISTINGS_KEPT:
                    self._listings.popitem(last=False)
        return files

    def listing(self, project: str) -> Resource:
        """The project's files, for `read_listing`. It has no addresses, so any mirror will do."""
        project = canonicalize_name(project)

        def fetch(body: Path, _known: Mapping[str, str]) -> Fetched:
            files = (asdict(replace(file, url="")) for file in self.files(project).values())
            allowed = self.settings.constraints.get(project)
            listing = {"files": list(files), "allowed": allowed and str(allowed)}
            body.write_text(json.dumps(listing))
            return Fetched()

        source = self._source(project)
        return Resource(f"pypi:{project}", fetch, self._check_pages, index=True, source=source)

    def file(self, project: str, file: PackageFile, suffix: str = "") -> Resource:
        """A file of the project's listing. With the suffix .metadata, it is the file's metadata."""
        project = canonicalize_name(project)

        def fetch(body: Path, _known: Mapping[str, str]) -> Fetched:
            if not (listed := self.files(project).get(file.name)):
                return Fetched(404)
            self._save(listed.url + suffix, body, hashed=bool(sha256))
            return Fetched()

        name, sha256 = f"pypi:{project}/{file.name}{suffix}", None if suffix else file.sha256
        source = file.sha256 or self._source(project)
        return Resource(name, fetch, self._check_files, sha256=sha256, source=source)

    def _source(self, project: str) -> str:
        pages = filter(None, map(_local, (*self._pages(project), *self.settings.find_links)))
        return digest(self.settings, [page.stat().st_mtime for page in pages if page.exists()])

    def _save(self, url: str, body: Path, *, hashed: bool) -> None:
        if not (local := _local(url)):
            self._downloader.save(url, body, None)
            if not hashed:
                check_body(url, body)
        elif local.is_file():
            shutil.copyfile(local, body)
        else:
            raise DownloadError(f"{local.name} is listed, and is not there")

    def _check_pages(self) -> list[PackageFile]:
        """Some project's files on the main index. Raises DownloadError if it lists none."""
        index = next(iter(self.settings.indexes), "")
        if not index or _local(index):
            return []
        for project in self._usual_projects(index):
            if files := _of(project, self._read(self._pages(project)[0])):
                return files
        raise DownloadError(f"{without_credentials(index)} lists no package, not even pip")

    def _usual_projects(self, index: str) -> Iterator[str]:
        yield "pip"
        with self._downloader.get(f"{index.rstrip('/')}/", {"Accept": "text/html"}) as response:
            anchors = _Anchors()
            anchors.feed(next(response.iter_content(1 << 14), b"").decode(errors="replace"))
        for anchor in anchors.found[:5]:
            yield canonicalize_name((anchor.get("href") or "").rstrip("/").rpartition("/")[2])

    def _check_files(self) -> None:
        """A mirror may withhold the newest releases or the oldest, so several are tried."""
        files = self._check_pages()
        for file in dict.fromkeys([*files[-1:], *files[len(files) // 2 :][:1], *files[:1]]):
            with Scratch() as scratch, contextlib.suppress(DownloadError):
                self._downloader.save(file.url, scratch / "file", file.sha256)
                return check_body(file.url, scratch / "file")
        if files:
            raise DownloadError("the index delivers no package")
        return None

    def _pages(self, project: str) -> list[str]:
        return [f"{index.rstrip('/')}/{project}/" for index in self.settings.indexes]

    def _list(self, project: str) -> dict[str, PackageFile]:
        listed = [_of(project, self._read(page)) for page in self._pages(project)]
        if listed and not listed[0]:
            # An index that is down may say that it has no such project, or send a notice.
            self._check_pages()
            listed[0] = _of(project, self._read(self._pages(project)[0]))
        files = [file for page in listed for file in page]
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
        files = []
        with self._downloader.get(url, _ACCEPT) as response:
            if response.status_code in _REFUSALS:
                return []
            response.raise_for_status()
            remote = "json" in response.headers.get("Content-Type", "")
            with contextlib.suppress(ValueError, KeyError, AttributeError):
                files = (_from_json if remote else _from_html)(response.text, response.url)
        # A page from the network must not be able to name the host's own files.
        return [_signed(file, url) for file in files if file.url.startswith(("http:", "https:"))]


@functools.lru_cache(_LISTINGS_KEPT)
def read_listing(body: Path) -> tuple[dict[str, PackageFile], list[PackageFile]]:
    """A stored listing's files by name, and those that the host's constraints allowed."""
    listing = json.loads(body.read_bytes())
    files = [PackageFile(**entry) for entry in listing["files"]]
    by_name = {file.name: file for file in files}
    if listing["allowed"]:
        allowed = SpecifierSet(listing["allowed"], prereleases=True)
        files = [file for file in files if (release := file.release) and release[1] in allowed]
    return by_name, files


def _of(project: str, files: list[PackageFile]) -> list[PackageFile]:
    """A page's links, unless none is a file of the project."""
    return files if any((file.release or [""])[0] == project for file in files) else []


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


def _hash(text: str) -> str | None:
    return text.lower() if re.fullmatch("[0-9a-fA-F]{64}", text) else None


def _from_json(text: str, base: str) -> list[PackageFile]:
    entries: list[dict[str, Any]] = json.loads(text).get("files", [])
    return [
        PackageFile(
            name=entry["filename"],
            url=urljoin(base, entry["url"]),
            sha256=_hash(entry.get("hashes", {}).get("sha256", "")),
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
                    sha256=_hash(fragment.removeprefix("sha256=")),
                    requires_python=anchor.get("data-requires-python"),
                    yanked="data-yanked" in anchor,
                    has_metadata=anchor.get("data-core-metadata", "false") != "false",
                )
            )
    return files
