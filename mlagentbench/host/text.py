"""Shows untrusted text as it is, so that it can never act on a terminal."""

import re

from rich.text import Text

_CONTROLS = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def escape_controls(text: object) -> str:
    """With no escape code, and nothing that reorders the letters around it."""
    return _CONTROLS.sub("\ufffd", str(text).replace("\r\n", "\n"))


def plain(text: object, style: str = "") -> Text:
    return Text(escape_controls(text), style)
