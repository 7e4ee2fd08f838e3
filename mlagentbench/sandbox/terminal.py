"""Turns captured bytes into the text that a terminal would have left on show."""

import codecs
import re

from mlagentbench.sandbox.guest.wire import Message

_ESCAPES = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])?"
)
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_CONTINUATIONS = bytes(range(0x80, 0xC0))


def render(reply: Message, data: bytes, limit: int) -> str:
    """At most about `limit` characters, from the start and the end, with the true size between."""
    size, split = int(reply.get("size", 0)), int(reply.get("head", 0))
    if size <= len(data):
        head = tail = clean(data.decode(errors="replace"))
        if len(head) <= limit:
            return head
    else:
        # A character that was cut in two is left out.
        head = clean(codecs.getincrementaldecoder("utf-8")("replace").decode(data[:split]))
        tail = clean(data[split:].lstrip(_CONTINUATIONS).decode(errors="replace"))
    head, tail = head[: limit // 2], tail[-(limit // 2) :]
    # Cut between lines, unless that would lose much.
    if len(head) - (end := head.rfind("\n")) < 200 and end > 0:
        head = head[:end]
    if 0 <= (start := tail.find("\n")) < min(200, len(tail) - 1):
        tail = tail[start + 1 :]
    return f"{head}\n[... output cut here; it was {size:,} bytes in all ...]\n{tail}"


def clean(text: str) -> str:
    """Text with no escape codes, and with only the last frame of each progress bar."""
    if not _CONTROLS.search(text):
        return text
    lines = (_last_frame(line) for line in _ESCAPES.sub("", text).split("\n"))
    return _CONTROLS.sub("", "\n".join(lines))


def _last_frame(line: str) -> str:
    line = line.rstrip("\r\b").rpartition("\r")[2]
    if "\b" not in line:
        return line
    kept: list[str] = []
    for character in line:
        if character != "\b":
            kept.append(character)
        elif kept:
            kept.pop()
    return "".join(kept)
