"""How the agent left the repository."""

import difflib
from collections.abc import Iterator

from mlagentbench.records.base import Record
from mlagentbench.tasks.sources import Checkout

_MAX_DIFF = 2**20
_MAX_FILES = 2000


class FileChanges(Record):
    """The sandbox's answer. A changed file's text is None if it is binary or large."""

    script: str | None
    untouched: dict[str, int] = {}
    changed: dict[str, str | None] = {}
    strays: tuple[str, ...] = ()
    """Scripts named run.sh that are in other places."""


def diff(repository: Checkout, files: FileChanges) -> str:
    """A unified diff, cut at 1 MB. Environments and caches are left out."""
    text, size = [], 0
    for piece in _pieces(repository, files):
        text.append(piece)
        if (size := size + len(piece)) > _MAX_DIFF or len(text) >= _MAX_FILES:
            return "".join(text)[:_MAX_DIFF] + "\n[The diff is cut here.]\n"
    return "".join(text)


def _pieces(repository: Checkout, files: FileChanges) -> Iterator[str]:
    # A file that was moved, or copied with its time, looks untouched but isn't what was there.
    moved = {n: None for n, size in files.untouched.items() if repository.sizes.get(n) != size}
    deleted = repository.sizes.keys() - files.untouched.keys() - files.changed.keys()
    versions = {**moved, **files.changed, **dict.fromkeys(deleted, "")}
    for name, text in sorted(
        versions.items(), key=lambda item: (item[0] not in repository.sizes, item[0])
    ):
        old = f"a/{name}" if name in repository.sizes else "/dev/null"
        new = "/dev/null" if name in deleted else f"b/{name}"
        original = repository.read(name)
        if text is None or b"\0" in original:
            yield f"Files {old} and {new} differ\n"
            continue
        before = original.decode(errors="replace").splitlines(keepends=True)
        lines = difflib.unified_diff(before, text.splitlines(keepends=True), old, new)
        yield "".join(
            line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
            for line in lines
        )
