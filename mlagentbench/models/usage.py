"""Reads a reply's token counts, so that each token is counted once."""

from collections.abc import Mapping
from typing import Any

from mlagentbench.records.chat import Tokens


def count_tokens(usage: Mapping[str, Any]) -> Tokens:
    """From litellm's usage, in which the totals include cached and reasoning tokens."""
    prompt = usage.get("prompt_tokens_details") or {}
    completion = usage.get("completion_tokens_details") or {}
    read = prompt.get("cached_tokens") or usage.get("cache_read_input_tokens") or 0
    written = (
        usage.get("cache_creation_input_tokens")
        or prompt.get("cache_creation_tokens")
        or prompt.get("cache_write_tokens")
        or 0
    )
    reasoning = completion.get("reasoning_tokens") or 0
    return Tokens(
        input=max(0, (usage.get("prompt_tokens") or 0) - read - written),
        output=max(0, (usage.get("completion_tokens") or 0) - reasoning),
        cache_read=read,
        cache_write=written,
        reasoning=reasoning,
    )
