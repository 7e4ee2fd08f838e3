"""What the rows don't say about their repositories: commits, Pythons, packages and GPUs."""

import functools
import re
import shlex
from typing import Literal

from mlagentbench.host.cache import content
from mlagentbench.host.yaml_files import read_yaml
from mlagentbench.records.base import Written, validate
from mlagentbench.records.expect import Names

NAME = "ml-bench"
_HOME = "/opt/python"
_COMMANDS = ("python", "python3", "pip", "torchrun")


class CatalogueEntry(Written):
    github_id: int | None = None
    git: str
    commit: str
    modules: tuple[str, ...]
    """The names under which its code is imported."""
    released: Names = ()
    """Its names on package indexes, where those differ from its own."""
    gpu: Literal["none", "optional", "required"]
    python: str
    system: tuple[str, ...] = ()
    packages: tuple[str, ...]
    built_after: tuple[str, ...] = ()
    """Packages whose builds need the others."""
    editable: tuple[str, ...] = ()
    """Its own folders that must be installed."""
    commands: tuple[str, ...] = ()
    """Those of its packages that its scripts call."""

    @property
    def name(self) -> str:
        return self.git.rpartition("/")[2]

    def setup(self, root: str) -> str:
        """Bash that makes the repository's Python the default one, with all that it needs."""
        pip, folders = f"{_HOME}/bin/pip install --quiet", (f"{root}/{at}" for at in self.editable)
        lines = [
            *[f"apt-get update -qq && apt-get install -qq {' '.join(self.system)}"]
            * bool(self.system),
            f"conda create --quiet --prefix {_HOME} python={self.python} pip",
            f'ln -sf {_HOME}/bin/{{{",".join((*_COMMANDS, *self.commands))}}} "${{PATH%%:*}}"',
            f"{pip} {self._requirements()}",
            *(f"{pip} --no-build-isolation {package}" for package in self.built_after),
            *(f"{pip} --no-deps --no-build-isolation --editable {folder}" for folder in folders),
        ]
        return "\n".join([*lines, ""])

    def _requirements(self) -> str:
        """The sandbox has the device only if its task has a GPU."""
        newer = catalogue().with_gpu.get(self.python, {})
        old = [pin for pin in self.packages if pin.partition("==")[0] in newer]
        new = [f"{name}=={newer[name]}" for name in (pin.partition("==")[0] for pin in old)]
        choice = f"$([ -e /dev/nvidiactl ] && echo {' '.join(new)} || echo {' '.join(old)}) "
        return choice * bool(old) + shlex.join(pin for pin in self.packages if pin not in old)


class Catalogue(Written):
    data_set: str
    splits: tuple[str, ...]
    with_gpu: dict[str, dict[str, str]]
    """By Python, the versions that take the place of a repository's own pins."""
    repositories: tuple[CatalogueEntry, ...]

    def find(self, url: str, github_id: object = None) -> CatalogueEntry | None:
        """By its address, however that is written; without one, by its number."""
        for entry in self.repositories:
            numbered = entry.github_id is not None and entry.github_id == github_id
            if _owner_and_name(url) == _owner_and_name(entry.git) if url else numbered:
                return entry
        return None


@functools.cache
def catalogue() -> Catalogue:
    file = content("tasks") / NAME / "catalogue.yaml"
    return validate(Catalogue, read_yaml(file)[0], str(file))


def _owner_and_name(url: str) -> list[str]:
    path = re.sub(r"^.*github\.com[:/]", "", url.strip().lower())
    return [part.removesuffix(".git") for part in path.split("/")[:2]]
