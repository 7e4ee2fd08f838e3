"""One episode's way to the network, and the account of what it asked for there."""

import contextlib
import functools
import re
import threading
from collections import Counter
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from mlagentbench.host.download_cache import DownloadCache, Resource, Served
from mlagentbench.host.downloads import Downloader
from mlagentbench.host.mirrors.registries import Registries
from mlagentbench.records.downloads import Download
from mlagentbench.records.errors import DownloadError, HostError, Undelivered
from mlagentbench.sandbox.network import client_config
from mlagentbench.sandbox.network.policy import Policy
from mlagentbench.sandbox.network.upstream import Refused, Upstream

_HOSTS_KEPT = 1000
_NAMES_KEPT = 50
_OWN_PROJECT = "mlagentbench"
# A file of our own package, which has the tasks, and the published data set.
_HOLDS_ANSWERS = re.compile(
    rf"/{_OWN_PROJECT}-\d[^/]*\.(whl|tar\.gz|tar\.bz2|zip|conda)\b"
    r"|[/=]super-dainiu/+ml-bench(\.git)?(?![\w.-])",
    re.IGNORECASE,
)


class Network:
    """What the proxies of one factory's sandboxes share."""

    def __init__(self, policy: Policy, downloads: DownloadCache, image_defaults: list[str]) -> None:
        self.policy, self.downloads, self._image_defaults = policy, downloads, image_defaults

    @functools.cached_property
    def registries(self) -> Registries:
        downloader = Downloader(tries=1, judge=self._judge_redirect)
        return Registries(downloader, *client_config.main_registries(self._image_defaults))

    def _judge_redirect(self, url: str) -> None:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
        # A registry may keep its files anywhere public, as conda's channels do in a bucket.
        policy = replace(self.policy, mode="public")
        with contextlib.suppress(OSError):
            Upstream(policy, parts.scheme, parts.hostname or "", port)
        if _holds_answers(url):
            raise Refused


class Proxy:
    def __init__(self, network: Network) -> None:
        self.network, self.policy = network, network.policy
        self.hosts: Counter[str] = Counter()
        self.refused: Counter[str] = Counter()
        self.refused_downloads: list[str] = []
        self.served: dict[str, Download] = {}
        self.undelivered: list[str] = []
        """Why each thing could not be had, though its registry was not down."""
        self.own_ports: set[int] = set()
        """Servers of ours on the host's loopback, which any policy allows."""
        self._outage = ""
        self._untold: list[str] = []
        self.withheld: set[str] = set()
        """Projects that were listed offline without all their files, and of which none was taken."""
        self._lock = threading.Lock()

    def fork(self) -> "Proxy":
        fork = Proxy(self.network)
        fork.served, fork.policy = dict(self.served), self.policy
        return fork

    def check(self) -> list[str]:
        """What could not be delivered since the last check. An outage raises DownloadError."""
        withheld, self.withheld = self.withheld, set()
        for project in sorted(withheld):
            self.note_undelivered(
                f"no fitting version of {project} is in the cache, and the run is offline"
            )
        with self._lock:
            outage, self._outage, untold, self._untold = self._outage, "", self._untold, []
        if outage:
            raise DownloadError(outage)
        return untold

    def get(self, resource: Resource) -> Served:
        """Raises DownloadError, which the next check reports."""
        if self._outage:
            raise DownloadError(self._outage)
        try:
            served = self.network.downloads.get(resource)
        except Undelivered as error:
            self.note_undelivered(str(error))
            raise
        except DownloadError as error:
            self._outage = str(error)
            raise
        except (HostError, OSError) as error:
            self._outage = f"the host can't store {resource.name}: {error}"
            raise DownloadError(self._outage) from None
        if served.download.status == 200 or resource.index:
            self.served[resource.name] = served.download
        return served

    def note_undelivered(self, cause: str) -> None:
        self._note(self.undelivered, cause)
        self._note(self._untold, cause)

    def refuse_answers(self, url: str, project: str = "") -> None:
        """`project` is the one whose page on the package index `url` is."""
        if project == _OWN_PROJECT or _holds_answers(url):
            self._note(self.refused_downloads, url)
            raise Refused("Refused, because it holds the benchmark's answers")

    def reach(self, scheme: str, host: str, port: int) -> Upstream:
        counter = self.hosts
        try:
            return Upstream(self.policy, scheme, host, port)
        except Refused:
            counter = self.refused
            raise
        finally:
            self.count(counter, host)

    def count(self, counter: Counter[str], host: str) -> None:
        with self._lock:
            counter[host[:253] if host in counter or len(counter) < _HOSTS_KEPT else "others"] += 1

    def _note(self, names: list[str], name: str) -> None:
        with self._lock:
            if name[:500] not in names and len(names) < _NAMES_KEPT:
                names.append(name[:500])


def _holds_answers(url: str) -> bool:
    return bool(_HOLDS_ANSWERS.search(unquote(unquote(url))))
