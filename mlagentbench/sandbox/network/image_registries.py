"""Asks an image's own apt and conda where they download from."""

import json
import re
from collections.abc import Callable

from mlagentbench.host.cache import cache, make_once
from mlagentbench.records.actions import Bash
from mlagentbench.sandbox.backends.base import Image
from mlagentbench.sandbox.sandbox import Sandbox

_ASK = """{
    apt-get indextargets --no-release-info --format '$(REPO_URI)'
    conda config --show channels channel_alias default_channels custom_channels
} 2>/dev/null"""


def registries_of(image: Image, start: Callable[[Image], Sandbox]) -> list[str]:
    """`start` gives a sandbox that no agent has touched."""

    def ask() -> str:
        with start(image) as sandbox:
            said = sandbox.run(Bash(_ASK), 120).output
        return json.dumps(sorted(set(re.findall(r"https?://[^\s/]+", said))))

    stored = cache("downloads") / f"registries-{image.key}.json"
    return list(json.loads(make_once(stored, lambda file: file.write_text(ask())).read_bytes()))
