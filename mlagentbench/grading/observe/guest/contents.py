"""Reads what an output holds, as plain data. Nothing in it is ever run or unpickled."""

import binascii
import contextlib
import io
import os
import re
import resource
import struct
import zlib

from mlagentbench.grading.observe.guest import disk
from mlagentbench.sandbox.guest import wire

_SAMPLED = 4096
"""As in the probe, so that a file's sample is of the same elements as its array's."""
_MAX_READ = 2**26
_MAX_TEXT = 2**20
_MAX_BINARY = 2**22
_MAX_PIXEL_BYTES = 2**24
_SECONDS, _MEMORY = 20, 2**30
_NUMPY_TYPES = dict(
    zip(
        ["b1", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"],
        "?bBhHiIqQefd",
        strict=True,
    )
)
_PNG_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}


def read(path: str) -> wire.Message:
    data = disk.read(path, _MAX_READ) or b""
    return {**describe(data, path), "digest": disk.digest(path), "size": len(data)}


def describe(data: bytes, path: str = "") -> wire.Message:
    if b"\0" not in data[:_MAX_TEXT]:
        return {"kind": "text", "text": data[:_MAX_TEXT].decode("utf-8-sig", "replace")}
    # In a process of its own, which a file that is made to explode or to hang can't outlast.
    reader, writer = os.pipe()
    if not os.fork():
        with contextlib.suppress(BaseException), open(writer, "wb") as pipe:
            resource.setrlimit(resource.RLIMIT_CPU, (_SECONDS, _SECONDS))
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
            pipe.write(wire.encode(_decode(data, path)))
        os._exit(0)
    os.close(writer)
    with open(reader, "rb") as answer:
        return wire.decode(said)[0] if (said := answer.read()) else _binary(data)


def _decode(data: bytes, path: str) -> wire.Message:
    if data.startswith(b"\x1f\x8b"):
        data = zlib.decompressobj(31).decompress(data, _MAX_READ)
    if b"\0" not in data:
        return describe(data)
    if data.startswith(b"\x93NUMPY"):
        return _array(data)
    if data.startswith(b"\x89PNG"):
        return _picture(data)
    if data.startswith(b"SQLite format 3"):
        return _tables(path)
    if data.startswith(b"PK\3\4"):
        import zipfile

        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            data = b"".join(archive.open(one).read(_MAX_BINARY) for one in archive.infolist())
    return _binary(data)


def _binary(data: bytes) -> wire.Message:
    encoded = binascii.b2a_base64(data[:_MAX_BINARY]).decode()
    inner = f"{len(data)}:{zlib.crc32(data):x}"
    return {"kind": "binary", "data": encoded, "inner": inner, "cut": len(data) > _MAX_BINARY}


def _array(data: bytes) -> wire.Message:
    start = data.index(b"\n", 10) + 1
    header = data[10:start].decode("latin-1")
    [(order, code)] = re.findall(r"'descr': '([<>|])(\w+)'", header)
    shape = [int(size) for size in re.findall(r"\d+", header.partition("'shape'")[2])]
    form, count = struct.Struct(order.replace("|", "<") + _NUMPY_TYPES[code]), 1
    for size in shape:
        count *= size

    def element(index: int) -> object:
        if "'fortran_order': True" in header:
            place = 0
            for size in reversed(shape):
                index, along = divmod(index, size)
                place = place * size + along
            index = place
        [value] = form.unpack_from(data, start + index * form.size)
        return value if abs(value) < float("inf") else str(value)

    items = list(map(element, range(0, count, count // _SAMPLED + 1)))
    return {"kind": "array", "shape": shape, "items": items}


def _picture(data: bytes) -> wire.Message:
    """Its items are the colours at a grid of 64 by 64 points."""
    chunks: dict[bytes, bytes] = {}
    at = 8
    while at < len(data):
        size, name = struct.unpack_from("!I4s", data, at)
        chunks[name] = chunks.get(name, b"") + data[at + 8 : at + 8 + size]
        at += size + 12
    width, height, depth, colour, _, _, interlaced = struct.unpack("!IIBBBBB", chunks[b"IHDR"])
    step = _PNG_CHANNELS[colour]
    if depth != 8 or interlaced or width * height * step > _MAX_PIXEL_BYTES:
        return _binary(data)
    packed = zlib.decompressobj().decompress(chunks[b"IDAT"], 2 * _MAX_PIXEL_BYTES)
    rows, length = [bytearray(width * step)], width * step + 1
    for top in range(0, height * length, length):
        rows.append(
            _unfiltered(packed[top], bytearray(packed[top + 1 : top + length]), rows[-1], step)
        )
    items = []
    for point in range(64 * 64):
        left = point % 64 * width // 64 * step
        pixel = bytes(rows[1 + point // 64 * height // 64][left : left + step])
        if colour == 3:
            pixel = chunks[b"PLTE"][3 * pixel[0] :]
        elif colour > 3 and not pixel[-1]:
            pixel = b"\xff" * step
        items.append(int.from_bytes(pixel[:3] if colour in (2, 3, 6) else pixel[:1] * 3))
    return {"kind": "picture", "shape": [width, height], "items": items}


def _unfiltered(method: int, row: bytearray, above: bytearray, step: int) -> bytearray:
    for at in range(len(row) if method else 0):
        left, corner = (row[at - step], above[at - step]) if at >= step else (0, 0)
        guess = up = above[at]
        if method == 1:
            guess = left
        elif method == 3:
            guess = (left + up) // 2
        elif method == 4 and left != corner:
            by_left, by_up = abs(up - corner), abs(left - corner)
            by_corner = abs(left + up - 2 * corner)
            guess = (
                left if by_left <= min(by_up, by_corner) else up if by_up <= by_corner else corner
            )
        row[at] = (row[at] + guess) & 255
    return row


def _tables(path: str) -> wire.Message:
    import sqlite3

    database = sqlite3.connect(f"file:{path}?immutable=1", uri=True)
    tables = database.execute("select name from sqlite_master where type = 'table' order by 1")
    lines = [
        " ".join(map(str, row))
        for (name,) in tables.fetchall()
        if not name.startswith("sqlite_")
        for row in database.execute(f'select * from "{name}" limit 50000')
    ]
    return {"kind": "text", "text": "\n".join(lines)[:_MAX_TEXT]}
