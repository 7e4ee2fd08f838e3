"""Starts a kernel and runs cells in it, for kernel.py.

A newline on standard input means that the next cell is in the folder. Answers go to descriptor 3.
"""

import json
import os
import shutil
import subprocess
import sys
import threading
from typing import Any

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager

from mlagentbench.sandbox.guest import wire

_ANSWERS = 3
_READY_SECONDS = 40
_STARTER = os.path.join(os.path.dirname(__file__), "kernel_start.py")


class _Manager(KernelManager):
    python: tuple[str, ...] = ()

    @property
    def kernel_spec(self) -> KernelSpec:
        argv = [*self.python, _STARTER, f"{wire.HOME}/kernel", "-f", "{connection_file}"]
        return KernelSpec(argv=argv, language="python")


def _start(python: tuple[str, ...], folder: str) -> tuple[int, BlockingKernelClient] | None:
    manager = _Manager(transport="ipc", ip=f"{folder}/ipc", connection_file=f"{folder}/kernel.json")
    manager.python = python
    try:
        manager.start_kernel(stdin=subprocess.DEVNULL)
    except OSError:
        return None
    client: BlockingKernelClient = manager.blocking_client()
    client.parent = manager
    client.start_channels(hb=False, stdin=False, control=False)
    try:
        client.wait_for_ready(_READY_SECONDS)
    except RuntimeError:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
        return None
    return manager.provisioner.pid, client  # type: ignore[union-attr]


def _end_with(pid: int) -> None:
    os.waitpid(pid, 0)
    os._exit(0)


def _run(client: BlockingKernelClient, code: str, *, silent: bool = False) -> bool:
    request = client.execute(code, silent=silent, allow_stdin=False, stop_on_error=False)
    while True:
        reply = client.get_shell_msg()
        # After `exit()` the kernel replies, and ends a moment later. That end is the cell's answer.
        payloads = reply["content"].get("payload", ())
        leaving = any(one.get("source") == "ask_exit" and not one["keepkernel"] for one in payloads)
        if reply["parent_header"].get("msg_id") == request and not leaving:
            return bool(reply["content"]["status"] == "ok")


def _answer(**fields: Any) -> None:
    os.write(_ANSWERS, json.dumps(fields).encode())


def main(folder: str) -> None:
    os.set_inheritable(_ANSWERS, False)
    default = shutil.which("python") or shutil.which("python3")
    started = _start((default,), folder) if default else None
    fallback = started is None
    # The image's PYTHONHOME and PYTHONPATH are meant for another Python.
    started = started or _start((sys.executable, "-E", "-u"), folder)
    if started is None:
        return
    pid, client = started
    # Results are printed by the kernel itself (kernel_start.py), so nothing reads this channel.
    client.iopub_channel.stop()
    threading.Thread(target=_end_with, args=(pid,), daemon=True).start()
    _answer(pid=pid, fallback=fallback)
    while os.read(0, 1):
        with open(f"{folder}/cell") as file:
            cell = json.load(file)
        if cell["cwd"]:
            _run(client, f"__import__('os').chdir({cell['cwd']!r})", silent=True)
        _answer(ok=_run(client, cell["code"]))


if __name__ == "__main__":
    main(sys.argv[1])
