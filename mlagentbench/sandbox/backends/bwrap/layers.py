"""Bubblewrap's images: each is a folder of changes, with a list of those below it."""

import functools
import json
import os
from collections.abc import Callable
from pathlib import Path

from mlagentbench.host.cache import cache, make_once, remove
from mlagentbench.sandbox.backends.base import Image


def find(key: str) -> Image | None:
    home = cache("layers")
    try:
        record = json.loads((home / key / "image.json").read_bytes())
    except FileNotFoundError:
        return None
    parts = [home / layer / "upper" for layer in record["layers"]]
    if not all(map(Path.is_dir, parts)):
        remove(home / key)
        return None
    return Image(key, tuple(map(str, parts)), record["variables"])


def add(key: str, parent: Image | None, fill: Callable[[Path], dict[str, str]]) -> Image:
    """`fill` makes `upper` in the folder that it is given, and returns variables to set."""
    below = parent or Image("", ())

    def make(folder: Path) -> None:
        folder.mkdir()
        layers = [*(Path(part).parent.name for part in below.parts), key]
        record = {"layers": layers, "variables": below.variables | fill(folder)}
        (folder / "image.json").write_text(json.dumps(record))

    make_once(cache("layers") / key, make)
    image = find(key)
    assert image
    return image


@functools.lru_cache(256)
def to_site_packages(parts: tuple[str, ...], path: str) -> list[Path]:
    """Each folder from the top down to where the first Python on `path` installs."""

    def is_folder(name: Path) -> bool:
        places = [Path(part, name) for part in parts if os.path.lexists(Path(part, name))]
        return all(place.is_dir() and not place.is_symlink() for place in places)

    for prefix in (
        Path(entry.lstrip("/")).parent for entry in path.split(":") if ".." not in entry
    ):
        for part in parts:
            for found in Path(part, prefix).glob("lib/python3.*/*-packages"):
                if all(map(is_folder, way := [(name := found.relative_to(part)), *name.parents])):
                    return way[::-1]
    return [Path()]
