"""Bubblewrap's images: each is a folder of changes, with a list of those below it."""

import json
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
