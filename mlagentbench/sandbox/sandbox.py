"""A running sandbox, whichever back end it is on."""

import base64
import contextlib
import functools
import os
import shlex
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from mlagentbench.records.actions import Bash, IPython
from mlagentbench.records.errors import Cancelled, SandboxStartError, SandboxWrecked
from mlagentbench.sandbox import disk_quota
from mlagentbench.sandbox.backends import gpus
from mlagentbench.sandbox.backends.base import GUEST_COMMAND, Container, Snapshot
from mlagentbench.sandbox.cancel import CancelScope
from mlagentbench.sandbox.channel import Channel
from mlagentbench.sandbox.guest import wire
from mlagentbench.sandbox.guest.wire import Message
from mlagentbench.sandbox.network.handler import serve
from mlagentbench.sandbox.network.proxy import Proxy
from mlagentbench.sandbox.network.tunnel import Tunnel
from mlagentbench.sandbox.terminal import render

OUTPUT_CHARACTERS = 16_000
MAX_ACTION_BYTES = 16 * 2**20
_SLACK_SECONDS = 180
"""Beyond an action's own limit: time to start a kernel, and to end a stubborn process tree."""

ServeInstalls = Callable[[Container, Proxy, Tunnel], None]


@dataclass(frozen=True)
class ActionResult:
    output: str
    exit_code: int | None
    timed_out: bool = False
    notes: tuple[str, ...] = ()
    """Names of what happened to the shell or the kernel."""
    problem: str = ""


@dataclass(frozen=True)
class ProcessEnv:
    """What a sandbox's processes start with."""

    cwd: str
    variables: dict[str, str]


class Sandbox:
    def __init__(
        self,
        container: Container,
        proxy: Proxy,
        env: ProcessEnv,
        scope: CancelScope,
        shell: Literal["new", "copied", "none"] = "new",
        shell_state: bytes = b"",
        installs: ServeInstalls | None = None,
    ) -> None:
        """Take over `container`."""
        self.proxy, self.view, self._installs = proxy, container.view, installs
        self._container, self.env, self._scope = container, env, scope
        self._channel = Channel(
            container.stream, functools.partial(_serve, container, proxy, installs)
        )
        self._snapshots: list[Snapshot] = []
        """The latest one, for as long as the files can't have changed."""
        self._closed_with: list[Sandbox] = []
        # For a program that ends, or drops an environment, without closing it.
        self._close = weakref.finalize(
            self, _close, os.getpid(), self._channel, container, self._snapshots
        )
        scope.add(self._channel)
        limits = container.limits
        disk_bytes = limits.disk_mb << 20
        message = {
            "disk_bytes": disk_bytes,
            "processes": limits.processes if container.counts_processes else 0,
            "op": "start",
            "cwd": env.cwd,
            "variables": env.variables,
            "ports": list({wire.PROXY_PORT, wire.INSTALL_PORT, *proxy.policy.loopback_ports}),
            "shell": shell,
        }
        try:
            restored = self.request(message, shell_state)[0].get("restored")
        except SandboxWrecked as error:
            try:
                cause = container.diagnose() or error
            finally:
                self.close()
            raise SandboxStartError(f"the sandbox didn't start: {cause}") from None
        except BaseException:
            self.close()
            raise
        self._pending_notes = ["forked_state"] if shell == "copied" and not restored else []
        """Notes for the next result."""
        self._measure_disk = disk_quota.watch(
            container.disk_used, disk_bytes, self._channel.stop_writers, self._channel.ended
        )

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def alive(self) -> bool:
        return not self._channel.ended.is_set()

    def run(
        self, action: Bash | IPython, seconds: float, characters: int = OUTPUT_CHARACTERS
    ) -> ActionResult:
        """Raises SandboxWrecked if the sandbox is lost, or SandboxError if its back end is."""
        op, text = (
            ("bash", action.command) if isinstance(action, Bash) else ("ipython", action.code)
        )
        code = text.encode(errors="replace")
        if len(code) > MAX_ACTION_BYTES:
            return ActionResult("", 2, notes=("too_long",))
        if b"\0" in code:
            return ActionResult("", 2, notes=("nul_byte",))
        reply, data = self.request({"op": op, "seconds": seconds}, code, seconds=seconds)
        if "over_disk" in reply.get("notes", ()):
            # Or a later measurement would kill the next action for what this one wrote.
            self._measure_disk()
        exit_code, pending, self._pending_notes = reply.get("exit_code"), self._pending_notes, []
        return ActionResult(
            render(reply, data, characters),
            exit_code if isinstance(exit_code, int) else None,
            bool(reply.get("timed_out")),
            (*dict.fromkeys(pending), *map(str, reply.get("notes", ()))),
            str(reply.get("problem", ""))[:500],
        )

    def request(
        self,
        message: Message,
        blob: bytes = b"",
        *,
        seconds: float = 0,
        on_event: Callable[[Message], bool] | None = None,
    ) -> tuple[Message, bytes]:
        if message["op"] != "state":
            _release(self._snapshots)
        try:
            reply, data = self._channel.request(
                message, blob, seconds=seconds + _SLACK_SECONDS, on_event=on_event
            )
        except SandboxWrecked as error:
            if self._scope.cancelled:
                raise Cancelled from None
            disk_quota.check_host(self._container.host_disk)
            raise SandboxWrecked(self._container.diagnose() or str(error)) from None
        disk_quota.check_host(self._container.host_disk, data)
        if "error" in reply:
            raise SandboxWrecked(str(reply["error"])[:500])
        return reply, data

    def write_file(self, path: str, text: str) -> None:
        """Through the shell, as an agent would."""
        encoded = base64.b64encode(text.encode(errors="replace")).decode()
        self.run(Bash(f"base64 -d >{shlex.quote(path)} <<<'{encoded}'"), 60)

    def gpu_problem(self) -> str:
        """Why CUDA can't open as many cards as it should have, if it can't."""
        command = [GUEST_COMMAND[0], "-I", "-c", gpus.CUDA_CHECK.read_text(), "open"]
        result = self.run(Bash(shlex.join(command)), _SLACK_SECONDS)
        if result.exit_code != 0:
            return result.output.strip() or "CUDA doesn't answer"
        found = result.output.count("GPU-")
        return "" if found >= self._container.limits.gpus else f"CUDA finds {found} there"

    def forward(self, port: int) -> None:
        """Make a port of the host's loopback answer at the same address inside."""
        self.proxy.own_ports.add(port)
        self.request({"op": "listen", "port": port})

    def fork(self) -> "Sandbox":
        """An independent sandbox with the same files and the same state in its shell."""
        about, state = self.request({"op": "state"})
        container, proxy = self._copy(last=False), self.proxy.fork()
        scope = CancelScope(self._scope.parent or self._scope)
        fork = Sandbox(container, proxy, self.env, scope, "copied", state, self._installs)
        fork._pending_notes += self._pending_notes
        fork._pending_notes += [] if about.get("current") else ["forked_state"]
        fork._pending_notes += [] if about.get("idle") else ["forked_processes"]
        return fork

    def restart(self, *, last: bool) -> "Sandbox":
        """A sandbox with the same files and no processes. With `last`, this one may be used up."""
        container = self._copy(last=last)
        return Sandbox(container, self.proxy, self.env, self._scope, "none", b"", self._installs)

    def save(self, key: str, variables: dict[str, str]) -> None:
        """Store the files as an image. This sandbox is used up."""
        self.request({"op": "pause"})
        self._container.save(key, variables)

    def hang_up(self) -> None:
        """End its processes, without waiting. It is yet to be closed."""
        self._channel.cancel()

    def cancel(self) -> None:
        """From any thread: end it and the copy that is being graded. Their users get Cancelled."""
        self._scope.cancel()

    def close_later(self, other: "Sandbox") -> None:
        """End `other` now, and leave the slow deletion of its files until this one is closed."""
        other.hang_up()
        self._closed_with.append(other)

    def close(self) -> None:
        while self._closed_with:
            self._closed_with.pop().close()
        self._close()

    def _copy(self, *, last: bool) -> Container:
        if last:
            return self._container.restart()
        if self._snapshots:
            return self._snapshots[0].start()
        with contextlib.ExitStack() as stack:
            idle = False
            with contextlib.ExitStack() as paused:
                if self.alive:
                    idle = bool(self.request({"op": "pause"})[0].get("idle"))
                    paused.callback(self.request, {"op": "resume"})
                snapshot = self._container.snapshot()
                stack.callback(snapshot.release)
            if idle:
                self._snapshots.append(snapshot.hold())
            return snapshot.start()


def _serve(
    container: Container, proxy: Proxy, installs: ServeInstalls | None, tunnel: Tunnel, port: int
) -> None:
    if installs and port == wire.INSTALL_PORT:
        installs(container, proxy, tunnel)
    else:
        serve(proxy, tunnel, port)


def _release(snapshots: list[Snapshot]) -> None:
    while snapshots:
        snapshots.pop().release()


def _close(owner: int, channel: Channel, container: Container, snapshots: list[Snapshot]) -> None:
    # A forked worker has copies of its parent's objects, and must leave their sandboxes alone.
    if os.getpid() == owner:
        channel.cancel()
        container.close()
        _release(snapshots)
