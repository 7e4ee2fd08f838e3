"""Passes NVIDIA GPUs into a bubblewrap sandbox."""

import re
import shutil
import subprocess
from pathlib import Path

from mlagentbench.records.errors import NotRunnable
from mlagentbench.sandbox.backends import host_files

_DRIVER = "/sys/driver"
"""Where the driver's files appear. /sys is ours, and isn't among the episode's files."""


def arguments(count: int, folder: Path, devices: Path = Path("/dev")) -> list[str]:
    """The first `count` cards, with the host's driver libraries, which must match its kernel."""
    if not count:
        return []
    cards = sorted(devices.glob("nvidia[0-9]*"), key=lambda card: (len(card.name), card.name))
    if len(cards) < count:
        raise NotRunnable(
            f"the task needs {count} GPU{'s' * (count > 1)}, and this host has {len(cards)}"
        )
    shared = [devices / name for name in ("nvidiactl", "nvidia-uvm", "nvidia-uvm-tools")]
    found = ["--setenv", "LD_LIBRARY_PATH", _DRIVER]
    for device in (*cards[:count], *shared):
        found += host_files.device(device, folder)
    for name, path in _libraries().items():
        found += ["--ro-bind", path, f"{_DRIVER}/{name}"]
    if tool := shutil.which("nvidia-smi"):
        found += ["--ro-bind", tool, "/usr/local/bin/nvidia-smi"]
    return [*found, "--ro-bind-try", "/sys/module/nvidia", "/sys/module/nvidia"]


def _libraries() -> dict[str, str]:
    ldconfig = shutil.which("ldconfig") or "/sbin/ldconfig"
    listing = subprocess.run([ldconfig, "-p"], capture_output=True, text=True).stdout
    pattern = (
        r"(?m)^\s*(lib(?:cuda\.|nvidia-|nvcuvid)\S*) \(libc6,(?:x86-64|AArch64)[^)]*\) => (.+)$"
    )
    return dict(re.findall(pattern, listing))
