"""Keeps the addresses of a run's own servers out of a page that may be shared."""

import re
from collections.abc import Callable, Sequence
from urllib.parse import urlsplit

from mlagentbench.records.base import digest
from mlagentbench.runs.reader import StoredRun

_URL = r"\b[a-z][a-z0-9+]*://[^\s'\",\]]+"


def address_hider(runs: Sequence[StoredRun]) -> Callable[[str], str]:
    """Each host that the settings name becomes a short hash, so that arms can still be told apart."""
    hosts = set()
    for run in (stored.run for stored in runs):
        for settings in (run.under(n + 1).settings for n in range(run.configuration)):
            urls = re.findall(_URL, str(settings.flat()))
            hosts |= {_host(url) for url in (*urls, *(f"//{one}" for one in settings.allow_hosts))}
    if not (hosts := hosts - {""}):
        return str
    # A name with no dot is also a word, so it counts only in a URL or before a port.
    names = (
        name if "." in host else rf"(?<=://){name}|{name}(?=[:_]\d)"
        for host in sorted(hosts, key=len, reverse=True)
        for name in [re.escape(host)]
    )
    pattern = re.compile(rf"(?i)(?<![a-z0-9])(?:{'|'.join(names)})(?![a-z0-9])")
    return lambda text: pattern.sub(lambda found: f"host-{digest(found[0])[:4]}", text)


def _host(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").lstrip("*.")
    except ValueError:
        return ""
