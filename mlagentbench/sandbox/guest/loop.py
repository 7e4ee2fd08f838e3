"""The guest's event loop. It has one thread, so it keeps going when no more can be started."""

import contextlib
import os
import select
import signal
import time
from collections.abc import Callable

_ALL_CHILDREN = 0x40000000


class Loop:
    """Waits on descriptors, and reaps every process that ends, as process 1 must."""

    def __init__(self) -> None:
        self.exits: dict[int, Callable[[int], None]] = {}
        """What to call, with the exit code, when a child ends."""
        self.tracer: Callable[[int, int], None] | None = None
        """Sees every wait status first."""
        self._poll = select.poll()
        self._handlers: dict[int, Callable[[], None]] = {}
        self._signals, wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        self.watch(self._signals, self.reap)

    def watch(self, fd: int, handler: Callable[[], None], events: int = select.POLLIN) -> None:
        self._handlers[fd] = handler
        self._poll.register(fd, events)

    def forget(self, fd: int) -> None:
        if self._handlers.pop(fd, None):
            self._poll.unregister(fd)

    def run_until(self, done: Callable[[], object], seconds: float | None = None) -> bool:
        """Handle events until `done()` is true. False if the time ran out first."""
        deadline = None if seconds is None else time.monotonic() + seconds
        while not done():
            left = 3600.0 if deadline is None else deadline - time.monotonic()
            if left <= 0:
                return False
            for fd, _ in self._poll.poll(min(left, 3600) * 1000):
                if handler := self._handlers.get(fd):
                    handler()
        return True

    def reap(self) -> None:
        with contextlib.suppress(BlockingIOError):
            os.read(self._signals, 4096)
        # Bounded, so that a storm of short processes can't hold off a deadline.
        for _ in range(256):
            try:
                pid, status = os.waitpid(-1, os.WNOHANG | _ALL_CHILDREN)
            except ChildProcessError:
                return
            if not pid:
                return
            if self.tracer:
                self.tracer(pid, status)
            if not os.WIFSTOPPED(status) and (callback := self.exits.pop(pid, None)):
                callback(exit_code(status))
        signal.raise_signal(signal.SIGCHLD)


def exit_code(status: int) -> int:
    """A wait status as a shell would report it."""
    code = os.waitstatus_to_exitcode(status)
    return code if code >= 0 else 128 - code
