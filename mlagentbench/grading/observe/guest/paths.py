"""Finds the files that a program's values name, so that the host can compare paths by meaning."""

import contextlib
import itertools
import os
from collections.abc import Iterator

from mlagentbench.grading.observe.guest import disk

_PATHS_PER_EVENT = 64
_PIPE_ENDS = {"cat": 1, "tee": 0}
"""Programs that join a pipe to a file unchanged, with the descriptor that the pipe is on."""


class Paths:
    def __init__(self) -> None:
        self._hashes: dict[tuple[object, ...], str] = {}
        self._pipes: dict[str, str] = {}

    def notice_pipe(self, pid: int, argv: list[str], cwd: str) -> None:
        """In `cat FILE | program`, the pipe stands for the file."""
        if len(argv) == 2 and (end := _PIPE_ENDS.get(os.path.basename(argv[0]))) is not None:
            with contextlib.suppress(OSError):
                if (pipe := os.readlink(f"/proc/{pid}/fd/{end}")).startswith("pipe:"):
                    self._pipes[pipe] = os.path.join(cwd, argv[1])

    def named_in(self, value: object, cwd: str) -> dict[str, list[str]]:
        """Each text that names a file or folder, with its real path and a file's hash."""
        paths = (
            (word, self._pipes.get(word) or os.path.join(cwd, word)) for word in words_in(value)
        )
        found = ((word, path) for word, path in paths if os.path.exists(path))
        return {
            word: [os.path.realpath(path), self._hash(path)]
            for word, path in itertools.islice(found, _PATHS_PER_EVENT)
        }

    def _hash(self, path: str) -> str:
        if not os.path.isfile(path):
            return ""
        key = (path, *disk.stamps(path).values())
        if key not in self._hashes:
            self._hashes[key] = disk.sha256(path)
        return self._hashes[key]


def words_in(value: object) -> list[str]:
    """The texts that could be paths."""
    words = dict.fromkeys(w for text in _texts(value) for w in (text, text.partition("=")[2]))
    return [word for word in words if 0 < len(word) < 1024]


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
