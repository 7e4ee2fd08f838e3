"""Cuts a context at its end, to fit a number of tokens. No more is read than could fit."""

import bisect
from collections.abc import Callable, Sequence
from typing import NamedTuple

Count = Callable[[str], int]

BYTES_A_TOKEN = 8
"""More than most text has. Where that is too few, more is read."""


class Part(NamedTuple):
    heading: str
    size: int
    read: Callable[[int], str]
    """The text of its first so many bytes."""


def fit(
    parts: Sequence[Part], prompt: Callable[[str], str], count: Count, room: int
) -> tuple[str, dict[str, int]]:
    """The prompt around as much as fits, and a record of the cut."""
    left, kept, whole = room - count(prompt(" ")), list[str](), 0
    for part in parts:
        text, tokens = _read(part, count, left)
        kept += [text] * bool(text)
        if (left := left - tokens) < 0:
            break
        whole += 1
    context = read = "".join(kept)
    # Tokens merge across the joins, so the prompt is counted again as a whole.
    while context and (over := (tokens := count(prompt(context.rstrip()))) - room) > 0:
        context = _shortened(context, over, count)
    if not context:
        tokens = count(prompt(""))
    cut = whole < len(parts) or context != read
    return prompt(context.rstrip()), {
        "cut": cut,
        "prompt_tokens": tokens,
        "parts": len(parts),
        "whole_parts": whole,
        "bytes": sum(len(part.heading.encode()) + part.size for part in parts),
        "bytes_shown": len(context.rstrip().encode()),
    }


def _read(part: Part, count: Count, left: int) -> tuple[str, int]:
    limit = max(left, 1) * BYTES_A_TOKEN
    while body := part.read(limit):
        text = f"{part.heading}{body}\n\n"
        if (tokens := count(text)) > left or limit >= part.size:
            return text, tokens
        limit *= 2
    return "", 0


def _shortened(text: str, tokens: int, count: Count) -> str:
    """Without the shortest ending that has this many tokens. Long ones are tried last."""
    longest = 4
    while longest < len(text) and count(text[-longest:]) < tokens:
        longest *= 2
    sizes = range(longest // 2 + 1, longest + 1) if longest > 4 else range(1, 5)
    size = sizes[0] + bisect.bisect_left(sizes, tokens, key=lambda size: count(text[-size:]))
    return text[:-size]
