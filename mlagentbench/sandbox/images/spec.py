"""An image's definition: a folder with image.yaml."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from mlagentbench.host.cache import content
from mlagentbench.host.yaml_files import read_yaml
from mlagentbench.records.base import Written, digest, validate
from mlagentbench.records.errors import InputError
from mlagentbench.tasks.sources import Checkout

DEFAULT = "default"


class ImageSpec(Written):
    base: str
    """A built-in image, or a registry reference."""
    bootstrap: str | None = None
    """The Debian suite to use if `base` can't be pulled."""
    packages: tuple[str, ...] = ()
    script: str | None = None
    variables: dict[str, str] = {}


@dataclass(frozen=True)
class AgentVenv:
    """An outside agent's own environment, of Python or of an npm package."""

    name: str
    python: str = ""
    requirements: str = ""
    source: Checkout | None = None
    npm: str = ""

    @property
    def digest(self) -> str:
        return digest(
            self.python, self.requirements or self.npm, self.source and self.source.digest
        )


def find_spec(name: str) -> tuple[Path, ImageSpec] | None:
    """The built-in image or folder that `name` stands for. None for a registry reference."""
    for folder in (content("images") / name, Path(name).expanduser()):
        if (file := folder / "image.yaml").is_file():
            spec = validate(ImageSpec, next(iter(read_yaml(file)), {}), str(file))
            if spec.script and not (folder / spec.script).is_file():
                raise InputError(f"{file}: script: {folder / spec.script} doesn't exist")
            return folder, spec
    if os.path.isdir(name) or not re.fullmatch(r"[a-z0-9][\w./:@-]*", name, re.ASCII):
        raise InputError(
            f"the image '{name}' is neither a folder with image.yaml nor a registry reference"
        )
    return None
