"""Compares an expected value with an observed one by meaning, not by spelling."""

import json
import math
import posixpath
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from typing import Any

from mlagentbench.records.expect import MATCHERS

_NUMBER = re.compile(r"[-+]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NOTHING = ("none", "null")


@dataclass(frozen=True)
class PathContext:
    """What it takes to tell whether two paths mean one file."""

    folder: str = "/"
    """Where expected paths start."""
    cwd: str = "/"
    """Where observed paths start."""
    found: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """The observed texts that named a file, each with its real path and its hash."""
    original: Callable[[str], str | None] = lambda _: None
    """The hash of a file that the repository came with."""


def matches(expected: Any, observed: Any, context: PathContext = PathContext()) -> bool:
    if is_matcher(expected):
        [(name, operand)] = expected.items()
        return _apply(name, operand, observed, context)
    if isinstance(observed, dict) and any(key.startswith("$") for key in observed):
        return _matches_object(expected, observed, context)
    if isinstance(expected, dict):
        found = _from_json(observed) if isinstance(observed, str) else observed
        return (
            isinstance(found, dict)
            and set(found) == set(map(str, expected))
            and all(matches(item, found[str(key)], context) for key, item in expected.items())
        )
    if isinstance(expected, list) or isinstance(observed, list):
        wanted, given = as_list(expected), as_list(observed)
        if isinstance(expected, str) and len(given) == 1 and matches(expected, given[0], context):
            return True
        if isinstance(observed, str) and len(wanted) == 1 and matches(wanted[0], observed, context):
            return True
        return len(wanted) == len(given) and all(
            map(matches, wanted, given, [context] * len(given))
        )
    return _matches_scalar(expected, observed, context)


def is_reordering(expected: Any, observed: Any) -> bool:
    return isinstance(expected, list) and matches(expected, {"$set": observed})


def is_matcher(value: Any) -> bool:
    return isinstance(value, dict) and len(value) == 1 and next(iter(value)) in MATCHERS


def as_number(value: Any) -> Decimal | None:
    text = str(value).strip() if type(value) in (int, float, str) else ""
    try:
        return Decimal(text) if len(text) < 400 and _NUMBER.fullmatch(text) else None
    except InvalidOperation:
        return None


def as_list(value: Any) -> list[Any]:
    """A list as it is, "1,2", "1 2" or "[1, 2]" as its items, and anything else as a list of it."""
    if isinstance(value, list):
        return value
    if not isinstance(value, str):
        return [] if value is None else [value]
    if isinstance(parsed := _from_json(value), list):
        return parsed
    inner = value.strip()
    if inner[:1] + inner[-1:] in ("[]", "()"):
        inner = inner[1:-1]
    words = inner.split("," if "," in inner else None)
    return [word.strip().strip("'\"") for word in words if word.strip()]


def show(value: Any) -> str:
    """A value in a few words, for a sentence."""
    text = _spell(value)
    return text if len(text) <= 120 else f"{text[:117]}..."


def show_beside(expected: Any, observed: Any) -> str:
    """As `show`, with those fields of an object that `expected` speaks of."""
    fields = observed.get("$fields") if isinstance(observed, dict) else None
    asked = json.dumps(expected, default=str)
    if not isinstance(fields, dict):
        return show(observed)
    named = {key: value for key, value in fields.items() if f'"{key}":' in asked}
    return f"{show(observed)} with {show(named)}" if named else show(observed)


def _spell(value: Any) -> str:
    if is_matcher(value):
        [(name, operand)] = value.items()
        inner = "an item that " if isinstance(operand, dict) and "contains" in operand else ""
        return f"{name.replace('_', ' ')} {inner}{_spell(operand)}"
    if isinstance(value, dict):
        for key in ("$items", "$set"):
            if key in value:
                return _spell(value[key])
        if "$shape" in value:
            return f"shape {_spell(value['$shape'])}"
        if names := _listed(value, "$names"):
            return _spell(names[0])
        return "{" + ", ".join(f"{key}: {_spell(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_spell, value)) + "]"
    if isinstance(value, str):
        return value if value and value == value.strip() and value.isprintable() else repr(value)
    return json.dumps(value, default=str)


def _apply(name: str, operand: Any, observed: Any, context: PathContext) -> bool:
    if name == "one_of":
        return any(matches(choice, observed, context) for choice in operand)
    if name == "shape":
        shape = _shape(observed)
        free = (None, -1)
        return len(shape) == len(operand) and all(
            size in free or matches(size, actual)
            for size, actual in zip(operand, shape, strict=True)
        )
    items = _members(observed)
    texts = [item for item in items or [observed] if isinstance(item, str)]
    if name == "basename":
        return any(posixpath.basename(text.rstrip("/")) == str(operand) for text in texts)
    if isinstance(operand, list):
        return all(_apply(name, part, observed, context) for part in operand)
    if isinstance(observed, str) and as_number(operand) is None and isinstance(operand, str):
        return operand in observed
    if isinstance(observed, str):
        # 3 is not in "32", and is in "run_3.json".
        items = [
            observed,
            *as_list(observed),
            *re.findall(r"\d+(?:\.\d+)?(?:[eE]-?\d+)?", observed),
        ]
    if isinstance(operand, dict) and not is_matcher(operand) and isinstance(observed, dict):
        return _has_fields(operand, observed.get("$fields", observed), context)
    return any(matches(operand, item, context) for item in items or [observed])


def _matches_object(expected: Any, observed: dict[str, Any], context: PathContext) -> bool:
    if isinstance(expected, dict):
        return _has_fields(expected, observed.get("$fields"), context)
    if "$set" in observed:
        wanted, given = as_list(expected), _listed(observed, "$set")
        return len(wanted) == len(given) and _apply("contains", wanted, given, context)
    if "$items" in observed:
        return matches(expected, observed["$items"], context)
    return any(matches(expected, name, context) for name in _listed(observed, "$names"))


def _has_fields(expected: dict[Any, Any], fields: Any, context: PathContext) -> bool:
    return isinstance(fields, dict) and all(
        str(key) in fields and matches(item, fields[str(key)], context)
        for key, item in expected.items()
    )


def _matches_scalar(expected: Any, observed: Any, context: PathContext) -> bool:
    if isinstance(expected, bool) or isinstance(observed, bool):
        # A switch that was left out is often None.
        return _as_switch(expected) == _as_switch(False if observed is None else observed)
    if expected is None or observed is None:
        return all(str(value).lower() in _NOTHING for value in (expected, observed))
    wanted, given = as_number(expected), as_number(observed)
    if wanted is not None and given is not None:
        whole = wanted == wanted.to_integral_value() and given == given.to_integral_value()
        # Loose enough for 0.1 * 3 and for a 32-bit float, and no looser.
        return wanted == given or (not whole and math.isclose(wanted, given, rel_tol=1e-7))
    if not isinstance(observed, str):
        return False
    if str(expected).lower() in ("true", "false"):
        return _as_switch(expected) == _as_switch(observed)
    return _same_text_or_file(str(expected), observed, context)


def _same_text_or_file(expected: str, observed: str, context: PathContext) -> bool:
    wanted, given = _absolute(context.folder, expected), _absolute(context.cwd, observed)
    real, content = context.found.get(observed, (None, ""))
    if not expected or not observed:
        return expected == observed
    if wanted in (given, real):
        return True
    original = context.original(wanted)
    if original and content:
        # A copy is the same input; the same name in another folder may not be.
        return original == content
    return expected == observed


def _absolute(start: str, path: str) -> str:
    home = re.sub(r"^~(?=/|$)", "/root", path)
    return "/" + posixpath.normpath(posixpath.join(start, home)).lstrip("/")


def _as_switch(value: Any) -> bool | None:
    if isinstance(value, bool):
        return value
    number = as_number(value)
    return bool(number) if number in (0, 1) else _SWITCHES.get(str(value).strip().lower())


def _from_json(text: str) -> Any:
    try:
        shallow = text.count("[") + text.count("{") < 100
        return json.loads(text.replace("'", '"')) if shallow else None
    except ValueError:
        return None


def _listed(observed: dict[str, Any], key: str) -> list[Any]:
    found = observed.get(key)
    return found if isinstance(found, list) else []


def _members(observed: Any) -> list[Any]:
    if not isinstance(observed, dict):
        return observed if isinstance(observed, list) else []
    special = [item for key in ("$set", "$items", "$names") for item in _listed(observed, key)]
    return special or [key for key in observed if not key.startswith("$")]


def _shape(observed: Any) -> list[Any]:
    if isinstance(observed, dict):
        return _listed(observed, "$shape")
    if not isinstance(observed, list):
        return []
    return [len(observed), *(_shape(observed[0]) if observed else ())]
