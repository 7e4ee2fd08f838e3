"""Chooses NVIDIA GPUs, and passes them into a bubblewrap sandbox."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from mlagentbench.records.errors import NotRunnable
from mlagentbench.sandbox.backends import host_files

_DRIVER = "/sys/driver"
"""Where the driver's files appear. /sys is ours, and isn't among the episode's files."""


def allotted(count: int) -> list[str] | None:
    """The first `count` of the numbers or UUIDs that Ray, Slurm or the user has given this process."""
    if (named := os.environ.get("CUDA_VISIBLE_DEVICES")) is None:
        return None
    names = [name for name in map(str.strip, named.split(",")) if name and name != "-1"]
    if len(names) < count:
        raise _too_few(count, f"CUDA_VISIBLE_DEVICES names {len(names)}")
    return names[:count]


def arguments(count: int, folder: Path, devices: Path = Path("/dev")) -> list[str]:
    """The first `count` cards, with the host's driver libraries, which must match its kernel."""
    if not count:
        return []
    cards = sorted(devices.glob("nvidia[0-9]*"), key=lambda card: (len(card.name), card.name))
    if names := allotted(count):
        known = {str(number): card for number, card in enumerate(cards)} | _by_uuid(devices)
        cards = [known[name] for name in names if name in known]
    if len(cards) < count:
        raise _too_few(count, f"this host has {len(cards)}")
    shared = [devices / name for name in ("nvidiactl", "nvidia-uvm", "nvidia-uvm-tools")]
    found = ["--setenv", "LD_LIBRARY_PATH", _DRIVER]
    for device in (*cards[:count], *shared):
        found += host_files.device(device, folder)
    for name, path in _libraries().items():
        found += ["--ro-bind", path, f"{_DRIVER}/{name}"]
    if tool := shutil.which("nvidia-smi"):
        found += ["--ro-bind", tool, "/usr/local/bin/nvidia-smi"]
    return [*found, "--ro-bind-try", "/sys/module/nvidia", "/sys/module/nvidia"]


def _too_few(count: int, found: str) -> NotRunnable:
    return NotRunnable(f"the task needs {count} GPU{'s' * (count > 1)}, and {found}")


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
