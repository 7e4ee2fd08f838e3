"""Keeps descriptors from forked children, such as a data loader's workers.

A sandbox ends when its stream closes, and a child's copy would keep it open after our own death.
"""

import os
import weakref
from typing import Protocol


class Holder(Protocol):
    def fileno(self) -> int:
        """Negative once it is closed."""


_holders: "weakref.WeakSet[Holder]" = weakref.WeakSet()


def keep_from_children(holder: Holder) -> None:
    _holders.add(holder)


def _drop() -> None:
    # Replaced and not closed, since the child's copy of the holder still has the number.
    with open(os.devnull, "rb") as nothing:
        for holder in _holders:
            if holder.fileno() >= 0:
                os.dup2(nothing.fileno(), holder.fileno(), inheritable=False)


os.register_at_fork(after_in_child=_drop)
