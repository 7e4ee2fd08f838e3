"""Reads a study's keys and grid as people write them, and lays one set of options over another."""

import re
from typing import Any

from mlagentbench.records.errors import suggestion
from mlagentbench.runs.options import RunOptions, option_name

Fields = dict[str, Any]

_NESTED = ("agent_options", "model_args")
_EXPONENT = r"[-+]?\d+(\.\d*)?[eE][-+]?\d+"
_BARE_LIST = r"[-+\d.eE]+(\s*,\s*[-+\d.eE]+)+"


def axes(grid: Any, above: str = "") -> Any:
    """Each axis under a dotted name, such as `model_args.temperature`, however it was nested."""
    if not isinstance(grid, dict):
        return grid
    found: Fields = {}
    for key, values in grid.items():
        option, dot, inner = f"{above}{key}".partition(".")
        name = f"{(option := option_name(option))}{dot}{inner}"
        if option not in RunOptions.model_fields:
            nearest = suggestion(option, RunOptions.model_fields)
            raise ValueError(
                f"unknown key '{key}'. A model's or an agent's own is written model_args.{key} or "
                f"agent_options.{key}. {nearest if nearest.endswith('?') else ''}"
            )
        if dot and option not in _NESTED:
            raise ValueError(f"'{name}': only {' and '.join(_NESTED)} have keys of their own")
        if isinstance(values, str) and option != "price" and re.fullmatch(_BARE_LIST, values):
            raise ValueError(f"'{name}': write its values in brackets, as [{values}]")
        deeper = isinstance(values, dict) and option in _NESTED
        found |= axes(values, f"{name}.") if deeper else {name: values}
    return found


def nested(point: Fields) -> Fields:
    """A point of the grid, as options."""
    fields: Fields = {}
    for name, value in point.items():
        for key in reversed(name.split(".")):
            value = {key: value}
        fields = merged(fields, value)
    return fields


def merged(below: Fields, above: Fields) -> Fields:
    """A model's arguments and an agent's options are merged key by key."""
    return below | {
        key: _laid_over(below.get(key), value) if key in _NESTED else value
        for key, value in above.items()
    }


def _laid_over(below: Any, above: Any) -> Any:
    if isinstance(above, dict):
        below = below if isinstance(below, dict) else {}
        return below | {key: _laid_over(below.get(key), value) for key, value in above.items()}
    # YAML reads 1e-3 as text.
    return float(above) if isinstance(above, str) and re.fullmatch(_EXPONENT, above) else above
