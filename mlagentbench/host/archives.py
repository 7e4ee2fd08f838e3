"""Unpacks tar archives from outside, so that no member can reach beyond the target folder."""

import os
import posixpath
import shutil
import tarfile
from pathlib import Path

from mlagentbench.host.cache import remove

_MAX_LINKS = 40
_OPAQUE = ".wh..wh..opq"


def confine(root: Path, name: str) -> Path:
    """Where `name` leads if `root` is taken as "/". A link in the last place isn't followed."""
    here, links = root, 0
    parts = [part for part in name.split("/") if part not in ("", ".")]
    while parts:
        part = parts.pop(0)
        if part == "..":
            here = here if here == root else here.parent
        elif parts and (here / part).is_symlink():
            if (links := links + 1) > _MAX_LINKS:
                raise tarfile.TarError(f"'{name}' is behind a loop of links")
            target = os.readlink(here / part)
            here = root if target.startswith("/") else here
            parts[:0] = [step for step in target.split("/") if step not in ("", ".")]
        else:
            here = here / part
    return here


def extract(archive: Path, root: Path, *, whiteouts: bool = False) -> None:
    """Unpack files, folders and links, all owned by this user.

    With `whiteouts`, the archive is an image layer, and may delete what is already in `root`.
    """
    root.mkdir(exist_ok=True)
    with tarfile.open(archive) as tar:
        members = tar.getmembers()
        if whiteouts:
            # A folder takes the place of a lower layer's link, whose target must be left alone.
            opaque = (posixpath.dirname(m.name) for m in members if m.name.endswith(_OPAQUE))
            for name in sorted([*opaque, *(member.name for member in members if member.isdir())]):
                if (path := confine(root, name)).is_symlink():
                    path.unlink()
            members = [member for member in members if not _white_out(root, member.name)]
        for member in members:
            path = confine(root, member.name)
            if path == root or (member.isdir() and path.is_dir() and not path.is_symlink()):
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            remove(path)
            if member.isdir():
                path.mkdir()
                path.chmod(member.mode & 0o1777 | 0o700)
            elif member.issym():
                path.symlink_to(member.linkname)
            elif member.islnk():
                os.link(confine(root, member.linkname), path, follow_symlinks=False)
            elif member.isreg() and (source := tar.extractfile(member)):
                with path.open("xb") as file:
                    shutil.copyfileobj(source, file)
                path.chmod(member.mode & 0o777 | 0o600)
                os.utime(path, (member.mtime, member.mtime))


def _white_out(root: Path, name: str) -> bool:
    marker = confine(root, name)
    if marker == root or not marker.name.startswith(".wh."):
        return False
    if marker.name == _OPAQUE:
        for path in list(marker.parent.glob("*")):
            remove(path)
    elif (hidden := marker.name.removeprefix(".wh.")) not in ("", ".", ".."):
        remove(marker.with_name(hidden))
    return True
