"""The bubblewrap back end: an image is a stack of folders, and a sandbox an overlay on them."""

import os
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from mlagentbench.host.cache import remove
from mlagentbench.records.base import digest
from mlagentbench.records.errors import SandboxError
from mlagentbench.records.task import Limits
from mlagentbench.sandbox.backends.base import BUILD_COMMAND, BUILD_FOLDER, Container, Image
from mlagentbench.sandbox.backends.bwrap import cgroups, command, layers, oci
from mlagentbench.sandbox.backends.bwrap.container import BwrapContainer

_HOST_NETWORK = (
    "--share-net",
    *("--ro-bind-try", "/etc/resolv.conf", "/etc/resolv.conf"),
    *("--ro-bind-try", "/etc/hosts", "/etc/hosts"),
)


class Bwrap:
    name = "bwrap"
    architecture = command.ARCHITECTURE

    def __init__(self) -> None:
        self.version = command.check()
        cgroups.sweep()
        missing = [
            limit for limit, name in cgroups.CONTROLLERS.items() if name not in cgroups.usable()
        ]
        # The kernel's own count of a user's processes serves for anyone but root.
        self.unenforced = {
            limit: cgroups.remedy() for limit in missing if limit != "processes" or not os.getuid()
        }

    def try_out(self) -> None:
        """That is quick here, so it was done on opening."""

    def find(self, key: str) -> Image | None:
        return layers.find(key)

    def pull(self, reference: str) -> Image:
        def fill(folder: Path) -> dict[str, str]:
            return oci.pull(reference, self.architecture, folder / "upper")

        return layers.add(digest(reference, self.architecture), None, fill)

    def add_files(self, key: str, parent: Image | None, folder: Path) -> Image:
        def fill(layer: Path) -> dict[str, str]:
            folder.rename(layer / "upper")
            return {}

        return layers.add(key, parent, fill)

    def build(
        self, key: str, parent: Image, context: Path, watch: Callable[[str], dict[str, str]]
    ) -> Image:
        def fill(folder: Path) -> dict[str, str]:
            shutil.copytree(context, folder / "upper" / BUILD_FOLDER.lstrip("/"))
            (folder / "upper").chmod(0o755)
            (folder / "work").mkdir()
            arguments = [*command.writable_root(parent.parts, folder), *_HOST_NETWORK]
            arguments += ["--die-with-parent", "--proc", "/proc", "--dev", "/dev"]
            arguments += [part for item in parent.variables.items() for part in ("--setenv", *item)]
            variables: dict[str, str] = {}
            with command.launch(
                arguments,
                BUILD_COMMAND,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            ) as process:
                try:
                    for line in process.stdout or ():
                        variables |= watch(line.decode(errors="replace"))
                except BaseException:
                    process.kill()
                    raise
            if process.returncode:
                raise SandboxError(f"the build script ended with status {process.returncode}")
            remove(folder / "work")
            return variables

        return layers.add(key, parent, fill)

    def start(self, image: Image, tools: Image, limits: Limits) -> Container:
        return BwrapContainer(image, tools, limits)
