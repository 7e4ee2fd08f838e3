"""Takes a sample of one value's contents, by which the host can compare it with another run's.

A sample is a dict with the keys of the host's `Value`. Taking one never consumes an iterator.
"""

import os
import sys

from .describe import describe, file_name, is_file, libraries_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator

SAMPLED = 4096
COLLECTIONS = (list, tuple, set, frozenset, range, dict)
_PLAIN = (type(None), bool, int)
_MAX_TEXT = 100_000
_MAX_ITEMS = 200_000
_MAX_ELEMENTS = 20_000_000
_MAX_BYTES = 2**24


def sample(value: "Any") -> "dict[str, Any] | None":
    """None for a collection, and for an object that is known only by its fields."""
    libraries = libraries_of(type(value))
    if type(value) is str or "pathlib" in libraries:
        found = _of_path(str(value))
        return _of_items([str(value)]) if found is None else found
    if isinstance(value, COLLECTIONS):
        return None
    if is_file(value):
        name = file_name(value)
        written = set(str(getattr(value, "mode", ""))) & set("wax")
        return {"items": [name], "written": True} if written else _of_path(name) or {}
    if "PIL" in libraries and hasattr(type(value), "size"):
        small = value.convert("L").resize((8, 8), 0)
        return {"items": list(small.tobytes()), "count": 64, "shape": list(value.size)}
    if "networkx" in libraries and hasattr(type(value), "is_directed"):
        return _of_graph(value)
    array = _as_array(value, libraries)
    if array is not None:
        named = (
            "pandas" in libraries
            and hasattr(value, "index")
            and array.ndim == 1
            and value.index.dtype.kind not in "iu"
        )
        return dict(_of_array(array), labelled=bool(named))
    plain = describe(value, 1)
    if not isinstance(plain, dict):
        return _of_items([plain])
    return {"items": plain["$names"][:1]} if list(plain) == ["$names"] else None


def of_collection(value: "Any") -> "dict[str, Any]":
    items = [item for item, _ in zip(_walk(value, 0), range(_MAX_ITEMS))]
    if isinstance(value, dict) and len(items) == 2 * len(value):
        taken = list(zip(items[::2], items[1::2]))[:: len(items) // SAMPLED + 1]
        flat = [item for pair in taken for item in pair][: SAMPLED - 2]
        return dict(_of_items(flat), count=len(items), rows=len(value), pairs=True)
    return dict(_of_items(items), rows=len(value))


def digest(path: str) -> str:
    """As the guest's `disk.digest`."""
    with open(path, "rb") as file:
        return "%d:%x" % (os.path.getsize(path), _crc(file.read(_MAX_BYTES)))


def _of_path(name: str) -> "dict[str, Any] | None":
    """None if it names nothing, and empty for a pipe, which can't be looked into."""
    if not (0 < len(name) < 1024 and "\0" not in name and os.path.exists(name)):
        return None
    path = os.path.realpath(name)
    if os.path.isdir(path):
        names = sorted(os.listdir(path))[:64]
        return {"items": [name], "path": path, "words": " ".join(names), "folder": True}
    if not os.path.isfile(path):
        return {}
    with open(path, "rb") as file:
        data = file.read(_MAX_BYTES)
    found = {"items": []} if b"\0" in data else _of_items([data.decode("utf-8", "replace")])
    return dict(found, path=path, digest="%d:%x" % (os.path.getsize(path), _crc(data)))


def _of_items(items: "list[Any]") -> "dict[str, Any]":
    taken = items[:: len(items) // SAMPLED + 1]
    most = max(40, _MAX_TEXT // max(1, len(taken)))
    found = {
        "items": [item[:most] if type(item) is str else item for item in taken],
        "count": len(items),
    }  # type: dict[str, Any]
    if found["items"] != items:
        found["cut"] = True
    if all(type(item) is str for item in items) and sum(map(len, items)) > 200:
        # However a text is cut into lines, its words are the same.
        words = " ".join(" ".join(items).split())
        found["words"] = "%x" % _crc(words.encode("utf-8", "replace"))
    return found


def _walk(value: "Any", depth: int) -> "Iterator[Any]":
    if type(value) in _PLAIN or type(value) is str:
        yield value if type(value) is not int else describe(value)
    elif depth < 6 and isinstance(value, COLLECTIONS):
        if isinstance(value, dict):
            value = sorted(dict.items(value), key=lambda pair: _order(pair[0]))
        elif isinstance(value, (set, frozenset)):
            value = sorted(value, key=_order)
        for item in value:
            yield from _walk(item, depth + 1)
    elif type(value) is float:
        yield describe(value)
    else:
        yield from (sample(value) or {"items": [type(value).__name__]}).get("items", ())


def _order(item: "Any") -> str:
    return str(describe(item, 1))


def _of_graph(graph: "Any") -> "dict[str, Any]":
    """Its edges and their weights, in whatever order they were added."""
    edges = [
        " ".join(
            [*(map(str, ends) if graph.is_directed() else sorted(map(str, ends))), "%g" % weight]
        )
        for *ends, weight in graph.edges(data="weight", default=1)
    ]
    return dict(_of_items(sorted(edges)), rows=len(edges))


def _as_array(value: "Any", libraries: "set[str]") -> "Any":
    numpy = sys.modules.get("numpy")
    if not (numpy and libraries & {"numpy", "torch", "pandas", "scipy"}):
        return None
    if not hasattr(type(value), "shape") or ("numpy" in libraries and not value.shape):
        return None
    if numpy.prod(value.shape) > _MAX_ELEMENTS and "scipy" in libraries:
        # Its entries, in the order that a dense one would have them.
        return value.tocsr().tocoo().tocsr().data
    if numpy.prod(value.shape) > _MAX_ELEMENTS:
        raise OverflowError
    if "torch" in libraries:
        tensor = value.detach().cpu()
        return (tensor.float() if "bfloat" in str(tensor.dtype) else tensor).numpy()
    return value.toarray() if "scipy" in libraries else numpy.asarray(value)


def _of_array(array: "Any") -> "dict[str, Any]":
    flat = array.reshape(-1)
    taken = flat[:: len(flat) // SAMPLED + 1].tolist()
    if array.dtype.kind == "O":
        taken = [
            " ".join(map(str, _walk(x, 4))) if isinstance(x, COLLECTIONS) else x for x in taken
        ]
    found = _of_items([next(_walk(item, 5), None) for item in taken])
    found.update(count=len(flat), shape=list(array.shape))
    if len(taken) < len(flat) and array.dtype.kind in "biuf":
        # The second sum depends on the order.
        running = abs(flat.astype("f8")).cumsum()
        found["sums"] = [describe(float(running[-1])), describe(float(running.sum()))]
    return found


def _crc(data: bytes) -> int:
    import zlib

    return zlib.crc32(data)
