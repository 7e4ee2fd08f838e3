"""Pulls a public image from a container registry into a folder, with no engine."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from mlagentbench.host.archives import extract
from mlagentbench.host.downloads import Downloader
from mlagentbench.records.errors import DownloadError

_MANIFESTS = (
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.oci.image.manifest.v1+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
    "application/vnd.docker.distribution.manifest.v2+json",
)


def pull(reference: str, architecture: str, root: Path) -> dict[str, str]:
    """Unpack the image's layers into `root`, and return its variables."""
    from docker.auth import INDEX_NAME, INDEX_URL, resolve_repository_name
    from docker.utils import parse_repository_tag

    name, tag = parse_repository_tag(reference)
    server, name = resolve_repository_name(parse_repository_tag(name)[0])
    if server == INDEX_NAME:
        server, name = urlsplit(INDEX_URL).netloc, name if "/" in name else f"library/{name}"
    scheme = "http" if server.partition(":")[0] in ("localhost", "127.0.0.1") else "https"
    repository = _RegistryClient(f"{scheme}://{server}/v2/{name}")
    manifest = repository.read(f"manifests/{tag or 'latest'}")
    if "manifests" in manifest:
        manifest = repository.read(f"manifests/{_variant(manifest, reference, architecture)}")
    archive = root.with_name("layer.tar")
    for layer in manifest["layers"]:
        if "zstd" in layer.get("mediaType", ""):
            raise DownloadError(f"{reference} has zstd layers, which only Docker can unpack")
        repository.save(layer["digest"], archive)
        extract(archive, root, whiteouts=True)
        archive.unlink()
    config = repository.read(f"blobs/{manifest['config']['digest']}").get("config") or {}
    return dict(entry.split("=", 1) for entry in config.get("Env") or [])


def _variant(index: dict[str, Any], reference: str, architecture: str) -> str:
    for entry in index["manifests"]:
        platform = entry.get("platform", {})
        if (platform.get("os"), platform.get("architecture")) == ("linux", architecture):
            return str(entry["digest"])
    raise DownloadError(f"{reference} has no variant for linux/{architecture}")


class _RegistryClient:
    def __init__(self, url: str) -> None:
        self._url = url
        self._downloader = Downloader(connect_seconds=5, tries=1)
        self._headers = {"Accept": ", ".join(_MANIFESTS)}

    def read(self, path: str) -> Any:
        with self._downloader.get(f"{self._url}/{path}", self._headers) as response:
            if response.status_code != 401:
                response.raise_for_status()
                return response.json()
            self._sign_in(response.headers.get("WWW-Authenticate", ""))
        with self._downloader.get(f"{self._url}/{path}", self._headers) as response:
            response.raise_for_status()
            return response.json()

    def save(self, digest: str, target: Path) -> None:
        url = f"{self._url}/blobs/{digest}"
        # Tokens last a few minutes, which a large layer before this one may have used up.
        with self._downloader.get(url, self._headers) as response:
            if response.status_code == 401:
                self._sign_in(response.headers.get("WWW-Authenticate", ""))
        self._downloader.save(url, target, digest.removeprefix("sha256:"), self._headers)

    def _sign_in(self, challenge: str) -> None:
        """Take an anonymous token."""
        fields = dict(re.findall(r'(\w+)="([^"]*)"', challenge))
        if not challenge.lower().startswith("bearer") or "realm" not in fields:
            raise DownloadError(f"{self._url} needs a login; pull it with Docker")
        realm = fields.pop("realm")
        with self._downloader.get(f"{realm}?{urlencode(fields)}") as response:
            response.raise_for_status()
            answer = response.json()
        self._headers["Authorization"] = f"Bearer {answer.get('token') or answer['access_token']}"
