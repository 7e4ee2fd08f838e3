"""The base classes of records, and readable errors for those that people write."""

import hashlib
import json
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from mlagentbench.records.errors import InputError, suggestion


class Record(BaseModel):
    """A frozen record. Unknown keys are passed over, so later additions don't break readers."""

    model_config = ConfigDict(frozen=True, populate_by_name=True, defer_build=True)


class Written(Record):
    """A record that a person writes, where an unknown key is a mistake."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        known = {field.alias or name for name, field in cls.model_fields.items()}
        for key in data:
            if key not in known and key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'. {suggestion(str(key), known)}")
        # "key:" with nothing after it is how people leave a key out.
        return {key: value for key, value in data.items() if value is not None}


R = TypeVar("R", bound=Record)


def validate(kind: type[R], data: object, where: str) -> R:
    """`data` as a `kind`, or an InputError that names `where` and each wrong field."""
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        faults = []
        for fault in error.errors()[:5]:
            field = ".".join(str(part) for part in fault["loc"] if not str(part).startswith("<"))
            message = fault["msg"].removeprefix("Value error, ")
            if fault["type"] == "missing":
                message = "this key is required; add it"
            elif fault["type"] == "model_type":
                message = "should be a mapping of keys to values"
            faults.append(": ".join(filter(None, (where, field, message))))
        raise InputError("\n".join(faults)) from None


def nests_deeper(value: object, depth: int) -> bool:
    """Whether JSON-like data has more than `depth` levels. This doesn't recurse."""
    level = [value]
    for _ in range(depth):
        nested = (item for item in level if isinstance(item, dict | list | tuple))
        level = [
            part for one in nested for part in (one.values() if isinstance(one, dict) else one)
        ]
    return bool(level)


def digest(*parts: object) -> str:
    """A short, stable name for JSON-like data."""
    text = json.dumps(parts, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:20]
