"""Finds the input files that a row takes for granted, and gives a generated file for each."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from mlagentbench.records.task import Task
from mlagentbench.tasks.ml_bench import sample_files

_PATH = re.compile(r"(?<![\w/:$~.{}*-])(?:\.{1,2}/)*[\w-]+(?:[./][\w-]+)*/?")
_WRITES = re.compile(
    r"(?i)\b((im)?sav|(im)?writ|stor|export|dump|end up|call the)\w*\W*(\w+\W+){0,8}$"
    r"|(out|dst|dest|plot)\w*\W*(\w+\W+){0,2}$"
)
_READS = re.compile(r"(?i)\b(from|of|for|using|open|(im)?read|load)\w*\W*(\w+\W+){0,3}$")
_FOLDERS = {"images": r"image|picture|photo|jpg|png", "songs": r"\bmidi", "sounds": r"audio|\bwav"}


def assumed_by(task: Task) -> dict[str, Path]:
    """Destinations and their sources. A placeholder never replaces a file of the repository's."""
    mentions = [*_mentions(task.instruction), *_mentions(task.reference)]
    outputs = {path for path, written in mentions if written}
    for key, value in task.arguments.items():
        paths = [path for path, _ in _mentions(str(value))]
        if re.search(r"(?i)out|save|result", key):
            outputs.update(paths)
        else:
            mentions += [(path, False) for path in paths if _kind(path) or "/" in str(value)]
    stated = {path for path, _ in _mentions(" ".join(map(str, task.arguments.values())))}
    found = {}
    for path in dict.fromkeys(path for path, _ in mentions if path not in outputs):
        kind = _kind(path) or (_folder_kind(path, task) if path in stated else None)
        if kind and task.locate(path).startswith(f"{task.root}/"):
            found[path] = sample_files.sample(kind)
    # A folder's placeholder would hide a file that is named inside it.
    return {to: at for to, at in found.items() if not any(o.startswith(f"{to}/") for o in found)}


def _mentions(text: str) -> Iterator[tuple[str, bool]]:
    """Each word that may be a path, and whether it is spoken of as an output."""
    text = re.sub(r"(?<=\w)['\"](?=\.\w{3}\b)|(?<=['\"]\.) (?=/)", "", text)
    for match in _PATH.finditer(text):
        before = re.split(r"\n|[.?!] ", text[max(0, match.start() - 100) : match.start()])[-1]
        opened = re.match(r"""['"],\s*(mode=)?['"][wa]""", text[match.end() : match.end() + 12])
        written = bool(opened or (_WRITES.search(before) and not _READS.search(before)))
        if "." in match[0] or "/" in match[0]:
            yield posixpath.normpath(match[0]), written


def _kind(path: str) -> str | None:
    return sample_files.FILES.get(posixpath.splitext(path)[1].lower())


def _folder_kind(path: str, task: Task) -> str | None:
    """A requested path with no ending, in a sentence about files of a kind that we can make."""
    if posixpath.splitext(path)[1]:
        return None
    name = re.escape(posixpath.basename(path))
    for sentence in re.split(r"(?<=\w)[.?!]\s", task.instruction):
        if re.search(rf"/\s*{name}\b", sentence):
            rest = re.sub(rf"\S*/\s*{name}\b", "", sentence)
            kinds = (kind for kind, about in _FOLDERS.items() if re.search(about, rest, re.I))
            return next(kinds, None)
    return None
