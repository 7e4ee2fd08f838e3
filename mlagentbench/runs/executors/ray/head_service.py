"""Answers the workers, on the machine that has the run's folder, its budget and its source files."""

import contextlib
import itertools
import os
import tarfile
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mlagentbench.host.atomic import explaining
from mlagentbench.host.cache import make_once
from mlagentbench.records.errors import Cancelled
from mlagentbench.runs.ledger import Ledger

PIECE = 4 * 2**20


@dataclass
class _Ticket:
    ledger: Ledger
    keep: Path | None
    calls: set[int] = field(default_factory=set)


class Desk:
    """Threads can share one."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._parcels: dict[str, tuple[Mapping[str, Path], bool]] = {}
        self._tickets: dict[int, _Ticket] = {}
        self._numbers, self._lock = itertools.count(), threading.Lock()

    def offer(self, key: str, contents: Mapping[str, Path], *, recursive: bool = True) -> str:
        """Let the nodes fetch these files and folders, under these names. `key` is their digest."""
        self._parcels[key] = contents, recursive
        return key

    @contextlib.contextmanager
    def ticket(self, ledger: Ledger, keep: Path | None) -> Iterator[int]:
        """For one try at an episode. A worker that has been given up for lost is refused."""
        number = next(self._numbers)
        self._tickets[number] = _Ticket(ledger, keep)
        try:
            yield number
        finally:
            with self._lock:
                for call in self._tickets.pop(number).calls:
                    ledger.abandon_call(call)

    def open_call(self, ticket: int, estimate: float) -> int:
        with self._holding(ticket) as held:
            held.calls.add(call := held.ledger.open_call(estimate))
            return call

    def close_call(self, ticket: int, call: int, dollars: float) -> None:
        with self._holding(ticket) as held:
            held.calls.discard(call)
            held.ledger.close_call(call, dollars)

    def read_parcel(self, key: str, offset: int) -> bytes:
        def pack(file: Path) -> None:
            contents, recursive = self._parcels[key]
            with tarfile.open(file, "w") as tar:
                for name, path in contents.items():
                    tar.add(path, name, recursive)

        with make_once(self._scratch / key, pack).open("rb") as archive:
            archive.seek(offset)
            return archive.read(PIECE)

    def write_kept(self, ticket: int, piece: bytes) -> None:
        with self._holding(ticket) as held:
            file = held.keep
        assert file
        with explaining(file), file.open("ab") as archive:
            archive.write(piece)
            archive.flush()
            os.fsync(archive.fileno())

    @contextlib.contextmanager
    def _holding(self, ticket: int) -> Iterator[_Ticket]:
        with self._lock:
            if ticket not in self._tickets:
                raise Cancelled
            yield self._tickets[ticket]
