"""Finds the NVIDIA GPUs that this process may use, and shares them among its sandboxes."""

import contextlib
import contextvars
import functools
import itertools
import os
import re
import shutil
import subprocess
import sys
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mlagentbench.records.errors import NotRunnable

CUDA_CHECK = Path(__file__).with_name("cuda_check.py")
WSL = "/usr/lib/wsl"
_SECONDS = 120


@dataclass(frozen=True)
class Card:
    name: str
    """The UUID of a card, or of a MIG instance."""
    minor: int | None
    """The number of the card's device file. WSL has none."""


def tool() -> str | None:
    return shutil.which("nvidia-smi") or shutil.which("nvidia-smi", path=f"{WSL}/lib")


def cards() -> Sequence[Card]:
    """Those that Ray, Slurm or the user has left to this process. Raises NotRunnable for none."""
    return _cards(tool(), os.environ.get("CUDA_VISIBLE_DEVICES"))


@functools.cache
def _cards(program: str | None, visible: str | None) -> list[Card]:
    if not program:
        raise NotRunnable("this host has 0")
    if visible in ("", "-1"):
        raise NotRunnable("CUDA_VISIBLE_DEVICES hides every card")
    minors = {
        found[1]: int(found[2]) if found[2].isdigit() else None
        for found in re.finditer(
            r"(?s)GPU UUID +: (\S+).*?Minor Number +: (\S+)", _ask(program, "-q")
        )
    }
    instances: dict[str, list[str]] = {}
    for card, below in re.findall(r"UUID: (GPU-[^)]+)\)((?:\n .*)*)", _ask(program, "-L")):
        instances[card] = re.findall(r"UUID: (MIG-[^)]+)", below)
    known = {
        card: [Card(name, minors.get(card)) for name in names or [card]]
        for card, names in instances.items()
    }
    # CUDA numbers the cards in its own way. Starting it also makes /dev/nvidia-uvm, after a boot.
    offered = _ask(sys.executable, "-I", str(CUDA_CHECK)).split()
    # It offers a process only one MIG instance, so the others are found by their names.
    if named := re.findall(r"MIG-[^,\s]+", visible or ""):
        return [one for own in known.values() for one in own if one.name.startswith(tuple(named))]
    return [one for card in (known if visible is None else offered) for one in known.get(card, ())]


def _ask(*command: str) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise NotRunnable(f"this host's CUDA doesn't work: {error}") from None
    if done.returncode:
        raise NotRunnable(f"this host's CUDA doesn't work: {(done.stderr or done.stdout).strip()}")
    return done.stdout


_leased = contextvars.ContextVar[Sequence[Card]]("leased", default=())
_users, _freed = Counter[Card](), threading.Condition()
_turns = itertools.count()


def allotted(count: int) -> Sequence[Card]:
    """The cards of this thread's episode, or else the next in turn."""
    if len(leased := _leased.get()) >= count:
        return leased[:count]
    found, first = _at_least(count), next(_turns) * count
    return [found[(first + number) % len(found)] for number in range(count)]


@contextlib.contextmanager
def lease(count: int, *, wait: bool) -> Iterator[None]:
    """Give this thread's sandboxes the least used cards. With `wait`, they are its alone."""
    found: Sequence[Card] = ()
    # The back end says what is missing, and an engine on another machine may have the cards.
    with contextlib.suppress(NotRunnable):
        found = _at_least(count) if count else ()
    with _freed:
        if wait and found:
            _freed.wait_for(lambda: sum(not _users[card] for card in found) >= count)
        _users.update(mine := sorted(found, key=_users.__getitem__)[:count])
    before = _leased.set(mine)
    try:
        yield
    finally:
        _leased.reset(before)
        with _freed:
            _users.subtract(mine)
            _freed.notify_all()


def _at_least(count: int) -> Sequence[Card]:
    try:
        if len(found := cards()) >= count:
            return found
        problem = f"this process may use {len(found)}"
    except NotRunnable as error:
        problem = str(error)
    raise NotRunnable(f"the task needs {count} GPU{'s' * (count > 1)}, and {problem}")
