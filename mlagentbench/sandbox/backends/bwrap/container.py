"""One running bubblewrap sandbox."""

import contextlib
import functools
import itertools
import os
import re
import signal
import socket
import subprocess
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from mlagentbench.host.cache import Scratch, link_tree
from mlagentbench.records.errors import SandboxError
from mlagentbench.records.task import Limits
from mlagentbench.sandbox.backends.base import (
    GUEST_COMMAND,
    HOSTNAME,
    PATH,
    Image,
    Snapshot,
    Stream,
)
from mlagentbench.sandbox.backends.bwrap import cgroups, command, layers, mounts
from mlagentbench.sandbox.backends.streams import SocketStream
from mlagentbench.sandbox.guest.wire import HOME, PRIVATE, VIEW

_HOSTS = f"127.0.0.1 localhost {HOSTNAME}\n::1 localhost\n"
# Numerical libraries size their thread pools and caches from these.
_SYSTEM = ("/sys/devices/system/cpu", "/sys/devices/system/node")
_PRIVATE_BYTES = 64 << 20
_LAYER_NAMES_BYTES = 2000
"""A mount's options must fit in one page, and each layer slows the look-up of a path."""


def _new_folder(folder: Path) -> None:
    folder.mkdir()
    folder.chmod(0o755)


def _no_changes(folder: Path) -> None:
    _new_folder(folder / "upper")


def _new_files(folder: Path) -> None:
    _no_changes(folder)
    _new_folder(folder / "upper/etc")
    (folder / "upper/etc/hosts").write_text(_HOSTS)


class BwrapContainer:
    """Lives as long as its stream does, so nothing outlasts a runner that is killed.

    From the bottom, its layers are the image, `lower`, the changes of its snapshots, and `upper`.
    """

    stream: Stream
    counts_processes = True

    def __init__(
        self,
        image: Image,
        tools: Image,
        limits: Limits,
        fill: Callable[[Path], object] = _new_files,
        changes: tuple[str, ...] = (),
        below: Snapshot | None = None,
    ) -> None:
        """`fill` makes `upper` in a folder, and perhaps `lower`. `below` keeps the snapshots' layers."""
        self._image, self._tools, self.limits, self._changes = image, tools, limits, changes
        self._groups: cgroups.Groups | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._pid: int | None = None
        self._scratch = Scratch()
        self._folder = self._scratch.path
        self.host_disk: str | None = str(self._folder.parent.parent)
        self.view: Path | None = self._folder / "view"
        self.lower: Path | None = self._folder / "lower"
        self._below = below and below.hold()
        try:
            fill(self._folder)
            (self._folder / "work").mkdir()
            (self._folder / "view").mkdir()
            if not (self._folder / "lower").exists():
                # An overlay shows what is added to a layer only in folders that the layer had.
                for name in layers.to_site_packages(image.parts, image.variables.get("PATH", PATH)):
                    _new_folder(self._folder / "lower" / name)
            self._groups = cgroups.Groups(limits, cgroups.usable())
            self._launch(self._groups)
        except BaseException as error:
            self.close()
            if isinstance(error, OSError):
                raise SandboxError(f"can't start a sandbox: {error}") from None
            raise

    def snapshot(self) -> Snapshot:
        """The changes are copied once, and become one more layer for every container after."""
        image, tools, limits, below = self._image, self._tools, self.limits, self._below
        with contextlib.ExitStack() as stack:
            _copy_layers(tools, self._folder, frozen := stack.enter_context(Scratch()))
            if below:
                stack.callback(below.hold().release)
            delete = stack.pop_all().close
        fill: Callable[[Path], object] = _no_changes
        if sum(map(len, image.parts + (changes := self._changes))) < _LAYER_NAMES_BYTES:
            image = replace(image, parts=(*image.parts, *map(str, frozen.glob("lower"))))
            changes += (str(frozen / "upper"),)
        else:
            fill = functools.partial(_copy_layers, tools, frozen)
        start = functools.partial(BwrapContainer, image, tools, limits, fill, changes)
        return Snapshot(start, delete)

    def restart(self) -> "BwrapContainer":
        self._stop()

        def move(folder: Path) -> None:
            for name in ("lower", "upper"):
                (self._folder / name).rename(folder / name)

        return BwrapContainer(
            self._image, self._tools, self.limits, move, self._changes, self._below
        )

    def save(self, key: str, variables: dict[str, str]) -> None:
        self._stop()

        def fill(name: str, layer: Path) -> dict[str, str]:
            (self._folder / name).rename(layer / "upper")
            return variables

        image = self._image
        if _has_files(self._folder / "lower"):
            image = layers.add(os.urandom(10).hex(), image, functools.partial(fill, "lower"))
        layers.add(key, image, functools.partial(fill, "upper"))

    def diagnose(self) -> str:
        self._stop()
        with (self._folder / "errors").open("rb") as errors:
            return errors.read(4000).decode(errors="replace").strip()

    def close(self) -> None:
        self._stop()
        if self._groups:
            self._groups.close()
        self._scratch.close()
        below, self._below = self._below, None
        if below:
            below.release()

    def disk_used(self) -> int:
        """Shared files count too, so that a limit means the same however pip installs."""
        measure = ["du", "--summarize", "--block-size=1", "upper", "lower"]
        lines = subprocess.run(measure, cwd=self._folder, capture_output=True).stdout.splitlines()
        return sum(int(line.split()[0]) for line in lines)

    def _launch(self, groups: cgroups.Groups) -> None:
        tools = [folder for part in self._tools.parts if os.path.isdir(folder := part + HOME)]
        arguments = [
            *command.writable_root(
                (*self._image.parts, str(self.lower), *self._changes), self._folder
            ),
            *(*command.overlay(tools), "--ro-overlay", HOME),
            *("--as-pid-1", "--chdir", "/", *mounts.proc(), *mounts.dev(self._folder)),
            *("--size", str(self.limits.memory_mb << 19), "--perms", "1777", "--tmpfs", "/dev/shm"),
            *("--size", str(_PRIVATE_BYTES), "--tmpfs", PRIVATE),
            *("--ro-bind", str(self.view), VIEW),
            *("--tmpfs", "/sys", *(part for at in _SYSTEM for part in ("--ro-bind-try", at, at))),
            *groups.mounts,
            *mounts.gpus(self.limits.gpus, self._folder),
            # These two are in memory, and have no size of their own.
            *("--remount-ro", "/dev", "--remount-ro", "/sys"),
        ]
        ours, theirs = socket.socketpair()
        self.stream = SocketStream(ours)
        told, tell = os.pipe()
        with open(told, "rb") as info:
            with theirs, open(tell, "wb"), (self._folder / "errors").open("wb") as errors:
                self._process = command.launch(
                    [*arguments, "--info-fd", str(tell)],
                    GUEST_COMMAND,
                    stdin=theirs,
                    stdout=theirs,
                    stderr=errors,
                    pass_fds=(tell,),
                )
            # To the closing brace and no further, since a fork of ours may hold the pipe open.
            lines = itertools.takewhile(lambda line: line != b"}\n", info)
            if child := re.search(rb'"child-pid": (\d+)', b"".join(lines)):
                self._pid = int(child[1])
                # The guest starts nothing until it is asked to, so nothing gets out ahead of this.
                with contextlib.suppress(ProcessLookupError):
                    groups.admit(self._pid)

    def _stop(self) -> None:
        """Return only when every process in the sandbox has ended."""
        if self._process is None:
            return
        self.stream.hang_up()
        if self._pid and self._process.poll() is None:
            # bwrap has not been reaped, and ends with this child, so the id is still the child's.
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGKILL)
        self._process.wait()


def _has_files(folder: Path) -> bool:
    return any(names for _, _, names in os.walk(folder))


def _copy_layers(tools: Image, source: Path, target: Path) -> None:
    if _has_files(source / "lower"):
        link_tree(source / "lower", target / "lower")
    _copy_files(tools, source / "upper", target / "upper")


def _copy_files(tools: Image, source: Path, target: Path) -> None:
    """Copy inside a sandbox too, where any mode can be read and no link leads to the host."""
    target.mkdir()
    arguments = [
        *(*command.overlay(tools.parts), "--tmp-overlay", "/"),
        *("--proc", "/proc", "--die-with-parent"),
        *("--ro-bind", str(source), "/from", "--bind", str(target), "/to"),
    ]
    copy = ["cp", "--archive", "--preserve=xattr", "--reflink=auto", "/from/.", "/to"]
    process = command.launch(arguments, copy, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
    errors = process.communicate()[1]
    if process.returncode:
        raise SandboxError(f"can't copy the sandbox: {errors[:500].decode(errors='replace')}")
