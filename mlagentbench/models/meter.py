"""Adds up what model calls cost, for an episode and for its run."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from typing import Protocol

from mlagentbench.records.chat import Reply, Tokens


class BudgetSpent(Exception):
    """The run may spend no more. The episode is left unfinished, which is not a failure."""


class Account(Protocol):
    """Hears of each model call before it is made, and again when its cost is known."""

    def open_call(self, estimate: float) -> int:
        """A number for the call. Raises BudgetSpent if it may not be made."""

    def close_call(self, call: int, dollars: float) -> None: ...

    def add_unconfirmed(self, dollars: float) -> None:
        """For a try that may have been billed, and whose cost will never be known."""


class Budget:
    """Shared by all workers. It is checked before each call, so only calls in flight overshoot."""

    def __init__(self, limit: float | None, spent: float = 0) -> None:
        self.limit, self.spent = limit, spent
        self._lock = threading.Lock()

    @property
    def exhausted(self) -> bool:
        return self.limit is not None and round(self.spent, 9) >= self.limit

    def open_call(self, estimate: float) -> int:
        if self.exhausted:
            raise BudgetSpent
        return 0

    def close_call(self, call: int, dollars: float) -> None:
        with self._lock:
            self.spent += dollars

    def add_unconfirmed(self, dollars: float) -> None:
        self.close_call(0, dollars)


class Meter:
    """One episode's total. The cost is None once a call of unknown price has been made."""

    def __init__(self, limit: float | None, account: Account, *, metered: bool = True) -> None:
        self.tokens = Tokens()
        self.cost_usd: float | None = 0.0 if metered else None
        self.unconfirmed_usd = 0.0
        self._limit, self._account = limit, account
        self._latest = 0.0
        self._lock = threading.Lock()

    @property
    def at_limit(self) -> bool:
        return self._limit is not None and (self.cost_usd or 0) >= self._limit

    def doubt(self, estimate: float) -> None:
        """It counts against the budget, and not against the episode's limit."""
        self._account.add_unconfirmed(dollars := max(estimate, self._latest))
        with self._lock:
            self.unconfirmed_usd = round(self.unconfirmed_usd + dollars, 12)

    @contextlib.contextmanager
    def call(self, estimate: float = 0) -> Iterator[Callable[[Reply], None]]:
        """Gives what charges each of the call's replies. A conversation's calls grow dearer."""
        number, dollars = self._account.open_call(max(estimate, self._latest)), list[float]()

        def charge(reply: Reply) -> None:
            dollars.append(reply.cost_usd or 0)
            with self._lock:
                self.tokens += reply.tokens
                self._latest = dollars[-1] or self._latest
                if self.cost_usd is None or reply.cost_usd is None:
                    self.cost_usd = None
                else:
                    self.cost_usd = round(self.cost_usd + reply.cost_usd, 12)

        try:
            yield charge
        finally:
            self._account.close_call(number, sum(dollars))
