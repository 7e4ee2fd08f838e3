"""Makes a model from the command line's options."""

from mlagentbench.cli.options import pairs
from mlagentbench.models.model import Model
from mlagentbench.models.prices import parse_price


def make_model(
    name: str, arguments: list[str] | None, base_url: str | None, price: str | None
) -> Model:
    given, asked = pairs("--model-arg", arguments), parse_price(price) if price else None
    return Model(name, arguments=given, base_url=base_url, price=asked)
