"""Runs at other prices, from each call's stored tokens. Their folders are never changed."""

import contextlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from mlagentbench.models.model import Model
from mlagentbench.models.prices import parse_price
from mlagentbench.records.chat import Price, Tokens
from mlagentbench.records.errors import InputError, check_choice
from mlagentbench.records.result import Result
from mlagentbench.runs.reader import StoredRun

Prices = str | Sequence[str] | Sequence[float] | Mapping[str, str | Sequence[float]]


def repriced(runs: Sequence[StoredRun], asked: Sequence[str]) -> list[StoredRun]:
    """Each text is a price for every model, or MODEL=PRICE. A price may be another model's name."""
    models = {run.run.settings.model for run in runs} - {None}
    prices = {}
    for model, _, given in (text.rpartition("=") for text in asked):
        if model:
            check_choice("model for --reprice", model, list(map(str, models)))
        prices[model] = _price(given)
    if "" in prices and len(models - prices.keys()) > 1:
        raise InputError("--reprice: these runs have several models, so give MODEL=IN,OUT for each")
    return [
        _at(run, price)
        if (name := run.run.settings.model) and (price := prices.get(name, prices.get("")))
        else run
        for run in runs
    ]


def as_texts(asked: Prices) -> list[str]:
    """From the forms that Python has for it."""

    def text(price: object) -> str:
        return ",".join(map(str, price)) if isinstance(price, list | tuple) else str(price)

    if isinstance(asked, Mapping):
        return [f"{model}={text(price)}" for model, price in asked.items()]
    several = isinstance(asked, list | tuple) and all(isinstance(one, str) for one in asked)
    return list(map(str, asked)) if several else [text(asked)]


def _price(text: str) -> Price:
    if not text[:1].isalpha():
        return parse_price(text, "--reprice")
    with contextlib.suppress(InputError):
        if price := Model(text).price:
            return price
    raise InputError(
        f"--reprice: '{text}' is neither IN,OUT nor a model that litellm has a price for"
    )


def _at(stored: StoredRun, price: Price) -> StoredRun:
    results = [r.model_copy(update={"cost_usd": _cost(stored, r, price)}) for r in stored.results]
    before, after = (math.fsum(r.cost_usd or 0 for r in own) for own in (stored.results, results))
    rest = max(0, round(stored.spending.known - before, 9))
    spending = replace(stored.spending, known=round(after, 9), without_tokens=rest)
    return replace(stored, results=results, spending=spending, price=price)


def _cost(stored: StoredRun, result: Result, price: Price) -> float | None:
    """Tokens whose calls are lost with their trajectory count at the rates for a short prompt."""
    if result.tokens == Tokens():
        return result.cost_usd
    steps = stored.trajectory(result)["steps"]
    calls = [Tokens(**step["metrics"]["extra"]["tokens"]) for step in steps if "metrics" in step]
    if sum(calls, Tokens()) != result.tokens:
        calls, price = [result.tokens], price.model_copy(update={"above": {}})
    return round(math.fsum(map(price.of, calls)), 12)
