"""Keeps the kernel's packages and the agent's apart, within one Python.

Ours are loaded under other names, such as `_kernel_packages.traitlets`, and their folders are not
on the import path. Our modules have an `__import__` of their own, which leads to those names. So
each side can import its own version of a package, at any time and from any thread.
"""

from __future__ import annotations

import builtins
import contextlib
import importlib
import os
import pkgutil
import sys
from collections.abc import Iterator, Sequence
from importlib import machinery
from types import ModuleType
from typing import Any

_PREFIX = "_kernel_packages"
# Cells and libraries reach the running shell through these, so they keep their names.
_SHARED = frozenset({"IPython", "ipykernel", "matplotlib_inline"})
# %run executes the agent's file from this module, and the file inherits the module's builtins.
_RUNS_FILES = "IPython.utils.py3compat"

_folders: list[str] = []
_renamed: set[str] = set()


def _import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
) -> ModuleType:
    top = name.partition(".")[0]
    if level or top not in _renamed:
        return builtins.__import__(name, globals, locals, fromlist, level)
    module = builtins.__import__(f"{_PREFIX}.{name}", globals, locals, fromlist)
    return module if fromlist else sys.modules[f"{_PREFIX}.{top}"]


def _input(prompt: object = "") -> str:
    """ipykernel replaces `input` for the length of each cell, so it is looked up late."""
    return builtins.input(prompt)


_BUILTINS = {**vars(builtins), "__import__": _import, "input": _input}


class _OwnLoader(machinery.SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ != _RUNS_FILES:
            vars(module)["__builtins__"] = _BUILTINS
        super().exec_module(module)


def _folder_finder(path: str) -> machinery.FileFinder:
    if not any(f"{path}/".startswith(f"{folder}/") for folder in _folders):
        raise ImportError
    return machinery.FileFinder(
        path,
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (_OwnLoader, machinery.SOURCE_SUFFIXES),
    )


class _SharedFinder:
    def find_spec(self, name: str, *_: object, **__: object) -> machinery.ModuleSpec | None:
        return machinery.PathFinder.find_spec(name, _folders) if name in _SHARED else None


def _load_zmq() -> None:
    """Its compiled part imports the rest by the plain names, so it is renamed once it has loaded."""
    zmq: Any = importlib.import_module("zmq")
    # Sending a large message without a copy would have that part import once more.
    zmq.COPY_THRESHOLD = 2**31 - 1
    for name in [name for name in sys.modules if name.partition(".")[0] == "zmq"]:
        module: Any = sys.modules.pop(name)
        module.__name__ = module.__spec__.name = f"{_PREFIX}.{name}"
        module.__package__ = module.__spec__.parent
        sys.modules[module.__name__] = module


def load(name: str) -> Any:
    """One of our modules, by its plain name."""
    return _import(name, fromlist=["__name__"])


@contextlib.contextmanager
def starting(folders: list[str]) -> Iterator[None]:
    """Inside, only `folders` and the standard library are on the path. Afterwards, they aren't.

    The kernel tries optional packages as it starts, and the agent's versions could break it.
    """
    theirs = [path for path in sys.path if path not in folders]
    library = os.path.dirname(os.__file__)
    standard = [path for path in theirs if path == library or path.endswith("/lib-dynload")]
    _folders[:] = folders
    sys.path[:] = [*standard, *folders]
    sys.path_hooks.insert(0, _folder_finder)
    sys.path_importer_cache.clear()
    sys.meta_path.insert(0, _SharedFinder())
    package = sys.modules[_PREFIX] = ModuleType(_PREFIX)
    package.__path__ = folders
    _load_zmq()
    _renamed.update({module.name for module in pkgutil.iter_modules(folders)} - _SHARED)
    yield
    sys.path[:] = theirs
