"""Writes files so that each appears whole or not at all."""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from mlagentbench.records.errors import HostError, InputError


@contextlib.contextmanager
def explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise HostError(f"can't write {path}: {error.strerror}. Fix that, then resume.") from None


@contextlib.contextmanager
def replacing(file: Path) -> Iterator[TextIO]:
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_name(f".{file.name}.partial")
    try:
        with partial.open("w", encoding="utf-8", errors="replace", newline="") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


@contextlib.contextmanager
def output_file(file: Path, option: str) -> Iterator[TextIO]:
    """The file that a user named with `option`. It may be a pipe or a device."""
    try:
        special = file.exists() and not file.is_file()
        with (
            file.open("w", encoding="utf-8", errors="replace", newline="")
            if special
            else replacing(file.resolve())
        ) as stream:
            yield stream
    except OSError as error:
        raise InputError(f"{option}: can't write {file}: {error.strerror}") from None


def write(file: Path, text: str) -> None:
    with explaining(file), replacing(file) as stream:
        stream.write(text)


def as_json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"
