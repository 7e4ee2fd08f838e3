"""Takes arguments and results apart into samples, each under a dotted name such as `self.config.top`."""

import os

from . import samples
from .describe import describe, fields, libraries_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Samples = dict[str, dict[str, Any]]

REQUIRED = object()
"""The default of a parameter that has none."""
_UNKNOWN = object()
_MAX_SAMPLES = 300
_MAX_VISITS = 1500
_MAX_DEPTH = 5
_FEW = 8


def given(values: "dict[str, Any]", defaults: "dict[str, Any]") -> "Samples":
    """What a function or a program was given. Of `self`, only the settings count, not the state."""
    walk = _Walk(results=False)
    for name, value in values.items():
        walk.add(name, value, defaults.get(name, _UNKNOWN))
    return walk.found


def made(result: "Any", subject: "Any", before: "Samples") -> "Samples":
    """What a call returned, what it left in its object, and the files that it was named and wrote."""
    walk = _Walk(results=True)
    if result is not subject:
        walk.add("return", result)
    for name, value in fields(subject, private=True).items():
        if name[:1] != "_" or hasattr(type(value), "shape"):
            walk.add("self." + name, value)
    for name, earlier in before.items():
        for path in earlier.get("items", [])[:1] if "digest" not in earlier else [earlier["path"]]:
            try:
                now = samples.digest(path) if os.path.isfile(str(path)) else None
            except (OSError, TypeError, ValueError):
                continue
            if now and now != earlier.get("digest"):
                walk.found["wrote." + name] = {"digest": now}
    return walk.found


def defaults_of(function: "Any") -> "dict[str, Any]":
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    code = getattr(function, "__code__", None)
    if code is None:
        return {}
    found = dict.fromkeys(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount], REQUIRED)
    found.update(
        zip(code.co_varnames[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1])
    )
    found.update(function.__kwdefaults__ or {})
    return found


class _Walk:
    def __init__(self, results: bool) -> None:
        self.found = {}  # type: Samples
        self._results, self._visits, self._objects = results, 0, 0

    def add(self, name: str, value: "Any", default: "Any" = _UNKNOWN) -> None:
        self._visits += 1
        full = len(self.found) >= _MAX_SAMPLES or self._visits > _MAX_VISITS
        if full or name.count(".") > _MAX_DEPTH:
            return
        try:
            found = self._take(name, value)
            if found and default is not _UNKNOWN:
                found["default"] = _is_default(value, default)
        except Exception:
            return  # A value that can't be read is not compared.
        if found:
            self.found[name] = found

    def _take(self, name: str, value: "Any") -> "dict[str, Any] | None":
        """Its sample, unless it is taken apart."""
        if self._results and "pandas" in libraries_of(type(value)) and hasattr(value, "columns"):
            for column in list(value.columns)[:32]:
                part = samples.sample(value[column])
                self.found[f"{name}.{column}"] = dict(part or {}, labelled=True)
            text = samples.sample(value.select_dtypes(exclude=["number", "bool"]))
            self.found[f"{name}.text"] = dict(text or {}, labelled=True, shape=None)
            return None
        found = samples.sample(value)
        if found is not None:
            return found
        if not self._results and name != "self" and _is_record(value):
            for key, item in _settings_of(value).items():
                self.add(f"{name}.{key}", item)
            return None
        if not isinstance(value, samples.COLLECTIONS):
            # Deeper than this lies the program's state, and neither its settings nor its results.
            if self._objects < 1 + self._results:
                self._objects += 1
                try:
                    self._add_fields(name, value)
                finally:
                    self._objects -= 1
            return None if name == "self" else {"items": [type(value).__name__], "instance": True}
        several = (
            self._results and type(value) is tuple and 1 < len(value) <= 4 and name == "return"
        )
        parts = list(enumerate(value)) if several else _parts(value)
        for place, piece in parts or ():
            self.add(f"{name}.{place}", piece)
        return samples.of_collection(value) if parts is None else None

    def _add_fields(self, name: str, value: "Any") -> None:
        defaults = {}  # type: dict[str, Any]
        for base in type(value).__mro__[::-1]:
            defaults.update(defaults_of(vars(base).get("__init__")))
        for key, item in fields(value, private=self._results and name == "return").items():
            plain = not isinstance(describe(item, _MAX_DEPTH), (dict, list))
            if key[:1] == "_" and not plain:
                continue
            if self._results or key in defaults:
                self.add(f"{name}.{key}", item, defaults.get(key, _UNKNOWN))
            elif _is_mapping_of_names(item):
                for inner, setting in item.items():
                    self.add(f"{name}.{key}.{inner}", setting, defaults.get(inner, _UNKNOWN))
            elif not (plain or name == "self" or "." in name or _parts_are_records(item)):
                self.add(f"{name}.{key}", item)


def _is_record(value: "Any") -> bool:
    """A namespace, or a class of the script's own that stands in for one."""
    kind = type(value)
    plain = hasattr(kind, "_fields") or (
        kind.__bases__ == (object,) and not hasattr(kind, "__iter__")
    )
    return "Namespace" in kind.__name__ or (kind.__module__ == "__main__" and plain)


def _settings_of(record: "Any") -> "dict[str, Any]":
    if isinstance(record, tuple):
        return dict(zip(getattr(record, "_fields"), record))  # noqa: B009
    shared = {
        k: v for k, v in vars(type(record)).items() if k[:1] != "_" and not hasattr(v, "__get__")
    }
    return dict(shared, **fields(record))


def _parts_are_records(value: "Any") -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value[:1])


def _parts(value: "Any") -> "list[tuple[Any, Any]] | None":
    """The pieces of a collection that is a record or a table, and not one run of data."""
    if isinstance(value, dict):
        return list(dict.items(value)) if _is_mapping_of_names(value) else None
    if not (isinstance(value, (list, tuple)) and value):
        return None
    first = value[0]
    if isinstance(first, tuple) and 1 < len(first) <= _FEW:
        numbers = all(isinstance(item, (int, float)) for item in first)
        if not numbers and all(isinstance(row, tuple) and len(row) == len(first) for row in value):
            return list(enumerate(map(list, zip(*value))))
    if len(value) <= _FEW and any(_stands_alone(item, type(value)) for item in value):
        return list(enumerate(value))
    return None


def _stands_alone(item: "Any", holder: type) -> bool:
    if isinstance(item, samples.COLLECTIONS):
        return issubclass(holder, tuple) or isinstance(item, dict)
    found = samples.sample(item)
    return found is None or bool({"digest", "shape", "written"} & set(found))


def _is_mapping_of_names(value: "Any") -> bool:
    names = isinstance(value, dict) and len(value) <= 64 and dict.keys(value)
    return bool(names) and all(type(key) is str and key.isidentifier() for key in names or ())


def _is_default(value: "Any", default: "Any") -> bool:
    if value is default or default is REQUIRED:
        return value is default
    # A parser converts a default that is written as text.
    return str(describe(value, 1)) == str(describe(default, 1))
