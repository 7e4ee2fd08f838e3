"""Fetches each thing from its registry once, and tells an outage from a bad request."""

import contextlib
import functools
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mlagentbench.host import store
from mlagentbench.host.atomic import write
from mlagentbench.host.cache import Scratch, cache, file_sha256, lock
from mlagentbench.host.download_record import Replay
from mlagentbench.records.base import digest
from mlagentbench.records.downloads import Download
from mlagentbench.records.errors import TRIES, DownloadError, HostError, Undelivered

FRESH_SECONDS = 600
"""For how long an index is served without asking its registry again."""
_PAUSE_SECONDS = 0.5


class Fetched(NamedTuple):
    status: int = 200
    headers: dict[str, str] = {}
    doubted: bool = False
    """Whether it is a refusal that a registry which is down might give."""


@dataclass(frozen=True)
class Resource:
    """Something that a registry may have."""

    name: str
    fetch: Callable[[Path, Mapping[str, str]], Fetched]
    """Writes the body to a path, given the headers of the copy that we have, or else replies 304.

    It raises DownloadError for a fault of the server, and for a body that isn't whole.
    """
    check_registry: Callable[[], object]
    """Raises DownloadError if the registry is down. No request of an agent's may decide that."""
    index: bool = False
    sha256: str | None = None
    source: str = ""
    """Where it comes from, if the name doesn't say. A copy from another source isn't used."""


class Served(NamedTuple):
    download: Download
    path: Path


class _Latest(Download):
    source: str = ""


class DownloadCache:
    """Threads can share one."""

    def __init__(self, *, offline: bool = False, replay: Replay | None = None) -> None:
        """What `replay` names is served as it was recorded, and anything else as it is now."""
        self.offline, self.replay = offline, replay
        self._held = replay.downloads if replay else {}

    def get(self, resource: Resource) -> Served:
        """Raises Undelivered, or DownloadError where no agent can be the cause."""
        if held := self._held.get(resource.name):
            return self._recorded(resource, held)
        served = self._cached(resource)
        if served is None and self.offline:
            raise Undelivered(f"{resource.name} is not in the cache, and the run is offline")
        return served or self._refresh(resource)

    def has(self, resource: Resource) -> bool:
        held = self._held.get(resource.name)
        return bool(store.find_file(held.sha256) if held else self._cached(resource))

    def _recorded(self, resource: Resource, held: Download) -> Served:
        if not store.find_file(held.sha256):
            if held.index and self.replay:
                self.replay.restore(held)
            elif not self.offline:
                with lock(digest(resource.name)), contextlib.suppress(Undelivered):
                    if not store.find_file(held.sha256):
                        _fetch(resource, None)
        if path := store.find_file(held.sha256):
            return Served(held, path)
        cause = "the run is offline" if self.offline else "its registry no longer has it"
        raise DownloadError(f"{held.name}, as it was recorded, is not in the cache, and {cause}")

    def _cached(self, resource: Resource, *, any_age: bool = False) -> Served | None:
        if resource.sha256 and (path := store.find_file(resource.sha256)):
            size = path.stat().st_size
            return Served(Download(name=resource.name, sha256=resource.sha256, size=size), path)
        try:
            file = _latest_file(resource)
            latest = _Latest.model_validate_json(file.read_bytes())
            age = time.time() - file.stat().st_mtime
        except (OSError, ValueError):
            return None
        fresh = any_age or not resource.index or age < FRESH_SECONDS
        usable = self.offline or (fresh and latest.source == resource.source)
        path = store.find_file(latest.sha256) if usable and not resource.sha256 else None
        return Served(Download(**dict(latest)), path) if path else None

    def _refresh(self, resource: Resource) -> Served:
        with lock(digest(resource.name)):
            if served := self._cached(resource):
                return served
            stale = self._cached(resource, any_age=True)
            try:
                return _fetch(resource, stale)
            except DownloadError:
                # An old index serves better than none, but an old refusal would hide the outage.
                if stale and stale.download.status == 200:
                    return stale
                raise


def not_cached(what: str) -> HostError:
    return HostError(
        f"{what} is not in the cache, and the run is offline. Run `mlagentbench cache fill` with "
        "the same options on a machine that has a network and shares this cache."
    )


def _latest_file(resource: Resource) -> Path:
    return cache("downloads") / f"{digest(resource.name)}.json"


def _fetch(resource: Resource, known: Served | None) -> Served:
    for number in range(TRIES):
        time.sleep(number * _PAUSE_SECONDS)
        try:
            return _fetch_once(resource, known)
        except Undelivered:
            raise
        except DownloadError as error:
            cause = error
    try:
        resource.check_registry()
    except DownloadError:
        raise DownloadError(f"a package index is down: {cause}") from None
    raise Undelivered(str(cause))


def _fetch_once(resource: Resource, known: Served | None) -> Served:
    with Scratch() as scratch:
        (body := scratch / "body").touch()
        fetch = functools.partial(resource.fetch, body, known.download.headers if known else {})
        status, headers, doubted = fetch()
        if doubted:
            # The registry may have come back just in time for the check, so it is asked again.
            resource.check_registry()
            status, headers, _ = fetch()
        if known and status == 304:
            served = known
        else:
            sha256, size = file_sha256(body), body.stat().st_size
            if status == 200 and (resource.sha256 or sha256) != sha256:
                raise DownloadError(f"{resource.name} has sha256 {sha256}, not {resource.sha256}")
            download = Download(
                name=resource.name,
                sha256=sha256,
                size=size,
                status=status,
                headers=headers,
                index=resource.index,
            )
            served = Served(download, store.add_file(body, sha256))
    if resource.index or served.download.status == 200:
        latest = _Latest(**dict(served.download), source=resource.source)
        write(_latest_file(resource), latest.model_dump_json())
    return served
