"""Splits a wheel into `files`, which go into site-packages as they are, and `rest.whl` for pip.

The rest is the metadata, scripts and data. Its RECORD lists all the files, with their bytecode.
"""

import csv
import io
import os
import re
import shutil
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from mlagentbench.records.base import digest

_LIBRARY_DATA = re.compile(r"^[^/]+\.data/(?:pure|plat)lib/")
_FOR_PIP = re.compile(r"[^/]+\.(?:data|dist-info)(?:/|$)")
_RECORD = re.compile(r"[^/]+\.dist-info/RECORD")

Compile = Callable[[Path, Path], object]
"""Writes an archive of the bytecode for a folder."""


def unpack(wheel: Path, folder: Path, compile_to: Compile | None, most_bytes: int) -> None:
    """Raises ValueError for a wheel that is better left to pip."""
    folder.mkdir()
    with ZipFile(wheel) as whole, ZipFile(folder / "rest.whl", "w") as rest:
        members = [member for member in whole.infolist() if not member.is_dir()]
        if sum(member.file_size for member in members) > most_bytes:
            raise ValueError("it is larger than the sandbox's disk")
        [record] = (member for member in members if _RECORD.fullmatch(member.filename))
        rows = list(csv.reader(whole.read(record).decode().splitlines()))
        names, compiled = set(), set()
        for member in members:
            if not _FOR_PIP.match(name := _LIBRARY_DATA.sub("", member.filename)):
                names.add(_extract(whole, member, folder / "files", name))
            elif member is not record:
                rest.writestr(_stored(member), whole.read(member))
        (folder / "files").mkdir(exist_ok=True)
        if compile_to and any(name.endswith(".py") for name in names):
            compile_to(folder / "files", archive := folder / "bytecode.zip")
            with ZipFile(archive) as built:
                compiled = {
                    _extract(built, m, folder / "files", m.filename) for m in built.infolist()
                }
            archive.unlink()
        rest.writestr(_stored(record), _record(rows, names, compiled))
    (folder / "stamp").write_text(_stamp(folder))


def is_intact(folder: Path) -> bool:
    try:
        return (folder / "stamp").read_bytes() == _stamp(folder).encode()
    except OSError:
        return False


def _extract(archive: ZipFile, member: ZipInfo, folder: Path, name: str) -> str:
    if {"", ".", ".."} & set(name.split("/")):
        raise ValueError(f"{name} is not a plain path")
    (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
    with archive.open(member) as source, path.open("wb") as file:
        shutil.copyfileobj(source, file, 1 << 20)
    mode = member.external_attr >> 16
    path.chmod(0o755 if stat.S_ISREG(mode) and mode & 0o111 else 0o644)
    return name


def _stored(member: ZipInfo) -> ZipInfo:
    copy = ZipInfo(member.filename)
    copy.external_attr = member.external_attr
    return copy


def _record(rows: list[list[str]], names: set[str], compiled: set[str]) -> str:
    """Pip lists bytecode that it makes, even if the wheel has a file of that name."""
    for row in rows:
        if row and (name := _LIBRARY_DATA.sub("", row[0])) in names:
            row[0] = name
    unlisted = compiled | (names - {row[0] for row in rows if row})
    csv.writer(text := io.StringIO()).writerows([*rows, *([name, "", ""] for name in unlisted)])
    return text.getvalue()


def _stamp(folder: Path) -> str:
    """Any write changes a size or a time. Reading every file would cost what the store saves."""

    def stamps(at: str, inside: str) -> Iterator[tuple[str, int, int, int]]:
        for entry in os.scandir(at):
            if entry.is_dir(follow_symlinks=False):
                yield from stamps(entry.path, f"{inside}{entry.name}/")
            elif inside or entry.name != "stamp":
                info = entry.stat(follow_symlinks=False)
                yield inside + entry.name, info.st_mode, info.st_size, info.st_mtime_ns

    return digest(sorted(stamps(str(folder), "")))
