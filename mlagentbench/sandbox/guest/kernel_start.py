"""Runs our ipykernel on the image's Python, which needs nothing of ours installed in it.

The first argument is the folder with ipykernel and what it needs. kernel_packages.py keeps those
apart from the agent's packages.
"""

from __future__ import annotations

import contextlib
import glob
import importlib
import os
import shutil
import site
import subprocess
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mlagentbench.sandbox.guest import kernel_packages as packages
else:
    # The image's Python has no mlagentbench, and cells must not find this folder's modules.
    sys.path.insert(0, _HERE := os.path.dirname(__file__))
    import kernel_packages as packages

    sys.path[:] = [path for path in sys.path if path != _HERE]


def _site_folders() -> list[str]:
    return [*site.getsitepackages(), site.getusersitepackages()]


def _path_files() -> set[str]:
    return {path for folder in _site_folders() for path in glob.glob(f"{folder}/*.pth")}


class _NewPackages:
    """Lets the next cell import what was installed since the last, editable installs included."""

    def __init__(self) -> None:
        self._seen = _path_files()

    def notice(self, _cell: object = None) -> None:
        importlib.invalidate_caches()
        found = _path_files()
        for path in sorted(found - self._seen):
            site.addpackage(*os.path.split(path), None)
        self._seen = found
        user = site.getusersitepackages()
        if site.ENABLE_USER_SITE and user not in sys.path and os.path.isdir(user):
            sys.path.append(user)


_OUTPUT = os.dup(1)


def _write(text: str) -> None:
    """Results get through, after what was printed, whatever a cell has done to its streams."""
    with contextlib.suppress(Exception):
        sys.stdout.flush()
    with open(_OUTPUT, "w", encoding="utf-8", errors="replace", closefd=False) as output:
        output.write(text)


def _show(data: dict[str, Any], *_: object, **__: object) -> None:
    if "text/plain" in data:
        _write(f"{data['text/plain']}\n")


def _page(_shell: object, data: Any, *_: object, **__: object) -> None:
    _show(data if isinstance(data, dict) else {"text/plain": data})


def _show_traceback(_kind: object, _error: object, lines: list[str]) -> None:
    _write("\n".join([*lines, ""]))


def _initialize() -> Any:
    config = packages.load("traitlets.config").Config()
    config.IPKernelApp.outstream_class = None
    config.IPKernelApp.log_level = "CRITICAL"
    config.IPKernelApp.ignore_cwd = True
    config.HistoryManager.enabled = False
    config.InteractiveShell.colors = "nocolor"
    config.InteractiveShell.xmode = "Plain"
    # This pause lets output cross the kernel's sockets before the reply, and ours doesn't use them.
    config.Kernel._execute_sleep = 0.0
    app = packages.load("ipykernel.kernelapp").IPKernelApp.instance(config=config)
    app.initialize(sys.argv[1:])
    return app


def main() -> None:
    shared = sys.argv.pop(1)
    ours = [f"{shared}/{sys.version_info[0]}.{sys.version_info[1]}", f"{shared}/any"]
    os.environ["IPYTHONDIR"] = os.path.dirname(sys.argv[-1])
    with packages.starting(ours):
        app = _initialize()
    # The agent's files in the working folder could have broken the start too.
    app.ignore_cwd = False
    app.init_path()
    shell = app.shell
    shell.displayhook.write_format_data = _show
    shell.displayhook.finish_displayhook = lambda: None
    shell.display_pub.publish = _show
    shell._showtraceback = _show_traceback
    shell.set_hook("show_in_pager", _page, 0)

    def system(command: str) -> None:
        """For `!command`. The stock one gives it a terminal, on which it would wait for input."""
        _write("")
        expanded, bash = shell.var_expand(command, depth=1), shutil.which("bash")
        shell.user_ns["_exit_code"] = subprocess.call(expanded, shell=True, executable=bash)

    shell.system = system
    shell.events.register("pre_run_cell", _NewPackages().notice)
    shell.events.register("post_run_cell", lambda _: _write(""))
    sys.argv[1:] = []
    # ipykernel asks subprocesses for colour.
    for name in ("CLICOLOR", "CLICOLOR_FORCE", "FORCE_COLOR", "IPYTHONDIR"):
        os.environ.pop(name, None)
    os.environ["TERM"] = "dumb"
    app.start()


if __name__ == "__main__":
    main()
