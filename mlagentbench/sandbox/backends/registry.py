"""Picks a back end by name."""

from mlagentbench.records.errors import HostError, InputError, suggestion
from mlagentbench.sandbox.backends.base import Backend
from mlagentbench.sandbox.backends.bwrap.backend import Bwrap

BACKENDS = ("docker", "bwrap")
"""In the order that `auto` tries them."""


def check_name(name: str) -> None:
    if name not in ("auto", *BACKENDS):
        raise InputError(f"unknown sandbox '{name}'. {suggestion(str(name), ('auto', *BACKENDS))}")


def open_backend(name: str) -> Backend:
    """A working back end, or a HostError. There is no falling back to the host."""
    check_name(name)
    if name == "bwrap":
        return Bwrap()
    if name == "docker":
        from mlagentbench.sandbox.backends.docker.backend import Docker

        return Docker()
    problems = []
    for candidate in BACKENDS:
        try:
            return open_backend(candidate)
        except HostError as error:
            problems.append(f"  {candidate}: {error}")
    raise HostError("\n".join(["no sandbox works on this host. Mend either of these:", *problems]))
