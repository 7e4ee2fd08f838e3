"""What a person asks of one run, on the command line or in a study's file."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from mlagentbench.models.prices import parse_price
from mlagentbench.records.base import Written
from mlagentbench.records.chat import Price
from mlagentbench.records.expect import Names


def _price(value: Any) -> Any:
    if isinstance(value, dict):
        for key in value.keys() - Price.model_fields.keys():
            raise ValueError(f"unknown key '{key}'. Choose from: {', '.join(Price.model_fields)}")
    if isinstance(value, dict | Price):
        return value
    return parse_price(",".join(map(str, value)) if isinstance(value, list) else str(value), "it")


def _dollars(value: Any) -> Any:
    return value.strip().removeprefix("$") if isinstance(value, str) else value


Dollars = Annotated[float, BeforeValidator(_dollars), Field(ge=0)]


class RunOptions(Written):
    """Each is one of `run`'s. The model's arguments may hold keys, so this is never stored."""

    name: str | None = None
    agent: str = "react"
    agent_options: dict[str, Any] = {}
    model: str | None = None
    model_args: dict[str, Any] = Field(default={}, repr=False)
    base_url: str | None = Field(default=None, repr=False)
    price: Annotated[Price, BeforeValidator(_price)] | None = None
    seed: int | None = None
    tasks: str = "starter"
    task: Names = ()
    repeats: int = Field(default=1, ge=1)
    preset: str | None = None
    max_steps: int | None = Field(default=None, ge=1)
    max_cost: Dollars | None = None
    gpus: int | None = Field(default=None, ge=0)
    sandbox: str = "auto"
    image: str | None = None
    network: str = "public"
    allow_hosts: Names = ()
    repo_mirrors: Annotated[
        tuple[Path, ...],
        BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
    ] = ()
    keep_files: bool = False
