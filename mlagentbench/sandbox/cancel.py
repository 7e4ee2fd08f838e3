"""Lets any thread stop all the work that shares a sandbox factory."""

import threading
import weakref
from typing import Protocol


class Cancellable(Protocol):
    def cancel(self) -> None: ...


class CancelScope:
    """It is cancelled for good: what joins it later is cancelled at once."""

    def __init__(self, parent: "CancelScope | None" = None) -> None:
        """It is cancelled with its `parent`."""
        self.cancelled, self.parent = False, parent
        self._members: weakref.WeakSet[Cancellable] = weakref.WeakSet()
        self._lock = threading.Lock()
        if parent:
            parent.add(self)

    def add(self, member: Cancellable) -> None:
        with self._lock:
            self._members.add(member)
            if self.cancelled:
                member.cancel()

    def cancel(self) -> None:
        with self._lock:
            self.cancelled = True
            for member in self._members:
                member.cancel()
