"""Compiles and builds in sandboxes that no agent has touched."""

import contextlib
import os
import shlex
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from packaging.utils import parse_wheel_filename

from mlagentbench.host.cache import link_tree
from mlagentbench.records.actions import Bash
from mlagentbench.records.base import digest
from mlagentbench.sandbox.backends.base import Image
from mlagentbench.sandbox.guest.wire import VIEW
from mlagentbench.sandbox.images.build import Images
from mlagentbench.sandbox.installs.config import SCRIPTS
from mlagentbench.sandbox.sandbox import Sandbox

_PREFIX = "/opt/other-python"
_SECONDS = 1800
_MOST_BYTES = 4 * 2**30


class BuildFailed(Exception):
    """It would fail again."""


class Builder:
    """For the sandboxes of one image. Threads can share one."""

    def __init__(self, image: Image, images: Images, start: Callable[[Image], Sandbox]) -> None:
        self.image, self._images, self._start = image, images, start
        self._with_python: dict[str, Image] = {}
        self._failures: set[str] = set()

    def compile(self, python: str, magic: str, folder: Path, archive: Path) -> None:
        with self._sandbox(python, digest(python, magic)) as (sandbox, view):
            link_tree(folder, view / "files")
            script = f"{SCRIPTS}/compile_tree.py {magic} {VIEW}/files /tmp/bytecode.zip"
            _run(sandbox, f"python{python} -I -W ignore {script}")
            _copy_out(sandbox, "/tmp/bytecode.zip", archive)

    def build(
        self,
        python: str,
        packages: Sequence[str],
        surroundings: str,
        source: tuple[str, Path],
        folder: Path,
    ) -> None:
        """Make a wheel in `folder`, from a source distribution's name and file."""
        name, pip = source[0], f"python{python} -m pip --no-cache-dir"
        with self._sandbox(python, digest(python, packages, surroundings, name)) as (sandbox, view):
            look = f"import runpy; print(runpy.run_path('{SCRIPTS}/pip_hook.py')['surroundings']())"
            if _run(sandbox, f'python{python} -c "{look}"') != surroundings:
                raise BuildFailed("the agent has changed what a build depends on")
            os.link(source[1], view / name)
            if packages:
                _run(sandbox, f"{pip} install --no-deps {shlex.join(packages)}")
            given = shlex.quote(f"{VIEW}/{name}")
            _run(sandbox, f"{pip} wheel --no-deps --no-build-isolation -w /tmp/built {given}")
            parse_wheel_filename(wheel := os.path.basename(_run(sandbox, "ls /tmp/built")))
            folder.mkdir()
            _copy_out(sandbox, f"/tmp/built/{wheel}", folder / wheel)

    @contextlib.contextmanager
    def _sandbox(self, python: str, work: str) -> Iterator[tuple[Sandbox, Path]]:
        """One that has this Python, with the folder that it sees. Work that failed isn't repeated."""
        if work in self._failures:
            raise BuildFailed("it failed before")
        try:
            if python not in self._with_python:
                self._with_python[python] = self._add_python(python)
            with self._start(self._with_python[python]) as sandbox:
                assert sandbox.view
                yield sandbox, sandbox.view
        except BuildFailed:
            self._failures.add(work)
            raise

    def _add_python(self, python: str) -> Image:
        key = digest(self.image.key, python)

        def make() -> Image:
            with self._start(self.image) as sandbox:
                if sandbox.run(Bash(f"command -v python{python}"), _SECONDS).exit_code == 0:
                    return self.image
                _run(
                    sandbox, f"micromamba create -y -c conda-forge -p {_PREFIX} python={python} pip"
                )
                _run(sandbox, "micromamba clean --all --force-pkgs-dirs -y")
                sandbox.save(key, self.image.variables)
            return self._images.stored(key)

        return self._images.once(key, make)


def _run(sandbox: Sandbox, command: str) -> str:
    result = sandbox.run(Bash(f"(PATH={_PREFIX}/bin:$PATH; {command})"), _SECONDS)
    if result.exit_code != 0:
        # An outage may pass, so it is raised as itself.
        sandbox.proxy.check()
        raise BuildFailed(result.output[-2000:])
    return result.output.strip()


def _copy_out(sandbox: Sandbox, path: str, target: Path) -> None:
    with target.open("wb") as file:
        while piece := sandbox.request({"op": "read", "path": path, "start": file.tell()})[1]:
            if file.write(piece) and file.tell() > _MOST_BYTES:
                raise BuildFailed(f"{path} is too large")
