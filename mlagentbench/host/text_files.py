"""Reads a text file, however its editor saved it."""

import json
import re
from pathlib import Path

from mlagentbench.records.errors import InputError

MAX_BYTES = 32 * 2**20


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    """A text file in UTF-8, or in any encoding that a byte-order mark names, with Unix newlines."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit >> 20} MB; split it")
    try:
        return re.sub(r"\r\n?", "\n", data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8; save the file as UTF-8") from None


def unfenced(text: str) -> str:
    """Data that was pasted with a Markdown fence around it. Line numbers stay as they were."""
    start = re.match(r"\s*```[\w-]*[ \t]*(?=\n)", text)
    if not (start and text.rstrip().endswith("\n```")):
        return text
    return "\n" * start[0].count("\n") + text.rstrip()[start.end() : -3]
