"""Tells a file from a notice that was sent in its place, or from a part of it.

Most addresses come with no hash, and a bad body that got into the cache would outlast the outage.
"""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO
from urllib.parse import urlsplit

from mlagentbench.host.downloads import without_credentials
from mlagentbench.records.errors import DownloadError

_WEB_PAGE = re.compile(rb"\s*<(!doctype html|html|head|body|h1)", re.IGNORECASE)


def check_beginning(url: str, start: bytes) -> None:
    """Raise DownloadError unless the body begins as the name says."""
    expected, _ = _format(url)
    if _WEB_PAGE.match(start) or not re.match(expected, start):
        raise DownloadError(f"{without_credentials(url)} gave something else: {start[:60]!r}")


def check_body(url: str, file: Path) -> None:
    """Raise DownloadError if the file can be seen not to be what `url` names, or not all of it."""
    with file.open("rb") as stream:
        check_beginning(url, stream.read(512))
        stream.seek(0)
        try:
            whole = _format(url)[1](stream)
        except (EOFError, ValueError, gzip.BadGzipFile, zlib.error):
            whole = False
    if not whole:
        raise DownloadError(f"{without_credentials(url)} was cut short")


def _end(stream: BinaryIO) -> bytes:
    stream.seek(max(0, stream.seek(0, io.SEEK_END) - 64))
    return stream.read()


def _whole_gzip(stream: BinaryIO) -> bool:
    return bool(gzip.GzipFile(fileobj=stream).seek(0, io.SEEK_END) >= 0)


def _whole_bzip2(stream: BinaryIO) -> bool:
    """Its end mark is followed by a checksum, and by up to seven bits that fill the last byte."""
    end = int.from_bytes(_end(stream))
    return any((end >> (32 + filling)) % 2**48 == 0x177245385090 for filling in range(8))


def _whole_zstandard(stream: BinaryIO) -> bool:
    """Whether the first frame has its last block (RFC 8878)."""
    flags = int.from_bytes(stream.read(5)[4:])
    single = flags >> 5 & 1
    stream.seek(1 - single + (0, 1, 2, 4)[flags & 3] + (single, 2, 4, 8)[flags >> 6], io.SEEK_CUR)
    while len(header := stream.read(3)) == 3:
        block = int.from_bytes(header, "little")
        end = stream.seek(1 if block >> 1 & 3 == 1 else block >> 3, io.SEEK_CUR)
        if block & 1:
            return end + (flags & 4) <= stream.seek(0, io.SEEK_END)
    return False


def _whole_deb(stream: BinaryIO) -> bool:
    """Its first three members are the format's version, the control files and the data."""
    end = 8
    for _ in range(3):
        stream.seek(end + end % 2 + 48)
        end += end % 2 + 60 + int(stream.read(10))
    return end <= stream.seek(0, io.SEEK_END)


_Format = tuple[bytes, Callable[[BinaryIO], bool]]
_FORMATS: dict[tuple[str, ...], _Format] = {
    (".whl", ".zip", ".conda"): (b"PK", zipfile.is_zipfile),
    (".gz", ".tgz"): (b"\x1f\x8b", _whole_gzip),
    (".bz2",): (b"BZh", _whole_bzip2),
    (".xz",): (b"\xfd7zXZ", lambda stream: _end(stream).rstrip(b"\0").endswith(b"YZ")),
    (".zst",): (re.escape(b"\x28\xb5\x2f\xfd"), _whole_zstandard),
    (".deb",): (b"!<arch>", _whole_deb),
    ("repodata.json",): (rb"\s*\{", lambda stream: _end(stream).rstrip().endswith(b"}")),
    ("/InRelease",): (b"-----BEGIN PGP", lambda stream: b"-----END PGP" in _end(stream)),
    ("/Release", "/Packages", ".metadata"): (rb"[\w-]+:|\Z", lambda _: True),
}
"""By the ends of their names: the pattern that each begins with, and whether one is whole."""


def _format(url: str) -> _Format:
    path = urlsplit(url).path
    known = (value for ends, value in _FORMATS.items() if path.endswith(ends))
    return next(known, (b"", lambda _: True))
