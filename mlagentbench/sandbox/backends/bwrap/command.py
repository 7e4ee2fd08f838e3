"""Builds bubblewrap's command lines, and checks that it works on this host."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from mlagentbench.host.cache import cache, remove
from mlagentbench.records.errors import HostError
from mlagentbench.sandbox.backends.base import HOSTNAME, PATH
from mlagentbench.sandbox.backends.bwrap import restrictions, seccomp

ARCHITECTURE = {"x86_64": "amd64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())

# Held only inside the sandbox's own user namespace, over its own files and network.
_CAPABILITIES = ("CAP_DAC_OVERRIDE", "CAP_FOWNER", "CAP_NET_BIND_SERVICE")
_FIRST_WITH_OVERLAYS = (0, 11)
_NO_PROGRAM = "/no-such-program"
_NEWER = "`make install`, or `conda install -c conda-forge bubblewrap`, gives a current one"


def overlay(layers: Iterable[str | Path]) -> list[str]:
    return [part for layer in layers for part in ("--overlay-src", str(layer))]


def writable_root(layers: Iterable[str], folder: Path) -> list[str]:
    """Mount `layers` as the root, with changes going to `folder`/upper."""
    return [*overlay(layers), "--overlay", str(folder / "upper"), str(folder / "work"), "/"]


def launch(
    arguments: Sequence[str], command: Sequence[str], prefix: Sequence[str] = (), **popen: Any
) -> "subprocess.Popen[bytes]":
    """Start `command` in new namespaces, as their root, with no variable from the host."""
    isolation = [
        *("--unshare-all", "--unshare-user", "--disable-userns", "--uid", "0", "--gid", "0"),
        *("--new-session", "--hostname", HOSTNAME, "--clearenv", "--setenv", "PATH", PATH),
        *("--cap-drop", "ALL", *(part for name in _CAPABILITIES for part in ("--cap-add", name))),
    ]
    rules, feed = os.pipe()
    os.write(feed, seccomp.program(ARCHITECTURE))
    os.close(feed)
    try:
        return subprocess.Popen(
            [*prefix, _program(), *isolation, "--seccomp", str(rules), *arguments, "--", *command],
            pass_fds=(rules, *popen.pop("pass_fds", ())),
            env={},
            cwd="/",
            start_new_session=True,
            **popen,
        )
    finally:
        os.close(rules)


def check() -> str:
    """Bubblewrap's version, or a HostError that says what stands in its way."""
    if sys.platform != "linux" or ARCHITECTURE not in ("amd64", "arm64"):
        raise HostError("bubblewrap needs Linux on x86-64 or Arm64; use Docker here")
    version = subprocess.run([_program(), "--version"], capture_output=True, text=True).stdout
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < _FIRST_WITH_OVERLAYS:
        raise HostError(f"{version.strip()} has no overlays, which came in 0.11. {_NEWER}")
    folder = Path(tempfile.mkdtemp(dir=cache("trials")))
    try:
        _try_out(folder)
    finally:
        remove(folder)
    return version.split()[-1]


def _try_out(folder: Path) -> None:
    def failure(*mounts: str) -> str:
        # The root is empty, since binding the host's fails if one of its mounts goes meanwhile.
        # With nothing to run, success is to get as far as looking for the program.
        process = launch(["--proc", "/proc", *mounts], [_NO_PROGRAM], stderr=subprocess.PIPE)
        said = process.communicate()[1].decode(errors="replace").strip()
        return "" if _NO_PROGRAM in said else said or "it failed"

    for name in ("lower", "upper", "work"):
        (folder / name).mkdir()
    mount = [*writable_root([str(folder / "lower")], folder)[:-1], "/overlay"]
    if not (problem := failure(*mount)):
        return _check_capabilities(folder)
    if without_overlay := failure():
        remedy = restrictions.remedy(_program(), confined=False)
        raise HostError(f"user namespaces are restricted here ({without_overlay}). {remedy}")
    raise HostError(
        f"bubblewrap can't mount an overlay in {cache()} ({problem}). It needs Linux 5.11 or "
        "later; set MLAGENTBENCH_CACHE to a folder on a local disk (ext4, xfs or btrfs)"
    )


def _check_capabilities(folder: Path) -> None:
    """Without them, root can't read a file of its own that has no mode, and no fork can copy one."""
    (folder / "closed").touch(0)
    shown = ("/usr", "/bin", "/lib", "/lib64", str(folder))
    mounts = [part for at in shown for part in ("--ro-bind-try", at, at)]
    process = launch(mounts, ["cat", str(folder / "closed")], stderr=subprocess.PIPE)
    if b"closed: Permission denied" in process.communicate()[1]:
        remedy = restrictions.remedy(_program(), confined=True)
        raise HostError(f"a sandbox is denied its capabilities here. {remedy}")


def _program() -> str:
    # `make install` may have put a newer one than the system's beside this Python.
    own = os.path.dirname(sys.executable)
    beside = own != "/usr/bin" and shutil.which("bwrap", path=own)
    if found := beside or shutil.which("bwrap"):
        return found
    raise HostError("bubblewrap is not installed: `sudo apt-get install bubblewrap mmdebstrap`")
