"""Samples of the data that a program was given, made and wrote."""

from typing import Literal

from mlagentbench.records.base import Record

Scalar = bool | int | float | str | None

SAMPLED = 4096
"""A sample has every `count // SAMPLED + 1`th element."""
_MOST_IN_A_SETTING = 8
_MOST_WORDS_IN_A_SETTING = 3


class Value(Record):
    """One argument or result, or one part of it."""

    items: tuple[Scalar, ...] = ()
    """Its elements in order, or every so-many of a long one. A text file's is its text."""
    count: int = 1
    cut: bool = False
    rows: int | None = None
    """The length of a collection."""
    shape: tuple[int, ...] | None = None
    sums: tuple[Scalar, ...] = ()
    """Of a long array."""
    words: str = ""
    """A checksum of a long text's words, or the names in a folder."""
    path: str = ""
    digest: str = ""
    folder: bool = False
    written: bool = False
    """It is a file that is open for writing."""
    instance: bool = False
    """Its item is the name of its class."""
    pairs: bool = False
    """It is a mapping, and its items are keys and values in turn."""
    labelled: bool = False
    """It is a column of a table whose rows have labels."""
    default: bool | None = None
    """Whether it is the parameter's default, where that is known."""
    varies: bool = False
    """In a baseline: the reference's runs disagree on it."""

    @property
    def is_data(self) -> bool:
        """As against a setting."""
        texts = (item for item in self.items if isinstance(item, str))
        prose = any(len(text.split(maxsplit=4)) > _MOST_WORDS_IN_A_SETTING for text in texts)
        return bool(self.digest or self.shape or prose or self.count > _MOST_IN_A_SETTING)

    @property
    def plain(self) -> Scalar | list[Scalar]:
        return self.items[0] if len(self.items) == 1 and self.rows is None else list(self.items)


class Content(Record):
    """What a file holds."""

    digest: str = ""
    size: int = 0
    kind: Literal["text", "array", "picture", "binary", "unread"] = "unread"
    text: str = ""
    shape: tuple[int, ...] = ()
    items: tuple[Scalar, ...] = ()
    data: str = ""
    """In base64, the start of a binary file once it is unpacked."""
    inner: str = ""
    """The checksum of all of that."""
    cut: bool = False
    whole: str = ""
    """In base64, the file itself, for a checker script."""


class Draft(Content):
    """A file as a process left it."""

    process: int
    named: bool
    """The process was told its path, or had it as its standard output."""
