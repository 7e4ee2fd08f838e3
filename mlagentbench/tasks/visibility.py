"""Which files of a folder on the host an agent may see. The rest hold answers, keys or tools."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from mlagentbench.tasks.files import SUFFIXES

_STUDY_KEYS = (rb"(?m)^agents:", rb"(?m)^tasks: +[^\s\[{#]")
_TASK_KEYS = (rb"\binstructions?\W?\s*:", rb"\brepo\W?\s*:", rb"\b(reference|expect)\W?\s*:")


def visible_entries(folder: Path) -> Iterator[os.DirEntry[str]]:
    """What an agent may see of a folder on the host, parents first."""
    with os.scandir(folder) as entries:
        listed = sorted(entries, key=lambda entry: entry.name)
    for entry in listed:
        if entry.name in (".git", "__pycache__", ".env", ".env.local", ".lock"):
            continue
        if entry.is_dir(follow_symlinks=False):
            if not _holds_answers_or_tools(entry.path):
                yield entry
                yield from visible_entries(Path(entry.path))
        elif entry.is_symlink() or (entry.is_file() and not _is_ours(entry)):
            yield entry


def _holds_answers_or_tools(folder: str) -> bool:
    """True for a stored run, a virtual environment and our own cache."""
    marks = (("run.json", "episodes"), ("pyvenv.cfg",), ("sources", "locks"))
    with contextlib.suppress(OSError), open(f"{folder}/run.json", "rb") as run:
        if b'"agent_digest"' in run.read(4096):
            return True
    return any(all(os.path.exists(f"{folder}/{name}") for name in names) for names in marks)


def _is_ours(entry: os.DirEntry[str]) -> bool:
    """People keep tasks, studies and reports in the repository that they test. Those hold answers."""
    if entry.name.endswith(".html"):
        with open(entry.path, "rb") as page:
            return b"mlagentbench</title>" in page.read(2048)
    if not entry.name.lower().endswith(SUFFIXES):
        return False
    text = Path(entry.path).read_bytes().replace(b"\0", b"")
    return any(all(re.search(key, text) for key in keys) for keys in (_TASK_KEYS, _STUDY_KEYS))
