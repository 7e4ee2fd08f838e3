"""Follows every process of run.sh with ptrace, so that starts and ends come from the kernel.

Only forks, execs and signals stop a process. Its system calls run at full speed.
"""

import contextlib
import ctypes
import os
import signal
from collections.abc import Callable

from mlagentbench.sandbox.guest import processes
from mlagentbench.sandbox.guest.loop import exit_code

_CONTINUE, _GET_EVENT, _SEIZE, _LISTEN = 7, 0x4201, 0x4206, 0x4208
_FORK, _VFORK, _CLONE, _EXEC, _STOP = 1, 2, 3, 4, 128
_OPTIONS = sum(1 << event for event in (_FORK, _VFORK, _CLONE, _EXEC))
_STOP_SIGNALS = (signal.SIGSTOP, signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU)
_PR_SET_DUMPABLE = 4

_libc = ctypes.CDLL(None, use_errno=True)
_libc.ptrace.argtypes = (ctypes.c_long, ctypes.c_long, ctypes.c_void_p, ctypes.c_void_p)


class Tracer:
    def __init__(
        self,
        on_fork: Callable[[int, int], None],
        on_exec: Callable[[int], None],
        on_exit: Callable[[int, int], None],
        on_interrupt: Callable[[int], None],
    ) -> None:
        self._on_fork, self._on_exec, self._on_exit = on_fork, on_exec, on_exit
        self._on_interrupt = on_interrupt
        self._owners: dict[int, int] = {}
        """The process that each thread belongs to."""

    def launch(
        self, command: list[str], variables: dict[str, str], cwd: str, fds: list[int]
    ) -> int:
        """Start a process that is followed from before its first instruction."""
        ready, tell_ready = os.pipe()
        go, tell_go = os.pipe()

        def wait_for_tracer() -> None:
            _libc.prctl(_PR_SET_DUMPABLE, 1, 0, 0, 0)
            os.write(tell_ready, b".")
            os.read(go, 1)

        pid = processes.spawn(command, variables, cwd, fds, wait_for_tracer)
        os.close(tell_ready)
        os.read(ready, 1)
        if _libc.ptrace(_SEIZE, pid, None, _OPTIONS):
            os.kill(pid, signal.SIGKILL)
            raise PermissionError(os.strerror(ctypes.get_errno()))
        self._owners[pid] = pid
        os.write(tell_go, b".")
        for fd in (ready, go, tell_go):
            os.close(fd)
        return pid

    def handle(self, thread: int, status: int) -> None:
        if not os.WIFSTOPPED(status):
            if self._owners.pop(thread, None) == thread:
                self._on_exit(thread, exit_code(status))
            return
        event, signum = status >> 16, os.WSTOPSIG(status)
        try:
            # A new child can stop before its parent has told of it.
            self._adopt(thread, None)
            if event in (_FORK, _VFORK, _CLONE):
                child = ctypes.c_ulong()
                _libc.ptrace(_GET_EVENT, thread, None, ctypes.addressof(child))
                self._adopt(child.value, self._owners.get(thread))
            elif event == _EXEC:
                self._on_exec(thread)
            elif not event and signum in (signal.SIGINT, signal.SIGTERM):
                self._on_interrupt(self._owners.get(thread, thread))
        finally:
            paused = event == _STOP and signum in _STOP_SIGNALS
            _libc.ptrace(_LISTEN if paused else _CONTINUE, thread, None, 0 if event else signum)

    def _adopt(self, thread: int, parent: int | None) -> None:
        if thread in self._owners:
            return
        with contextlib.suppress(OSError), open(f"/proc/{thread}/status", "rb") as file:
            fields = dict(line.split(b":\t", 1) for line in file if b":\t" in line)
            self._owners[thread] = int(fields[b"Tgid"])
            if self._owners[thread] == thread:
                self._on_fork(parent or int(fields[b"PPid"]), thread)
