"""What a person asks of one run, on the command line, in Python or in a study's file."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field
from pydantic_core import to_jsonable_python

from mlagentbench.models.prices import parse_price
from mlagentbench.records.base import Written
from mlagentbench.records.chat import Price
from mlagentbench.records.errors import InputError, check_choice
from mlagentbench.records.expect import Names
from mlagentbench.sandbox.options import NameOrPath, SandboxOptions

_SPELLINGS = {
    "agent_option": "agent_options",
    "options": "agent_options",
    "model_arg": "model_args",
    "allow_host": "allow_hosts",
    "repo_mirror": "repo_mirrors",
}


def _price(value: Any) -> Any:
    if isinstance(value, dict):
        for key in value.keys() - Price.model_fields.keys():
            raise ValueError(f"unknown key '{key}'. Choose from: {', '.join(Price.model_fields)}")
    if isinstance(value, dict | Price):
        return value
    return parse_price(
        ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value), "it"
    )


def _dollars(value: Any) -> Any:
    return value.strip().removeprefix("$") if isinstance(value, str) else value


def _storable(values: dict[str, Any]) -> dict[str, Any]:
    def refuse(value: object) -> None:
        raise ValueError(
            f"the type {type(value).__name__} can't be stored; give text, numbers, lists or dicts"
        )

    to_jsonable_python(values, fallback=refuse)
    return values


def _executor(name: str) -> str:
    check_choice("executor", name, ("local", "ray"))
    return name


Storable = Annotated[dict[str, Any], AfterValidator(_storable)]
Dollars = Annotated[float, BeforeValidator(_dollars), Field(ge=0)]


class RunOptions(SandboxOptions):
    """Each is one of `run`'s. The model's arguments may hold keys, so this is never stored."""

    name: str | None = None
    agent: NameOrPath = "react"
    agent_options: Storable = {}
    model: str | None = None
    model_args: Storable = Field(default={}, repr=False)
    base_url: str | None = Field(default=None, repr=False)
    price: Annotated[Price, BeforeValidator(_price)] | None = None
    seed: int | None = None
    gateway_allow: Names = ()
    tasks: NameOrPath = "starter"
    task: Names = ()
    repeats: int = Field(default=1, ge=1)
    preset: str | None = None
    max_steps: int | None = Field(default=None, ge=1)
    max_cost: Dollars | None = None
    gpus: int | None = Field(default=None, ge=0)
    keep_files: bool = False


class ScheduleOptions(Written):
    """These are not a run's settings, so it may resume under others."""

    allow_changes: bool = False
    budget: Dollars | None = None
    workers: int | None = Field(default=None, ge=1)
    wait_for_gpus: bool = False
    executor: Annotated[str, AfterValidator(_executor)] = "local"
    out: Annotated[Path, AfterValidator(lambda path: Path(os.path.expanduser(path)))] | None = None


class RunRequest(RunOptions, ScheduleOptions):
    """All that `run` takes."""

    context: str | None = None
    """Short for the one-shot agent's option of that name."""


def respelled(data: Any) -> Any:
    """A key may be spelled as its option is on the command line."""
    if not isinstance(data, dict):
        return data
    spelled = {option_name(str(key)): value for key, value in data.items()}
    return spelled if len(spelled) == len(data) else data


def option_name(key: str) -> str:
    return _SPELLINGS.get(key := key.replace("-", "_"), key)


def pairs(option: str, texts: Mapping[str, Any] | Sequence[str] | None) -> dict[str, Any]:
    """KEY=VALUE texts as a mapping. A value is JSON if it can be, and text if not."""
    if isinstance(texts, Mapping):
        return dict(texts)
    found = {}
    for text in texts if isinstance(texts, list | tuple) else [texts] * (texts is not None):
        key, equals, value = str(text).partition("=")
        if not (key and equals):
            raise InputError(f"{option} takes KEY=VALUE, such as temperature=0")
        try:
            found[key] = json.loads(value.lower() if value in ("True", "False") else value)
        except ValueError:
            found[key] = value
    return found
