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

from mlagentbench.sandbox.backends.gpus import WSL, allotted, tool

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
    """`count` cards, with the host's driver libraries, which must match its kernel."""
    if not count:
        return []
    cards = allotted(count)
    own = dict.fromkeys(f"nvidia{card.minor}" for card in cards if card.minor is not None)
    found = ["--setenv", "LD_LIBRARY_PATH", _DRIVER]
    for name in (*own, "nvidiactl", "nvidia-uvm", "nvidia-uvm-tools", "dxg"):
        found += device(devices / name, folder)
    # WSL's one device stands for every card, and a card's device for all of its MIG instances.
    if any(card.minor is None or card.name.startswith("MIG-") for card in cards):
        found += ["--setenv", "CUDA_VISIBLE_DEVICES", ",".join(card.name for card in cards)]
        found += ["--dev-bind-try", str(devices / "nvidia-caps"), "/dev/nvidia-caps"]
        found += ["--ro-bind-try", WSL, WSL]
    for name, path in _libraries().items():
        found += ["--ro-bind", path, f"{_DRIVER}/{name}"]
    found += ["--ro-bind", str(tool()), "/usr/local/bin/nvidia-smi"]
    return [*found, "--ro-bind-try", "/sys/module/nvidia", "/sys/module/nvidia"]


def _libraries() -> dict[str, str]:
    """A cluster's modules may have put the driver on LD_LIBRARY_PATH, which comes first."""
    ldconfig = shutil.which("ldconfig") or "/sbin/ldconfig"
    listing = subprocess.run([ldconfig, "-p"], capture_output=True, text=True).stdout
    names = r"lib(?:cuda\.|nvidia-|nvcuvid|dxcore)\S*"
    found = dict(
        re.findall(rf"(?m)^\s*({names}) \(libc6,(?:x86-64|AArch64)[^)]*\) => (.+)$", listing)
    )
    for entry in filter(None, reversed(os.environ.get("LD_LIBRARY_PATH", "").split(":"))):
        files = (file for file in Path(entry).glob("lib*") if file.is_file())
        found |= {file.name: str(file) for file in files if re.fullmatch(names, file.name)}
    return found
