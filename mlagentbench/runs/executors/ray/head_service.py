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
class _Lease:
    ledger: Ledger
    keep: Path | None
    calls: set[int] = field(default_factory=set)
    node: str | None = None


class HeadService:
    """Threads can share one."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._bundles: dict[str, tuple[Mapping[str, Path], bool]] = {}
        self._leases: dict[int, _Lease] = {}
        self._numbers, self._lock = itertools.count(), threading.Lock()

    def offer(self, key: str, contents: Mapping[str, Path], *, recursive: bool = True) -> str:
        """Let the nodes fetch these files and folders, under these names. `key` is their digest."""
        self._bundles[key] = contents, recursive
        return key

    @contextlib.contextmanager
    def lease(self, ledger: Ledger, keep: Path | None) -> Iterator[int]:
        """For one try at an episode. A worker that has been given up for lost is refused."""
        number = next(self._numbers)
        self._leases[number] = _Lease(ledger, keep)
        try:
            yield number
        finally:
            with self._lock:
                for call in self._leases.pop(number).calls:
                    ledger.abandon_call(call)

    def began(self, lease: int, node: str) -> None:
        with self._holding(lease) as held:
            held.node = node

    def node_of(self, lease: int) -> str | None:
        """None until the episode has begun."""
        return self._leases[lease].node

    def open_call(self, lease: int, estimate: float) -> int:
        with self._holding(lease) as held:
            held.calls.add(call := held.ledger.open_call(estimate))
            return call

    def close_call(self, lease: int, call: int, dollars: float) -> None:
        with self._holding(lease) as held:
            held.calls.discard(call)
            held.ledger.close_call(call, dollars)

    def add_unconfirmed(self, lease: int, dollars: float) -> None:
        with self._holding(lease) as held:
            held.ledger.add_unconfirmed(dollars)

    def read_bundle(self, key: str, offset: int) -> bytes:
        def pack(file: Path) -> None:
            contents, recursive = self._bundles[key]
            with tarfile.open(file, "w") as tar:
                for name, path in contents.items():
                    tar.add(path, name, recursive)

        with make_once(self._scratch / key, pack).open("rb") as archive:
            archive.seek(offset)
            return archive.read(PIECE)

    def write_kept(self, lease: int, piece: bytes) -> None:
        with self._holding(lease) as held:
            file = held.keep
        assert file
        with explaining(file), file.open("ab") as archive:
            archive.write(piece)
            archive.flush()
            os.fsync(archive.fileno())

    @contextlib.contextmanager
    def _holding(self, lease: int) -> Iterator[_Lease]:
        with self._lock:
            if lease not in self._leases:
                raise Cancelled
            yield self._leases[lease]
