"""What is known of a model before it is called."""

import re
from typing import Any

from mlagentbench.models.litellm_setup import litellm
from mlagentbench.records.chat import Price
from mlagentbench.records.errors import InputError

# The prices at the time of the paper. litellm has dropped some of these models.
_PAPER = {
    "gpt-4o-2024-05-13": Price(input=5, output=15),
    "gpt-4-1106-preview": Price(input=10, output=30),
    "gpt-3.5-turbo-16k-0613": Price(input=3, output=4),
}
_FIELDS = {
    "input": "input_cost_per_token",
    "output": "output_cost_per_token",
    "cache_read": "cache_read_input_token_cost",
    "cache_write": "cache_creation_input_token_cost",
    "reasoning": "output_cost_per_reasoning_token",
}


def price_of(model: str) -> Price | None:
    if known := _PAPER.get(model.removeprefix("openai/")):
        return known
    entry = _entry(model)
    tiers = {
        int(tier["range"][0]): _rates(tier)
        for tier in entry.get("tiered_pricing") or ()
        if "range" in tier
    }
    usual = tiers.pop(0, {}) | _rates(entry)
    for key in entry:
        if found := re.fullmatch(r"input_cost_per_token(_above_(\d+)k_tokens)", key):
            tiers[int(found[2]) * 1000] = _rates(entry, found[1])
    if not usual.keys() >= {"input", "output"}:
        return None
    return Price.model_validate(usual | {"above": {n: usual | own for n, own in tiers.items()}})


def context_window(model: str) -> int | None:
    return int(_entry(model).get("max_input_tokens") or 0) or None


def longest_reply(model: str) -> int | None:
    return int(_entry(model).get("max_output_tokens") or 0) or None


def retirement(model: str) -> str:
    """A sentence on when the model is or was retired and what follows it, if litellm knows."""
    entry = _entry(model)
    if not (day := entry.get("deprecation_date")):
        return ""
    successor = entry.get("successor_model")
    advice = f", and its successor is {model.partition('/')[0]}/{successor}" if successor else ""
    return f"Its date of retirement is {day}{advice}."


def parse_price(text: str, where: str = "--price") -> Price:
    try:
        amounts = [float(part.strip().lstrip("$")) for part in text.split(",")]
        if len(amounts) not in (2, 4) or min(amounts) < 0:
            raise ValueError
        return Price(**dict(zip(Price.model_fields, amounts, strict=False)))
    except ValueError:
        raise InputError(
            f"{where} takes dollars per million tokens as IN,OUT, such as 2.5,10, not '{text}'. "
            "IN,OUT,CACHE_READ,CACHE_WRITE prices cached tokens too."
        ) from None


def _rates(entry: dict[str, Any], ending: str = "") -> dict[str, float]:
    costs = {ours: entry.get(theirs + ending) for ours, theirs in _FIELDS.items()}
    return {kind: round(cost * 1e6, 9) for kind, cost in costs.items() if cost is not None}


def _entry(model: str) -> dict[str, Any]:
    """Straight from litellm's table. Its look-up function makes up zeros, and asks some servers."""
    table = litellm().model_cost
    provider, _, name = model.partition("/")
    entry: dict[str, Any] = table.get(model) or table.get(name) or {}
    # One name can have very different prices at two providers.
    own = rf"{re.escape(provider)}(_converse|_chat|-.*)?"
    return entry if model in table or re.fullmatch(own, entry.get("litellm_provider", "")) else {}
