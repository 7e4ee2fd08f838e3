"""Notices whether the files that a request names are opened, and whether they change."""

import contextlib
import ctypes
import os
import struct

from mlagentbench.grading.observe.guest import disk
from mlagentbench.sandbox.guest.wire import Message

_MAX_FILES = 64
_OPENED_ONCE = 0x20 | 0x80000000
"""inotify's IN_OPEN and IN_ONESHOT."""

_libc = ctypes.CDLL(None)


class Inputs:
    def __init__(self, patterns: list[str], *, watch: bool) -> None:
        """Only with `watch` is opening noticed, since a user has few inotify instances."""
        names = [name for pattern in patterns for name in sorted(disk.stamps(pattern))]
        self._seen: dict[str, dict[object, str]] = {name: {} for name in names[:_MAX_FILES]}
        self.look()
        self._fd = _libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC) if watch and names else -1
        self._watches = {
            _libc.inotify_add_watch(self._fd, os.fsencode(name), _OPENED_ONCE): name
            for name in self._seen
        }

    def look(self) -> None:
        for name, versions in self._seen.items():
            with contextlib.suppress(OSError):
                if (stamp := (os.stat(name).st_ctime_ns, os.stat(name).st_size)) not in versions:
                    versions[stamp] = disk.digest(name)

    def summary(self) -> Message:
        """Each file's digests, and whether it was opened, or None if that is not known."""
        events = b""
        with contextlib.suppress(OSError):
            events = os.read(self._fd, 2**16)
        self.look()
        opened = {self._watches.get(event[0]) for event in struct.iter_unpack("iIII", events)}
        return {
            name: {
                "digests": list(versions.values()),
                "opened": None if self._fd < 0 else name in opened,
            }
            for name, versions in self._seen.items()
        }
