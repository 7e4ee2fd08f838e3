"""Gets this process a version 2 control group under which its sandboxes' groups can be made.

They go below the group that the process is in, so that a limit on it covers them.
"""

import contextlib
import os
import re
import subprocess
import time
from collections.abc import Collection
from pathlib import Path

LEAF = "mlagentbench.processes"
_LIMITS = ("memory.max", "memory.high", "cpu.max")
_SECONDS = 10

_placeholders: list["subprocess.Popen[bytes]"] = []


def own_group(root: Path, membership: Path) -> Path:
    path: str = re.findall(r"(?m)^0::/(.*)", membership.read_text())[0]
    return root / path.removesuffix(LEAF)


def prepare(root: Path, membership: Path, wanted: Collection[str]) -> tuple[Path, set[str]]:
    """The group, and those of the `wanted` controllers that its children have."""
    if _may_leave(group := own_group(root, membership)):
        _move_to_new_scope(group, membership)
    group = own_group(root, membership)
    control = group / "cgroup.subtree_control"
    if not os.access(control, os.W_OK):
        return group, set()
    offered = set((group / "cgroup.controllers").read_text().split()) & set(wanted)
    # Processes may go on arriving while others are moved.
    for _ in range(3 * bool(offered - set(control.read_text().split()))):
        with contextlib.suppress(OSError):
            _empty(group)
            control.write_text(" ".join(f"+{name}" for name in sorted(offered)))
            break
    return group, offered & {name.lstrip("+") for name in control.read_text().split()}


def _empty(group: Path) -> None:
    """Only the machine's top group, which has no type, may have both processes and limited children."""
    if (group / "cgroup.type").exists():
        (group / LEAF).mkdir(exist_ok=True)
        for pid in (group / "cgroup.procs").read_text().split():
            with contextlib.suppress(ProcessLookupError):
                (group / LEAF / "cgroup.procs").write_text(pid)


def _may_leave(group: Path) -> bool:
    """It is a unit that systemd keeps for itself, and it has no limit that we would escape."""
    if not (group.suffix in (".scope", ".service") and group.parent.suffix == ".slice"):
        return False
    if (group / LEAF).exists() or any(name.endswith(".delegate") for name in os.listxattr(group)):
        return False
    limits = (group / name for name in _LIMITS)
    return all(file.read_text().startswith("max") for file in limits if file.exists())


def _move_to_new_scope(group: Path, membership: Path) -> None:
    """Ask systemd for one that is delegated. If it refuses, nothing changes."""
    name, is_user = f"mlagentbench-{os.getpid()}.scope", bool(os.getuid())
    settings = [f"PIDs au 1 {os.getpid()}", "Delegate b true", "CollectMode s inactive-or-failed"]
    if is_user == ("/user@" in str(group)):
        settings += [f"Slice s {group.parent.name}", f"BindsTo as 1 {group.name}"]
    elif not (is_user and group.name.startswith("session-")):
        return
    manager = ("org.freedesktop.systemd1", "/org/freedesktop/systemd1")
    command = ["busctl", *["--user"] * is_user, "call", *manager, f"{manager[0]}.Manager"]
    command += ["StartTransientUnit", "ssa(sv)a(sa(sv))", name, "fail", str(len(settings))]
    command += [*" ".join(settings).split(), "0"]
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        # A user's manager stops with the last login, and a login lasts while it has a process.
        stays = subprocess.Popen(
            ["cat"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, start_new_session=True
        )
        _placeholders.append(stays)
        subprocess.run(command, capture_output=True, check=True, timeout=_SECONDS)
        deadline = time.monotonic() + _SECONDS
        while name not in membership.read_text() and time.monotonic() < deadline:
            time.sleep(0.005)
