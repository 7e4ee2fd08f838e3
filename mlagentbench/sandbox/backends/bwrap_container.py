"""One running bubblewrap sandbox."""

import contextlib
import json
import os
import signal
import socket
import subprocess
from collections.abc import Callable
from pathlib import Path

from mlagentbench.records.errors import SandboxError
from mlagentbench.records.task import Limits
from mlagentbench.sandbox.backends import bwrap_command as command
from mlagentbench.sandbox.backends.interface import GUEST_COMMAND, HOSTNAME, Image, Stream
from mlagentbench.sandbox.backends.scratch import Scratch
from mlagentbench.sandbox.backends.streams import SocketStream
from mlagentbench.sandbox.guest.wire import HOME

_HOSTS = f"127.0.0.1 localhost {HOSTNAME}\n::1 localhost\n"
# Numerical libraries size their thread pools and caches from these.
_SYSTEM = ("/sys/devices/system/cpu", "/sys/devices/system/node")


def _new_files(upper: Path) -> None:
    for folder in (upper, upper / "etc"):
        folder.mkdir()
        folder.chmod(0o755)
    (upper / "etc" / "hosts").write_text(_HOSTS)


class BwrapContainer:
    """Lives as long as its stream does, so nothing outlasts a runner that is killed."""

    stream: Stream

    def __init__(
        self,
        image: Image,
        tools: Image,
        limits: Limits,
        fill: Callable[[Path], object] = _new_files,
    ) -> None:
        self._image, self._tools, self._limits = image, tools, limits
        self._scratch = Scratch()
        self._folder = self._scratch.path
        try:
            fill(self._folder / "upper")
            (self._folder / "work").mkdir()
            self._launch()
        except BaseException as error:
            self._scratch.close()
            if isinstance(error, OSError):
                raise SandboxError(f"can't start a sandbox: {error}") from None
            raise

    def copy(self, *, last: bool) -> "BwrapContainer":
        if last:
            self._stop()
        fill = (self._folder / "upper").rename if last else self._copy_files
        return BwrapContainer(self._image, self._tools, self._limits, fill)

    def diagnose(self) -> str:
        self._stop()
        with (self._folder / "errors").open("rb") as errors:
            return errors.read(4000).decode(errors="replace").strip()

    def close(self) -> None:
        self._stop()
        self._scratch.close()

    def _launch(self) -> None:
        tools = [folder for part in self._tools.parts if os.path.isdir(folder := part + HOME)]
        arguments = [
            *command.writable_root(self._image.parts, self._folder),
            *(*command.overlay(tools), "--ro-overlay", HOME),
            *("--as-pid-1", "--chdir", "/", "--proc", "/proc", "--dev", "/dev"),
            *(
                "--size",
                str(self._limits.memory_mb << 20),
                "--perms",
                "1777",
                "--tmpfs",
                "/dev/shm",
            ),
            *("--tmpfs", "/sys", *(part for at in _SYSTEM for part in ("--ro-bind-try", at, at))),
        ]
        ours, theirs = socket.socketpair()
        self.stream = SocketStream(ours)
        with (
            theirs,
            (self._folder / "errors").open("wb") as errors,
            (self._folder / "info").open("wb") as info,
        ):
            self._process = command.launch(
                [*arguments, "--info-fd", str(info.fileno())],
                GUEST_COMMAND,
                stdin=theirs,
                stdout=theirs,
                stderr=errors,
                pass_fds=(info.fileno(),),
            )

    def _stop(self) -> None:
        """Return only when every process in the sandbox has ended."""
        self.stream.hang_up()
        if self._process.poll() is None:
            # bwrap has not been reaped, and ends with this child, so the id is still the child's.
            with contextlib.suppress(OSError, ValueError, KeyError):
                info = json.loads((self._folder / "info").read_bytes())
                os.kill(info["child-pid"], signal.SIGKILL)
            self._process.wait()

    def _copy_files(self, upper: Path) -> None:
        """Copy inside a sandbox too, where any mode can be read and no link leads to the host."""
        upper.mkdir()
        arguments = [
            *(*command.overlay(self._tools.parts), "--tmp-overlay", "/"),
            *("--proc", "/proc", "--die-with-parent"),
            *("--ro-bind", str(self._folder / "upper"), "/from", "--bind", str(upper), "/to"),
        ]
        copy = ["cp", "--archive", "--preserve=xattr", "--reflink=auto", "/from/.", "/to"]
        process = command.launch(arguments, copy, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
        errors = process.communicate()[1]
        if process.returncode:
            raise SandboxError(f"can't copy the sandbox: {errors[:500].decode(errors='replace')}")
