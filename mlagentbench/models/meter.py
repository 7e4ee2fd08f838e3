"""Adds up what model calls cost, for an episode and for its run."""

import threading
from collections.abc import Callable

from mlagentbench.records.chat import Reply, Tokens


class BudgetSpent(Exception):
    """The run may spend no more. The episode is left unfinished, which is not a failure."""


class Budget:
    """Shared by all workers. It is checked before each call, so only calls in flight overshoot."""

    def __init__(
        self,
        limit: float | None,
        spent: float = 0,
        record: Callable[[float], None] = lambda _: None,
    ) -> None:
        self.limit, self.spent = limit, spent
        self._record = record
        self._lock = threading.Lock()

    @property
    def exhausted(self) -> bool:
        return self.limit is not None and self.spent >= self.limit

    def charge(self, dollars: float) -> None:
        with self._lock:
            self.spent += dollars
            self._record(dollars)


class Meter:
    """One episode's total. The cost is None once a call of unknown price has been made."""

    def __init__(self, limit: float | None, budget: Budget) -> None:
        self.tokens = Tokens()
        self.cost_usd: float | None = 0.0
        self._limit, self._budget = limit, budget
        self._lock = threading.Lock()

    @property
    def at_limit(self) -> bool:
        return self._limit is not None and (self.cost_usd or 0) >= self._limit

    def check_budget(self) -> None:
        if self._budget.exhausted:
            raise BudgetSpent

    def add(self, reply: Reply) -> None:
        with self._lock:
            self.tokens += reply.tokens
            if self.cost_usd is None or reply.cost_usd is None:
                self.cost_usd = None
            else:
                self.cost_usd = round(self.cost_usd + reply.cost_usd, 12)
        if reply.cost_usd:
            self._budget.charge(reply.cost_usd)
