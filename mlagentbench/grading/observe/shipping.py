"""The guest's and the probe's code as it is sent to a sandbox, compiled once for all gradings.

The bytecode serves only a Python of the host's own version. Any other compiles the source.
"""

import functools
import importlib.util
import marshal
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from types import CodeType
from typing import TypeVar

from mlagentbench.sandbox.guest.wire import Message

_HERE = Path(__file__).parent
_GUEST_MODULES = (
    "disk interpreters contents inputs outputs paths recorder listener tracer stacks supervisor"
)
"""In an order in which each needs only those before it."""
_CHECKED_BY_HASH = (0b11).to_bytes(4, "little")
"""The flags of a .pyc that Python uses only beside the very source that it was made from."""
_COMMON_MARSHAL = 4
"""A format in which every version reads plain data."""
T = TypeVar("T")


def _once(make: Callable[[], T]) -> Callable[[], T]:
    """With a cache alone, episodes that end together would each compile everything."""
    cached, lock = functools.cache(make), threading.Lock()

    def get() -> T:
        with lock:
            return cached()

    return get


@_once
def guest() -> tuple[Message, bytes]:
    """The request that adds grading to a sandbox's first process."""
    package, names = f"{__package__}.guest", _GUEST_MODULES.split()
    modules = {package: ""}
    modules |= {f"{package}.{name}": (_HERE / f"guest/{name}.py").read_text() for name in names}
    compiled = {name: _compile(source, name) for name, source in modules.items()}
    request = {"op": "extend", "modules": modules, "compiled_by": sys.implementation.cache_tag}
    return request, marshal.dumps(compiled)


@functools.cache
def probe() -> dict[str, str]:
    return {path.name: path.read_text() for path in sorted((_HERE / "probe").glob("*.py"))}


@_once
def probe_bytecode() -> bytes:
    """The files for the probe's __pycache__, under the name of the standard library that they suit."""
    tag, (major, minor) = sys.implementation.cache_tag, sys.version_info[:2]
    files = {f"{Path(name).stem}.{tag}.pyc": _pyc(source, name) for name, source in probe().items()}
    return marshal.dumps({f"python{major}.{minor}": files}, _COMMON_MARSHAL)


def _pyc(source: str, name: str) -> bytes:
    stamp = _CHECKED_BY_HASH + importlib.util.source_hash(source.encode())
    return importlib.util.MAGIC_NUMBER + stamp + marshal.dumps(_compile(source, name))


def _compile(source: str, name: str) -> CodeType:
    return compile(source, name, "exec", dont_inherit=True, optimize=0)
