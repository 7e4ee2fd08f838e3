"""Describes a Python value as plain data, without running the program's own code.

Anything that JSON has no form for becomes a dict with some of these keys: `$names` (the plain
values that it stands for), `$shape`, `$items`, `$set` and `$fields`.
"""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_ITEMS = 256
_MAX_TEXT = 50_000
_MAX_DEPTH = 4
_SPELLED = {"device", "dtype", "DType", "Decimal", "Fraction", "UUID", "date", "datetime"}
_ARRAYS = {"numpy", "torch", "pandas", "scipy", "tensorflow", "jax", "jaxlib", "cupy"}
_STREAMS = {"<stdin>": 0, "<stdout>": 1, "<stderr>": 2}


def describe(value: "Any", depth: int = 0) -> "Any":
    try:
        return _describe(value, depth)
    except Exception:
        return {"$names": [type(value).__name__]}


def class_of(subject: "Any") -> "Any":
    """The class behind a method's `self` or `cls`."""
    return subject if issubclass(type(subject), type) else type(subject)


def fields(value: "Any", private: bool = False) -> "dict[str, Any]":
    """An object's public attributes, read with no property or __getattr__."""
    try:
        found = object.__getattribute__(value, "__dict__")
    except AttributeError:
        return {}
    return {name: item for name, item in list(found.items()) if private or str(name)[:1] != "_"}


def libraries_of(kind: type) -> "set[str]":
    return {str(base.__module__).partition(".")[0] for base in kind.__mro__}


def is_file(value: "Any") -> bool:
    name, libraries = type(value).__name__, libraries_of(type(value))
    in_memory = name in ("StringIO", "BytesIO")
    return not in_memory and bool(libraries & {"_io", "codecs", "tempfile"} or "LazyFile" in name)


def _describe(value: "Any", depth: int) -> "Any":
    kind = type(value)
    families = {base.__name__ for base in kind.__mro__}
    libraries = libraries_of(kind)
    if value is None or kind is bool:
        return value
    if "Enum" in families:
        return {"$names": [value.name, describe(value.value, depth + 1)]}
    if issubclass(kind, str):
        return _behind(str.__getitem__(value, slice(_MAX_TEXT)))
    if issubclass(kind, int):
        return int(value) if abs(value) < 10**100 else "a huge number"
    if issubclass(kind, float):
        return float(value) if abs(value) < float("inf") else str(float(value))
    if issubclass(kind, bytes):
        return bytes(value[:_MAX_TEXT]).decode("utf-8", "replace")
    if "PurePath" in families or families & _SPELLED:
        return (
            {"$names": [str(value), str(value).rpartition(".")[2]]}
            if "torch" in libraries
            else str(value)
        )
    if issubclass(kind, (list, tuple, set, frozenset, range, dict)):
        return _collection(value, depth)
    # Asking a sparse placeholder of TensorFlow's for its shape stops it from being fed.
    if hasattr(kind, "dense_shape"):
        return {"$names": [kind.__name__]}
    if libraries & _ARRAYS and hasattr(kind, "shape"):
        return _array(value, libraries)
    if "PIL" in libraries and hasattr(kind, "size"):
        return {"$shape": list(value.size), "$names": [str(fields(value).get("filename", ""))]}
    if "StringIO" in families:
        return value.getvalue()[:_MAX_TEXT]
    if is_file(value):
        return file_name(value)
    if issubclass(kind, type) or kind.__name__ in ("function", "builtin_function_or_method"):
        return {"$names": [value.__name__, f"{value.__module__}.{value.__name__}"]}
    public = fields(value) if depth == 0 else {}
    return {"$names": [kind.__name__], "$fields": _collection(public, _MAX_DEPTH - 2)}


def _collection(value: "Any", depth: int) -> "Any":
    # Long inner collections are data, not settings, and describing them would be slow.
    if len(value) > (_MAX_ITEMS if depth == 0 else 32) or depth >= _MAX_DEPTH:
        return {"$shape": [len(value)]}
    if isinstance(value, dict):
        return {str(key): describe(item, depth + 1) for key, item in dict.items(value)}
    items = [describe(item, depth + 1) for item in value]
    return {"$set": items} if isinstance(value, (set, frozenset)) else items


def _array(value: "Any", libraries: "set[str]") -> "Any":
    shape = [size if size is None else int(size) for size in value.shape]
    if "numpy" in libraries and not shape:
        # Through its text, so that a 32-bit 0.003 is 0.003.
        item = value.item()
        return describe(float(str(value)) if isinstance(item, float) else item)
    described = {"$shape": shape}  # type: dict[str, Any]
    small = len(shape) < 3 and all(size is not None and size <= 16 for size in shape)
    if small and libraries & {"numpy", "torch"} and str(getattr(value, "device", "cpu")) == "cpu":
        described["$items"] = describe(value.tolist())
    return described


def file_name(file: "Any") -> "Any":
    """A standard stream stands for the file that the shell attached to it."""
    name = _STREAMS.get(file.name, file.name)
    return _behind(f"/dev/fd/{name}" if isinstance(name, int) else os.fsdecode(name))


def _behind(name: str) -> str:
    """The file or the pipe that a descriptor's path stands for."""
    number = "0" if name == "/dev/stdin" else name[8:] if name.startswith("/dev/fd/") else ""
    link = "/proc/self/fd/" + number
    return os.readlink(link) if number.isdigit() and os.path.islink(link) else name
