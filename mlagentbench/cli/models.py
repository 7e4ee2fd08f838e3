"""Makes a model from the command line's options."""

from mlagentbench.cli.options import pairs
from mlagentbench.models.model import Model
from mlagentbench.records.chat import Price
from mlagentbench.records.errors import InputError

HOW_TO_GIVE_ONE = """\
Give one by its litellm name, with the provider's key in the environment:
  OPENAI_API_KEY=...    mlagentbench run --agent {agent} --model openai/gpt-4o
  ANTHROPIC_API_KEY=... mlagentbench run --agent {agent} --model anthropic/claude-sonnet-4-5
or name a server of your own:
  mlagentbench run --agent {agent} --model NAME --base-url http://localhost:11434/v1
To try the sandbox with no model, use --agent oracle."""


def make_model(
    name: str, arguments: list[str] | None, base_url: str | None, price: str | None
) -> Model:
    given = pairs("--model-arg", arguments)
    return Model(name, arguments=given, base_url=base_url, price=_price(price) if price else None)


def _price(text: str) -> Price:
    try:
        amounts = [float(part.strip().lstrip("$")) for part in text.split(",")]
        if len(amounts) not in (2, 4) or min(amounts) < 0:
            raise ValueError
        return Price(**dict(zip(Price.model_fields, amounts, strict=False)))
    except ValueError:
        raise InputError(
            f"--price takes dollars per million tokens as IN,OUT, such as 2.5,10, not '{text}'. "
            "IN,OUT,CACHE_READ,CACHE_WRITE prices cached tokens too."
        ) from None
