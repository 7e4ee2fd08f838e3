"""Control groups for bubblewrap sandboxes, of version 1 or 2, below this process's own."""

import contextlib
import functools
import itertools
import os
import time
from pathlib import Path

from mlagentbench.records.task import Limits
from mlagentbench.sandbox.backends.bwrap import delegation

CONTROLLERS = {"memory_mb": "memory", "processes": "pids", "cpus": "cpu"}

_ROOT = Path("/sys/fs/cgroup")
_PREFIX = "mlagentbench-"
_PERIOD = 100_000
_ABANDONED_SECONDS = 3600
_numbers = itertools.count()


def parents(root: Path = _ROOT, membership: Path = Path("/proc/self/cgroup")) -> dict[str, Path]:
    """For each controller that we may use, the group under which ours can be made."""
    if (root / "cgroup.controllers").exists():
        with contextlib.suppress(OSError):
            group, names = delegation.prepare(root, membership, CONTROLLERS.values())
            return dict.fromkeys(names, group)
    found: dict[str, Path] = {}
    for line in membership.read_text().splitlines() if membership.exists() else ():
        _, listed, own = line.split(":", 2)
        for name in set(listed.split(",")) & set(CONTROLLERS.values()):
            found[name] = root / name / own.lstrip("/")
    return {
        name: group for name, group in found.items() if os.access(group / "cgroup.procs", os.W_OK)
    }


usable = functools.cache(parents)


def remedy(root: Path = _ROOT) -> str:
    """For a limit whose controller is not among the usable."""
    if not (root / "cgroup.controllers").exists():
        return "only root can use this host's control groups; use --sandbox docker"
    if usable():
        return (
            "systemd doesn't hand that controller down; add `Delegate=cpu memory pids` under "
            "`[Service]` with `sudo systemctl edit user@.service`, or to the run's own unit"
        )
    return (
        "this process's control group is not its user's to divide. A service needs `Delegate=yes`, "
        "and a container --privileged. Under Slurm, the job's own limits cover its sandboxes"
    )


class Groups:
    """One sandbox's groups."""

    def __init__(self, limits: Limits, under: dict[str, Path]) -> None:
        name = f"{_PREFIX}{_namespace()}-{os.getpid()}-{next(_numbers)}"
        wanted = (controller for limit, controller in CONTROLLERS.items() if getattr(limits, limit))
        self._groups = {c: under[c] / name for c in wanted if c in under}
        for controller, group in self._groups.items():
            group.mkdir(exist_ok=True)
            second = (under[controller] / "cgroup.subtree_control").exists()
            for file, value in _settings(controller, limits, second).items():
                # Swap may not be accounted for at all.
                if "sw" not in file or (group / file).exists():
                    (group / file).write_text(value)

    @property
    def mounts(self) -> list[str]:
        """Shows the sandbox its own limits, where libraries and the guest look for them."""
        mounts = {
            _ROOT if (group / "cgroup.controllers").exists() else _ROOT / controller: group
            for controller, group in self._groups.items()
        }
        return [str(part) for at, group in mounts.items() for part in ("--ro-bind", group, at)]

    def admit(self, pid: int) -> None:
        for group in set(self._groups.values()):
            (group / "cgroup.procs").write_text(str(pid))

    def close(self) -> None:
        for group in set(self._groups.values()):
            with contextlib.suppress(OSError):
                group.rmdir()


def sweep() -> None:
    """Remove the groups of runners that are gone. The kernel refuses while one has processes."""
    for parent in set(usable().values()):
        for group in parent.glob(f"{_PREFIX}*-*-*"):
            with contextlib.suppress(OSError):
                if _is_abandoned(group):
                    group.rmdir()


def _is_abandoned(group: Path) -> bool:
    """A new group is empty until its sandbox starts, and its runner may be one that we can't see."""
    _, namespace, pid, *_ = group.name.split("-")
    if namespace == _namespace():
        return not Path("/proc", pid).exists()
    return time.time() - group.stat().st_mtime > _ABANDONED_SECONDS


def _namespace() -> str:
    """Runners in different ones can have the same process id."""
    return str(os.stat("/proc/self/ns/pid").st_ino)


def _settings(controller: str, limits: Limits, second_version: bool) -> dict[str, str]:
    memory, quota = str(limits.memory_mb << 20), int((limits.cpus or 0) * _PERIOD)
    if controller == "pids":
        return {"pids.max": str(limits.processes)}
    if controller == "memory" and second_version:
        return {"memory.max": memory, "memory.swap.max": "0"}
    if controller == "memory":
        return {"memory.limit_in_bytes": memory, "memory.memsw.limit_in_bytes": memory}
    if second_version:
        return {"cpu.max": f"{quota} {_PERIOD}"}
    return {"cpu.cfs_period_us": str(_PERIOD), "cpu.cfs_quota_us": str(quota)}
