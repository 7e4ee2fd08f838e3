"""The parts of the host's /proc and /dev that a bubblewrap sandbox needs, made safe to show.

Under root, a sandbox's user is the real root. Even with no capabilities, it owns these files.
"""

import contextlib
import functools
import os
import stat
from pathlib import Path

_DEVICES = ("null", "zero", "full", "random", "urandom", "tty")


@functools.cache
def proc() -> tuple[str, ...]:
    """A new /proc, in which the kernel's settings are read-only."""
    covered: list[str] = []
    for entry in os.scandir("/proc") if os.getuid() == 0 else ():
        if not (entry.name.isdigit() or entry.is_symlink()) and (
            entry.is_dir() or entry.stat().st_mode & stat.S_IWUSR
        ):
            covered += ["--ro-bind-try", entry.path, entry.path]
    return ("--proc", "/proc", *covered)


def dev(folder: Path) -> list[str]:
    """A new /dev. Under root its nodes are copies, so that a chmod doesn't reach the host's."""
    copies = (device(Path("/dev", name), folder) for name in _DEVICES if os.getuid() == 0)
    return ["--dev", "/dev", *(part for arguments in copies for part in arguments)]


def device(node: Path, folder: Path) -> list[str]:
    source = node
    with contextlib.suppress(OSError):
        if not os.statvfs(folder).f_flag & os.ST_NODEV:
            os.mknod(folder / node.name, stat.S_IFCHR, node.stat().st_rdev)
            (source := folder / node.name).chmod(0o666)
    return ["--dev-bind-try", str(source), f"/dev/{node.name}"]
