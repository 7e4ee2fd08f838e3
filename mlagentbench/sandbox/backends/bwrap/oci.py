"""Pulls a public image from a container registry into a folder, with no engine."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from mlagentbench.host.archives import extract
from mlagentbench.host.downloads import Downloader
from mlagentbench.records.errors import TRIES, DownloadError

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
    config = repository.read(f"blobs/{manifest['config']['digest']}")
    if (built_for := f"{config.get('os')}/{config.get('architecture')}") != f"linux/{architecture}":
        raise DownloadError(
            f"{reference} is for {built_for}, and this host is linux/{architecture}"
        )
    archive = root.with_name("layer.tar")
    for layer in manifest["layers"]:
        if "zstd" in layer.get("mediaType", ""):
            raise DownloadError(f"{reference} has zstd layers, which only Docker can unpack")
        repository.save(layer["digest"], archive)
        extract(archive, root, whiteouts=True)
        archive.unlink()
    return dict(entry.split("=", 1) for entry in (config.get("config") or {}).get("Env") or [])


def _variant(index: dict[str, Any], reference: str, architecture: str) -> str:
    for entry in index["manifests"]:
        platform = entry.get("platform", {})
        if (platform.get("os"), platform.get("architecture")) == ("linux", architecture):
            return str(entry["digest"])
    raise DownloadError(f"{reference} has no variant for linux/{architecture}")


class _RegistryClient:
    def __init__(self, url: str) -> None:
        self._url, self._patient = url, Downloader()
        # Until the registry has answered, since a host with none in reach should soon know.
        self._downloader = Downloader(connect_seconds=5, tries=1)
        self._headers = {"Accept": ", ".join(_MANIFESTS)}

    def read(self, path: str) -> Any:
        self._sign_in_if_asked(url := f"{self._url}/{path}")
        with self._downloader.get(url, self._headers) as response:
            if not response.ok:
                said = " ".join(response.text[:400].split())
                raise DownloadError(f"{url} gives status {response.status_code}: {said}")
            return response.json()

    def save(self, digest: str, target: Path) -> None:
        url = f"{self._url}/blobs/{digest}"
        for tries_left in reversed(range(TRIES)):
            try:
                self._sign_in_if_asked(url)
                sha256 = digest.removeprefix("sha256:")
                return self._downloader.save(url, target, sha256, self._headers)
            except DownloadError:
                if not tries_left:
                    raise
        return None

    def _sign_in_if_asked(self, url: str) -> None:
        """Tokens last a few minutes. A registry counts no HEAD against its limit on pulls."""
        with self._downloader.get(url, self._headers, "HEAD", allow_redirects=False) as response:
            self._downloader = self._patient
            if response.status_code == 401:
                self._sign_in(response.headers.get("WWW-Authenticate", ""))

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
