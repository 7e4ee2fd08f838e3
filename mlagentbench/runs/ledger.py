"""spending.log: what a run has paid, whether or not the episodes finished.

A call gets its line, with an estimate, before it is made. The true cost then overwrites that, which
takes no more disk. So a call is never missing, however the process ends.
"""

import contextlib
import math
import os
import threading
from dataclasses import dataclass
from pathlib import Path

from mlagentbench.host.atomic import explaining
from mlagentbench.models.meter import Budget

NAME = "spending.log"
_WIDTH = 32
_ESTIMATE = "~"


@dataclass(frozen=True)
class Spending:
    known: float = 0
    estimated: float = 0
    """For calls whose replies never arrived. The provider may well have charged for them."""
    without_tokens: float = 0
    """In a run that is repriced, what can't be. It is not in `known`."""

    @property
    def total(self) -> float:
        return self.known + self.estimated


def read_spending(run: Path) -> Spending:
    known, estimated = list[float](), list[float]()
    with contextlib.suppress(FileNotFoundError), (run / NAME).open(errors="replace") as log:
        for line in log:
            # A line that was cut short was never followed by its call.
            with contextlib.suppress(ValueError):
                dollars = float(line.removeprefix(_ESTIMATE))
                if line.endswith("\n") and 0 <= dollars < math.inf:
                    (estimated if line.startswith(_ESTIMATE) else known).append(dollars)
    return Spending(round(math.fsum(known), 9), round(math.fsum(estimated), 9))


class Ledger:
    """One run's account. The runs of a study share a budget."""

    def __init__(self, run: Path, budget: Budget) -> None:
        self._file, self._budget = run / NAME, budget
        self._open: dict[int, float] = {}
        self._lock = threading.Lock()
        self._end = 0
        with contextlib.suppress(FileNotFoundError):
            self._end = self._file.read_bytes().rfind(b"\n") + 1

    def open_call(self, estimate: float) -> int:
        self._budget.open_call(estimate)
        return self._append(estimate)

    def close_call(self, call: int, dollars: float) -> None:
        if self._open.pop(call, None) is not None:
            self._budget.close_call(call, dollars)
            self._write(call, " ", dollars)

    def abandon_call(self, call: int) -> None:
        """Its cost will never be known, so its estimate stands."""
        self._budget.close_call(call, self._open.pop(call, 0))

    def add_unconfirmed(self, dollars: float) -> None:
        self.abandon_call(self._append(dollars))

    def _append(self, estimate: float) -> int:
        with self._lock:
            call = self._end
            self._write(call, _ESTIMATE, estimate)
            self._open[call], self._end = estimate, call + _WIDTH
        return call

    def _write(self, offset: int, mark: str, dollars: float) -> None:
        line = f"{mark}{dollars:{_WIDTH - 2}.12f}\n".encode()
        with explaining(self._file):
            log = os.open(self._file, os.O_WRONLY | os.O_CREAT, 0o666)
            try:
                while line:
                    written = os.pwrite(log, line, offset)
                    line, offset = line[written:], offset + written
            finally:
                os.close(log)
