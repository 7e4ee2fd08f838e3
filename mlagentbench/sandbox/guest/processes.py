"""Finds and ends the processes that one action started.

Each action's processes carry its number as their soft RLIMIT_LOCKS. Linux enforces nothing with
that limit, and it is inherited through setsid, double forks and a cleared environment.
"""

import contextlib
import fcntl
import os
import resource
import signal
import time
from collections.abc import Callable

from mlagentbench.sandbox.guest import wire
from mlagentbench.sandbox.guest.loop import Loop

_RLIMIT_LOCKS = 10
spared: set[int] = set()
"""An agent's own process, which must live to be told that the others were killed."""
_numbers = iter(range(10**6, 10**15))


def mark(pid: int) -> int:
    """Give a new number to whatever `pid` starts from now on."""
    number = next(_numbers)
    resource.prlimit(pid, _RLIMIT_LOCKS, (number, resource.RLIM_INFINITY))
    return number


def end_marked(loop: Loop, number: int, spare: int) -> None:
    """Ask the processes with this number to end, then make them."""
    for signum, patience in ((signal.SIGTERM, 0.25), (signal.SIGKILL, 5)):
        deadline = time.monotonic() + patience
        while (pids := _marked(number, spare)) and time.monotonic() < deadline:
            # Stopped first, so that none sees a child die and goes on to its next command.
            for step in (signal.SIGSTOP, signum, signal.SIGCONT):
                for pid in pids:
                    send(pid, step)
            # Nothing announces the end of a process that isn't our child.
            loop.run_until(lambda: False, 0.01)


def living() -> set[int]:
    return set(map(int, filter(str.isdigit, os.listdir("/proc"))))


def kill_all() -> None:
    # Stopped first, so that none can fork between the listing and the kill.
    send(-1, signal.SIGSTOP)
    for pid in living() - {1}:
        send(pid, signal.SIGCONT if pid in spared else signal.SIGKILL)


def send(pid: int, signum: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.kill(pid, signum)


def prepare_child() -> None:
    """Between fork and exec: undo what Python changed, and die before process 1 if memory is short."""
    for signum in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(signum, signal.SIG_DFL)
    with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "w") as file:
        file.write("1000")


def private_folder(name: str) -> str:
    folder = f"{wire.PRIVATE}/{name}{next(_numbers) % 10**6}"
    os.makedirs(folder)
    return folder


def remove_folder(folder: str) -> None:
    import shutil  # It is slow to import, and a sandbox that only grades never needs it.

    shutil.rmtree(folder, ignore_errors=True)


def find_bash() -> str:
    places = ("/bin/bash", "/usr/bin/bash", "/usr/local/bin/bash")
    return next((path for path in places if os.access(path, os.X_OK)), places[0])


def spawn(
    command: list[str],
    variables: dict[str, str],
    cwd: str,
    fds: list[int],
    prepare: Callable[[], None],
) -> int:
    """Start a process in a new session, with `fds` as its first descriptors and no others."""
    if pid := os.fork():
        return pid
    try:
        os.setsid()
        prepare_child()
        copies = [fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, len(fds)) for fd in fds]
        for number, fd in enumerate(copies):
            os.dup2(fd, number)
        os.chdir(cwd if os.path.isdir(cwd) else "/")
        prepare()
        os.execve(command[0], command, variables)
    except OSError as error:
        os.write(2, f"{command[0]}: {error.strerror}\n".encode())
    finally:
        os._exit(127)


def _marked(number: int, spare: int) -> list[int]:
    found = []
    for pid in living():
        with contextlib.suppress(OSError), open(f"/proc/{pid}/limits", "rb") as limits:
            if pid != spare and b" %d " % number in limits.read() and not _is_zombie(pid):
                found.append(pid)
    return found


def is_stopped(pid: int) -> bool:
    with contextlib.suppress(OSError):
        return _status(pid)[:1] == [b"T"]
    return False


def _is_zombie(pid: int) -> bool:
    fields = _status(pid)
    return fields[0] == b"Z" and fields[17] == b"1"


def _status(pid: int) -> list[bytes]:
    with open(f"/proc/{pid}/stat", "rb") as stat:
        return stat.read().rpartition(b") ")[2].split()
