"""Reclaims what killed runs left behind, and on request all that was ever cached."""

import contextlib
from collections import Counter

from mlagentbench.host.cache import cache, remove, sweep_scratch
from mlagentbench.records.errors import HostError
from mlagentbench.sandbox.backends.bwrap import cgroups
from mlagentbench.sandbox.backends.docker.backend import connect
from mlagentbench.sandbox.backends.docker.cleanup import clean_engine

_CACHED = (
    "bundles",
    "certificates",
    "checked",
    "data-sets",
    "downloads",
    "layers",
    "logs",
    "references",
    "sources",
    "stand-ins",
    "store",
    "trials",
    "virtual-machines",
    # Earlier releases may have left these.
    "derived-checks",
    "packages",
    "parcels",
    "surveys",
)
"""Named one by one, since the cache may have been pointed at a folder with other things in it."""


def clean(*, everything: bool) -> Counter[str]:
    """How many things of each kind were removed. Live sandboxes are never touched."""
    removed = Counter({"sandbox folders": sweep_scratch()})
    cgroups.sweep()
    if everything and any(cache("scratch").iterdir()):
        raise HostError("sandboxes are running on the cached images; let them finish first")
    with contextlib.suppress(HostError):
        removed += clean_engine(connect(), everything=everything)
    for name in _CACHED if everything else ():
        removed[f"cached {name}"] = len(list(cache(name).iterdir()))
        remove(cache(name))
    return +removed
