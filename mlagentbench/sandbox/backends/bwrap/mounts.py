"""The parts of the host's /proc, /dev and GPU driver that a bubblewrap sandbox needs, made safe to show.

Under root, a sandbox's user is the real root. Even with no capabilities, it owns these files.
"""

import contextlib
import functools
import os
import re
import shutil
import stat
import subprocess
from pathlib import Path

from mlagentbench.sandbox.backends.gpus import allotted, too_few

_DEVICES = ("null", "zero", "full", "random", "urandom", "tty")


_DRIVER = "/sys/driver"
"""Where the driver's files appear. /sys is ours, and isn't among the episode's files."""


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


def gpus(count: int, folder: Path, devices: Path = Path("/dev")) -> list[str]:
    """The first `count` cards, with the host's driver libraries, which must match its kernel."""
    if not count:
        return []
    cards = sorted(devices.glob("nvidia[0-9]*"), key=lambda card: (len(card.name), card.name))
    if names := allotted(count):
        known = {str(number): card for number, card in enumerate(cards)} | _by_uuid(devices)
        cards = [known[name] for name in names if name in known]
    if len(cards) < count:
        raise too_few(count, f"this host has {len(cards)}")
    shared = [devices / name for name in ("nvidiactl", "nvidia-uvm", "nvidia-uvm-tools")]
    found = ["--setenv", "LD_LIBRARY_PATH", _DRIVER]
    for node in (*cards[:count], *shared):
        found += device(node, folder)
    for name, path in _libraries().items():
        found += ["--ro-bind", path, f"{_DRIVER}/{name}"]
    if tool := shutil.which("nvidia-smi"):
        found += ["--ro-bind", tool, "/usr/local/bin/nvidia-smi"]
    return [*found, "--ro-bind-try", "/sys/module/nvidia", "/sys/module/nvidia"]


def _by_uuid(devices: Path) -> dict[str, Path]:
    texts = (file.read_text() for file in Path("/proc/driver/nvidia/gpus").glob("*/information"))
    found = (re.search(r"(?s)GPU UUID:\s*(\S+).*Device Minor:\s*(\d+)", text) for text in texts)
    return {card[1]: devices / f"nvidia{card[2]}" for card in found if card}


def _libraries() -> dict[str, str]:
    ldconfig = shutil.which("ldconfig") or "/sbin/ldconfig"
    listing = subprocess.run([ldconfig, "-p"], capture_output=True, text=True).stdout
    pattern = (
        r"(?m)^\s*(lib(?:cuda\.|nvidia-|nvcuvid)\S*) \(libc6,(?:x86-64|AArch64)[^)]*\) => (.+)$"
    )
    return dict(re.findall(pattern, listing))
