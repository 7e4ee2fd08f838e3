"""Finds modules, classes and functions in a checkout, as Python's imports would."""

import ast
import functools
import hashlib
import itertools
import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from mlagentbench.grading.source import syntax
from mlagentbench.tasks.sources import Checkout

_HASHED_BYTES = 2**24
_MAX_HOPS = 12
_READABLE = (".md", ".rst", ".py", ".sh", ".yaml", ".yml", ".toml", ".cfg", "readme", "readme.txt")


@dataclass(frozen=True, order=True)
class Function:
    file: str
    name: str
    """Its qualified name in that file."""
    subclass: tuple[str, str] | None = field(default=None, compare=False)
    """The file and name of the class that it was asked of, if that class only inherits it."""

    def __str__(self) -> str:
        if self.subclass:
            return f"{self.subclass[0]}:{self.subclass[1]}.{self.name.rpartition('.')[2]}"
        return f"{self.file}:{self.name}"


class SourceIndex:
    """Paths are relative to the repository's top."""

    def __init__(self, checkout: Checkout) -> None:
        self.checkout, self.sizes, self.read = checkout, checkout.sizes, checkout.read
        self._by_name: dict[str, list[str]] = {}
        self._trees: dict[str, ast.Module | None] = {}
        self.called_by: dict[object, list[Function]] = {}
        """A cache of the functions that each reference calls."""
        self._constants: dict[str, dict[str, syntax.Constant]] = {}
        for file in self.sizes:
            self._by_name.setdefault(posixpath.basename(file), []).append(file)

    def hasher(self, root: str) -> Callable[[str], str | None]:
        """Gives the hash of a file that the repository came with, by its path under `root`."""

        def sha256(path: str) -> str | None:
            known = (file := path.removeprefix(f"{root}/")) in self.checkout.sizes
            return hashlib.sha256(self.read(file, _HASHED_BYTES)).hexdigest() if known else None

        return sha256

    def module(self, file: str) -> ast.Module | None:
        if file not in self._trees:
            self._trees[file] = syntax.parse(self.read(file)) if file in self.sizes else None
        return self._trees[file]

    def constants(self, file: str) -> dict[str, syntax.Constant]:
        if file not in self._constants:
            self._constants[file] = syntax.constants(tree) if (tree := self.module(file)) else {}
        return self._constants[file]

    def classes(self, file: str) -> list[str]:
        body = module.body if (module := self.module(file)) else []
        return [node.name for node in syntax.statements(body) if isinstance(node, ast.ClassDef)]

    def definitions(self, function: Function) -> list[syntax.FunctionNode]:
        module = self.module(function.file)
        return syntax.callables(module).get(function.name, []) if module else []

    def named(self, name: str) -> list[str]:
        return self._by_name.get(name, [])

    def texts_with(self, word: str, folder: str) -> Iterator[str]:
        """The documents, scripts and settings under `folder` that have `word` in them."""
        for file in self.sizes:
            if file.startswith(folder) and file.lower().endswith(_READABLE):
                data = self.read(file)
                if word.encode(errors="replace") in data:
                    yield data.decode(errors="replace")

    def find_defined(self, name: str) -> Function | None:
        """The function or class of this name, if only one file defines one."""
        pattern = re.compile(rb"(?m)^(?:def|class) +%s\b" % re.escape(name.encode()))
        known = name in self.defined_names
        sources = [file for file in self.sizes if known and file.endswith(".py")]
        found = [file for file in sources if pattern.search(self.read(file))]
        return self.find_function(f"{found[0]}:{name}", ".") if len(found) == 1 else None

    def counterpart(self, path: str) -> str | None:
        """The file whose path ends most like that of a copy, wherever the copy is."""
        parts = path.split("/")[::-1]

        def likeness(file: str) -> tuple[int, int]:
            own = file.split("/")[::-1]
            shared = itertools.takewhile(bool, map(str.__eq__, own, parts))
            return sum(shared), -len(own)

        best = max(self.named(parts[0]), key=likeness, default=None)
        alone = best is not None and likeness(best)[0] == 1
        return None if alone and parts[0] in ("__init__.py", "__main__.py") else best

    @functools.cached_property
    def packages(self) -> list[str]:
        """The names under which this repository's code could be installed."""
        names = set()
        for file in self.sizes:
            if file.endswith(".py"):
                parts = file.removesuffix(".py").split("/")
                starts = range(len(parts))
                inside = [f"{'/'.join(parts[: n + 1])}/__init__.py" in self.sizes for n in starts]
                names.update(parts[: inside.index(True) + 1] if any(inside) else parts)
        return sorted(names)

    @functools.cached_property
    def defined_names(self) -> set[str]:
        """The names of all of its functions and classes."""
        sources = (self.read(file) for file in self.sizes if file.endswith(".py"))
        pattern = re.compile(rb"(?m)^[ \t]*(?:def|class) +(\w+)")
        return {name.decode() for source in sources for name in pattern.findall(source)}

    def find_module(self, name: str, near: str) -> str | None:
        """The file of a dotted module, by preference one that can be imported from `near`."""
        stem = name.replace(".", "/")
        endings = (f"/{stem}/__init__.py", f"/{stem}.py")
        candidates = [*self.named("__init__.py"), *self.named(f"{posixpath.basename(stem)}.py")]
        found = [file for file in candidates if f"/{file}".endswith(endings)]
        local = {posixpath.normpath(f"{near}{ending}") for ending in endings}
        return min(found, key=lambda file: (file not in local, file.count("/")), default=None)

    def find_function(self, name: str, near: str) -> Function | None:
        """From `package.module.Class.method` or `path/file.py:Class.method`.

        Re-exports and inherited methods lead to the definition, and a class to its __init__.
        """
        where, colon, inner = name.partition(":")
        if colon:
            paths = (posixpath.normpath(posixpath.join(near, where)), where)
            file = next((path for path in paths if path in self.sizes), None)
            file = file or self.counterpart(where) or self.find_module(where, near)
            return self._find_in(file, inner.split("."), _MAX_HOPS) if file else None
        return self._find(name.split("."), near, _MAX_HOPS)

    def _find(self, parts: list[str], near: str, hops: int) -> Function | None:
        for split in range(len(parts) - 1, 0, -1):
            file = self.find_module(".".join(parts[:split]), near)
            if file and (found := self._find_in(file, parts[split:], hops)):
                return found
        return None

    def _find_in(self, file: str, parts: list[str], hops: int) -> Function | None:
        module = self.module(file)
        if module is None:
            # Newer syntax than this Python reads, or Python 2's.
            defined = re.search(rb"def +%s\b" % re.escape(parts[-1].encode()), self.read(file))
            return Function(file, ".".join(parts)) if defined else None
        defined_here = syntax.callables(module)
        for name in (".".join(parts), ".".join([*parts, "__init__"])):
            if name in defined_here:
                return Function(file, name)
        for node in syntax.statements(module.body) if hops else ():
            if found := self._follow(node, file, parts, hops - 1):
                return found
        return None

    def _follow(self, node: ast.stmt, file: str, parts: list[str], hops: int) -> Function | None:
        """Look for `parts` wherever this statement says that its first name comes from."""
        head, *rest = parts
        folder = posixpath.dirname(file) or "."
        leads: list[Function | None] = []
        if isinstance(node, ast.ClassDef) and node.name == head:
            bases = filter(None, map(syntax.dotted, node.bases))
            method = rest or ["__init__"]
            inherited = (self._find_in(file, [*base.split("."), *method], hops) for base in bases)
            leads = [replace(found, subclass=(file, head)) for found in inherited if found]
        elif isinstance(node, ast.Assign) and head in map(syntax.dotted, node.targets):
            if other := syntax.dotted(node.value):
                leads = [self._find_in(file, [*other.split("."), *rest], hops)]
        elif isinstance(node, ast.ImportFrom | ast.Import):
            source = list(filter(None, (getattr(node, "module", None) or "").split(".")))
            if level := getattr(node, "level", 0):
                source = [*file.split("/")[:-level], *source]
            for alias in node.names:
                if alias.name == "*" or (alias.asname or alias.name) == head:
                    target = head if alias.name == "*" else alias.name
                    leads.append(self._find([*source, *target.split("."), *rest], folder, hops))
        return next(filter(None, leads), None)


@functools.lru_cache(maxsize=32)
def open_index(checkout: Checkout) -> SourceIndex:
    """A checkout never changes, so one reading serves every episode."""
    return SourceIndex(checkout)
