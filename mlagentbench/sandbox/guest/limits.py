"""The guest's part in the limits: it tells an action when one of them has struck."""

import contextlib
import resource
import signal

from mlagentbench.sandbox.guest import processes

_MEMORY_EVENTS = ("/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control")


class LimitMonitor:
    def __init__(self, disk_bytes: int, processes: int) -> None:
        self._kills, self._over_disk = 0, False
        for kind, value in ((resource.RLIMIT_FSIZE, disk_bytes), (resource.RLIMIT_CORE, 0)):
            with contextlib.suppress(ValueError):
                resource.setrlimit(kind, (value, value))
        # In a user namespace this counts only our own processes, and needs no control group.
        if processes:
            with contextlib.suppress(ValueError):
                resource.setrlimit(resource.RLIMIT_NPROC, (processes, processes))

    def stop_writers(self) -> None:
        self._over_disk = True
        processes.kill_all()

    def notes(self, exit_code: int | None) -> list[str]:
        """Those that have struck since this was last asked."""
        found = ["over_disk"] if self._over_disk or exit_code == 128 + signal.SIGXFSZ else []
        self._over_disk = False
        if (kills := _memory_kills()) > self._kills:
            self._kills = kills
            found.append("out_of_memory")
        return found


def _memory_kills() -> int:
    for path in _MEMORY_EVENTS:
        with contextlib.suppress(OSError, IndexError), open(path, "rb", buffering=0) as events:
            return int(events.read(4096).split(b"oom_kill ")[1].split()[0])
    return 0
