"""Opens a back end by its name."""

import logging
import pkgutil

from mlagentbench.records.errors import HostError, SandboxError, check_choice
from mlagentbench.sandbox.backends.base import Backend

BACKENDS = {
    "docker": f"{__package__}.docker.backend:Docker",
    "bwrap": f"{__package__}.bwrap.backend:Bwrap",
}
"""Each one's class, which is imported only if it is used, in the order that `auto` tries them."""
_log = logging.getLogger(__name__)


def candidates(name: str) -> list[str]:
    """The back ends that `name` may stand for."""
    check_choice("sandbox", name, ("auto", *BACKENDS))
    return list(BACKENDS) if name == "auto" else [name]


def open_backend(name: str) -> Backend:
    """A working back end, or a HostError. There is no falling back to the host."""
    problems = []
    for candidate in candidates(name):
        opened = False
        try:
            backend: Backend = pkgutil.resolve_name(BACKENDS[candidate])()
            opened = True
            if name == "auto":
                backend.try_out()
            return backend
        except (HostError, SandboxError) as error:
            if name != "auto":
                raise
            if opened:
                _log.warning("Not using %s: %s", candidate, error)
            problems.append(f"  {candidate}: {error}")
    raise HostError("\n".join(["no sandbox works on this host. Fix either of these:", *problems]))
