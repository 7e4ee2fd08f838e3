"""The frames that the host and a sandbox exchange over their one stream.

Every sandbox imports this package as it starts, so it keeps to modules that load quickly.
"""

import json
import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Message = dict[str, "Any"]
Answer = tuple[Message, bytes]

REQUEST, EVENT, REPLY, OVER_DISK, OPEN, DATA, END, ACK, ABORT = range(9)
"""A request gets any number of events, then one reply. From OPEN on, they carry numbered tunnels."""

HEADER = struct.Struct("!BII")
MAX_FRAME = 64 * 2**20
CHUNK = 2**18
WINDOW = 2**21
"""How many bytes of a tunnel may be on their way, unacknowledged, in each direction."""
MAX_TUNNELS = 128

HOME = "/.mlagentbench"
"""Where our tools are mounted, read-only. At the top, so that no parent can be renamed."""
PRIVATE = "/dev/.mlagentbench"
"""Our working files: in memory, out of the way of `rm -rf /tmp`, and never copied."""
VIEW = "/dev/.installs"
"""Where the host shows pip the wheels that it is installing, read-only."""
PROXY_PORT = 3128
INSTALL_PORT = 3127


def frame(kind: int, number: int, payload: bytes = b"") -> bytes:
    return HEADER.pack(kind, number, len(payload)) + payload


def encode(message: Message, blob: bytes = b"") -> bytes:
    return json.dumps(message).encode() + b"\n" + blob


def decode(payload: bytes) -> tuple[Message, bytes]:
    text, _, blob = payload.partition(b"\n")
    message = json.loads(text)
    if not isinstance(message, dict):
        raise ValueError("a message must be an object")
    return message, blob


class Frames:
    """Cuts a stream into frames."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> list[tuple[int, int, bytes]]:
        buffer, frames = self._buffer, []
        buffer += data
        while len(buffer) >= HEADER.size:
            kind, number, size = HEADER.unpack_from(buffer)
            if size > MAX_FRAME:
                raise ValueError(f"a frame of {size} bytes is too large")
            end = HEADER.size + size
            if len(buffer) < end:
                break
            frames.append((kind, number, bytes(buffer[HEADER.size : end])))
            del buffer[:end]
        return frames
