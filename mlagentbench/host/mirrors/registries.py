"""Debian's archive, conda's channels and the Hugging Face hub: what each address there names."""

import contextlib
import functools
import lzma
import re
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import requests

from mlagentbench.host import store
from mlagentbench.host.bodies import check_beginning, check_body
from mlagentbench.host.cache import Scratch
from mlagentbench.host.download_cache import Fetched, Resource, Served
from mlagentbench.host.downloads import Downloader
from mlagentbench.records.errors import DownloadError, Undelivered

_REFUSALS = (400, 401, 403, 404, 410)
_KEPT_HEADERS = ("Content-Type", "ETag", "Last-Modified", "Link", "X-Error-Code", "X-Error-Message")
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_NAMED_BY_HASH = re.compile(r"/(?:by-hash/SHA256|shards)/([0-9a-f]{64})(?:\.msgpack\.zst)?$")
_CONDA_INDEX = re.compile(r"/(\w*repodata\w*|channeldata|notices|terms)\.(json|msgpack)(\.\w+)?$")
_HUB_FILE = re.compile(r"(.+?/resolve/)[^/]+(/.+)")
_HUB_SAMPLE = "openai-community/gpt2/resolve/main/config.json"


@dataclass(frozen=True)
class Registries:
    """A registry is down when it fails a request that we chose, at the address that we were given."""

    downloader: Downloader
    debian_release: str
    """The address of the main archive's InRelease."""
    conda_forge: str
    hub: str

    def get(self, url: str, get: Callable[[Resource], Served], *, body: bool) -> Served | None:
        """What `url` names, by way of `get`. None if it isn't a thing that can be cached."""
        path = urlsplit(url).path
        if url.startswith((f"{self.hub}/api/models/", f"{self.hub}/api/datasets/")):
            return get(self._resource(url, self._check_hub, index=True))
        if url.startswith(f"{self.hub}/") and _HUB_FILE.fullmatch(url):
            return self._hub_file(url, get, body=body)
        if path.endswith("/"):
            return None
        hashed = _NAMED_BY_HASH.search(path)
        if "/dists/" in path or path.endswith(".deb") or "/pool/" in path:
            check, index = self._check_debian, "/dists/" in path and not hashed
        elif hashed or _CONDA_INDEX.search(path) or path.endswith((".conda", ".tar.bz2")):
            check, index = self._check_conda, bool(_CONDA_INDEX.search(path))
        else:
            return None
        return get(self._resource(url, check, index=index, sha256=hashed[1] if hashed else None))

    def _resource(
        self, url: str, check: Callable[[bool], None], *, index: bool, sha256: str | None = None
    ) -> Resource:
        def fetch(body: Path, known: Mapping[str, str]) -> Fetched:
            asked = {_CONDITIONS[name]: known[name] for name in _CONDITIONS.keys() & known}
            with self.downloader.get(url, asked) as response, body.open("wb") as file:
                reply = _reply(response)
                file.writelines(response.iter_content(1 << 20) if reply.status == 200 else ())
            if reply.status == 200 and not sha256:
                check_body(url, body)
            return reply

        return Resource(url, fetch, functools.partial(check, not index), index, sha256)

    def _hub_file(self, url: str, get: Callable[[Resource], Served], *, body: bool) -> Served:
        """What a revision's file is may change, and the file at that commit may not."""
        head = functools.partial(self._hub_head, url)
        about = get(Resource(f"HEAD {url}", head, lambda: self._check_hub(False), index=True))
        headers = about.download.headers
        if not body or about.download.status != 200:
            return about
        pinned = _HUB_FILE.sub(rf"\g<1>{headers['X-Repo-Commit']}\2", url)
        etag, size = headers.get("ETag", "").strip('"'), headers.get("Content-Length")

        def fetch(file: Path, _known: Mapping[str, str]) -> Fetched:
            # A disk that an agent had filled would pass for an outage.
            if size and int(size) > store.room_bytes():
                raise Undelivered(f"{url} has {size} bytes, and the host's cache has no such room")
            self.downloader.save(pinned, file, None)
            if size and int(size) != file.stat().st_size:
                raise DownloadError(f"{url} has {file.stat().st_size} bytes, not {size}")
            return Fetched()

        sha256 = etag if re.fullmatch("[0-9a-f]{64}", etag) else None
        download, path = get(Resource(pinned, fetch, lambda: self._check_hub(True), False, sha256))
        return Served(download.model_copy(update={"headers": headers}), path)

    def _hub_head(self, url: str, *_: object) -> Fetched:
        with self.downloader.get(url, method="HEAD") as response:
            reply = _reply(response)
        # A large file is redirected to a server that knows nothing of commits.
        first, headers = [*response.history, response][0].headers, reply.headers
        if commit := first.get("X-Repo-Commit") or response.headers.get("X-Repo-Commit"):
            headers["X-Repo-Commit"] = commit
        if response.ok:
            if not re.fullmatch("[0-9a-f]{40}", commit or ""):
                raise DownloadError(f"{url} gave something else: it names no commit")
            for name, linked in (("ETag", "X-Linked-Etag"), ("Content-Length", "X-Linked-Size")):
                if value := first.get(linked) or response.headers.get(name):
                    headers[name] = value
        return reply

    def _check_hub(self, files: bool) -> None:
        status, headers, doubted = self._hub_head(url := f"{self.hub}/{_HUB_SAMPLE}")
        if doubted:
            raise DownloadError(f"{url} gave status {status}")
        if files and status == 200:
            size = str(len(self._beginning(url)))
            if headers.get("Content-Length", size) != size:
                raise DownloadError(f"{url} was cut short")

    def _check_debian(self, files: bool) -> None:
        release = self._beginning(self.debian_release).decode(errors="replace")
        if not files:
            return None
        root, folder = (
            self.debian_release.split("/dists/")[0],
            self.debian_release.rpartition("/")[0],
        )
        listed = re.findall(r" (main/binary-(?!all)\w+/Packages(?:\.[gx]z)?)$", release, re.M)
        for name in sorted(listed, key=lambda name: ("amd64" not in name, -len(name)))[:3]:
            with contextlib.suppress(DownloadError, lzma.LZMAError, zlib.error):
                text = self._beginning(f"{folder}/{name}")
                if name.endswith("z"):
                    xz = name.endswith("xz")
                    unpacker = lzma.LZMADecompressor() if xz else zlib.decompressobj(31)
                    text = unpacker.decompress(text)
                return self._check_any(root, re.findall(rb"^Filename: (\S+)\n", text, re.M))
        raise DownloadError(f"{root} delivers no package")

    def _check_conda(self, files: bool) -> None:
        folder = f"{self.conda_forge}/noarch"
        text = self._beginning(f"{folder}/repodata.json")
        if files:
            self._check_any(folder, re.findall(rb'"([\w.+-]+\.(?:conda|tar\.bz2))"', text))

    def _check_any(self, folder: str, names: list[bytes]) -> None:
        for name in names[:3]:
            with Scratch() as scratch, contextlib.suppress(DownloadError):
                self.downloader.save(url := f"{folder}/{name.decode()}", scratch / "file", None)
                return check_body(url, scratch / "file")
        raise DownloadError(f"{folder} delivers no package")

    def _beginning(self, url: str) -> bytes:
        with self.downloader.get(url) as response:
            response.raise_for_status()
            start = b""
            for chunk in response.iter_content(1 << 16):
                if len(start := start + chunk) >= 1 << 18:
                    break
        check_beginning(url, start)
        return start


def _reply(response: requests.Response) -> Fetched:
    """The hub explains its refusals, which a server that is down wouldn't."""
    if not (refused := response.status_code in _REFUSALS):
        response.raise_for_status()
    kept = {name: response.headers[name] for name in _KEPT_HEADERS if name in response.headers}
    return Fetched(response.status_code, kept, doubted=refused and "X-Error-Code" not in kept)
