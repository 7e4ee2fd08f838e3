"""Reads a Python reference, without running it: which repository functions it calls, and with what."""

import ast
import re
from typing import Any

from mlagentbench.grading.derive.argument_sites import Argument, CallSite, Span
from mlagentbench.grading.source import syntax
from mlagentbench.grading.source.index import Function, SourceIndex

_ARRAY_MAKERS = ("randn", "rand", "zeros", "ones", "empty")
_UNKNOWN: dict[str, Any] = {"$names": []}


def read(code: str, near: str, repository: SourceIndex, offset: int | None = 0) -> list[CallSite]:
    """`offset` is where `code` starts in the reference, if it stands there as it is."""
    fenced = re.search(r"(?ms)^```[^\n]*\n(.*?)^```", code)
    if fenced and not syntax.parse(code):
        return read(
            fenced[1], near, repository, None if offset is None else offset + fenced.start(1)
        )
    reader = _Reader(code, near, repository, offset)
    if tree := syntax.parse(code):
        reader.visit(tree)
    return reader.sites


class _Reader(ast.NodeVisitor):
    def __init__(self, code: str, near: str, repository: SourceIndex, offset: int | None) -> None:
        self.sites: list[CallSite] = []
        self._lines, self._offset = code.split("\n"), offset
        self._near, self._repository = near, repository
        self._imported: dict[str, str] = {}
        self._star_modules: list[str] = []
        self._assigned: dict[str, ast.expr] = {}

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            top = alias.name.partition(".")[0]
            self._imported[alias.asname or top] = alias.name if alias.asname else top

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        for alias in node.names:
            if alias.name == "*":
                self._star_modules.append(str(node.module))
            self._imported[alias.asname or alias.name] = f"{node.module}.{alias.name}"

    def visit_Assign(self, node: ast.Assign) -> None:
        self.generic_visit(node)
        for target in node.targets:
            names = [target]
            parts = [node.value]
            if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
                names, parts = target.elts, node.value.elts
            for name, part in zip(names, parts, strict=False):
                # `model = model.eval()` still means the model.
                itself = any(
                    syntax.last_name(n) == syntax.last_name(name)
                    for n in ast.walk(part)
                    if isinstance(n, ast.Name)
                )
                if isinstance(name, ast.Name) and not itself:
                    self._assigned[name.id] = self._source(part)

    def visit_Call(self, node: ast.Call) -> None:
        self.generic_visit(node)
        function = next(filter(None, map(self._find, self._names(node.func))), None)
        if function is None:
            return
        definitions = self._repository.definitions(function)
        names = syntax.parameter_names(definitions[-1]) if definitions else []
        names = names[1:] if names[:1] in (["self"], ["cls"]) else names
        signature = definitions[-1].args if definitions else None
        named_only = (
            [p.arg for p in (*signature.kwonlyargs, signature.kwarg) if p] if signature else []
        )
        places = [name for name in names if name not in named_only]
        arguments = [
            self._argument(name, a, None) for name, a in zip(places, node.args, strict=False)
        ]
        # A faulty reference may pass a keyword that no right answer could.
        takes_any = not signature or bool(signature.kwarg)
        keywords = (k for k in node.keywords if takes_any or k.arg in names)
        arguments += [self._argument(k.arg, k.value, k) for k in keywords if k.arg]
        self.sites.append(CallSite(function, arguments, self._span(node)))

    def _find(self, name: str) -> Function | None:
        return self._repository.find_function(name, self._near)

    def _names(self, node: ast.expr, depth: int = 0) -> list[str]:
        """The dotted names that a callee may have. An object stands for its class."""
        if isinstance(node, ast.Attribute):
            owner = self._source(node.value)
            owners = (
                self._classes(owner, depth)
                if isinstance(owner, ast.Call)
                else self._names(owner, depth)
            )
            return [f"{name}.{node.attr}" for name in owners]
        if isinstance(source := self._source(node), ast.Call):
            return [
                f"{c}.{method}"
                for c in self._classes(source, depth)
                for method in ("forward", "__call__")
            ]
        if isinstance(source, ast.Name):
            known = self._imported.get(source.id)
            # A fragment that imports nothing leans on imports that were made elsewhere.
            if not self._imported and (found := self._repository.find_defined(source.id)):
                known = f"{found.file}:{source.id}"
            return [known] if known else [f"{module}.{source.id}" for module in self._star_modules]
        return []

    def _classes(self, call: ast.Call, depth: int) -> list[str]:
        if depth > 8:
            return []
        names = self._names(call.func, depth + 1)
        # A method such as .fit() or .cuda() returns its object.
        return [*names, *(name.rpartition(".")[0] for name in names if name.count(".") > 1)]

    def _source(self, node: ast.expr) -> ast.expr:
        return self._assigned.get(node.id, node) if isinstance(node, ast.Name) else node

    def _argument(self, name: str, node: ast.expr, keyword: ast.keyword | None) -> Argument:
        source = self._source(node)
        whole = self._span(keyword) if keyword else None
        return Argument("parameter", name, self._value(source, 0), self._span(source), whole)

    def _value(self, node: ast.expr, depth: int) -> Any:
        node = self._source(node)
        if depth > 6:
            return _UNKNOWN
        if isinstance(node, ast.List | ast.Tuple):
            return [self._value(item, depth + 1) for item in node.elts]
        if isinstance(node, ast.Dict):
            pairs = zip(node.keys, node.values, strict=True)
            return {
                str(k.value): self._value(v, depth + 1)
                for k, v in pairs
                if isinstance(k, ast.Constant)
            }
        if isinstance(node, ast.Call) and syntax.last_name(node.func) in _ARRAY_MAKERS:
            sizes = [
                self._value(getattr(a, "value", a) if isinstance(a, ast.Starred) else a, depth + 1)
                for a in node.args
            ]
            return {"$shape": sizes[0] if sizes and isinstance(sizes[0], list) else sizes}
        try:
            value = ast.literal_eval(node)
        except (ValueError, TypeError):
            return _UNKNOWN
        return value if isinstance(value, str | int | float | None) else _UNKNOWN

    def _span(self, node: ast.expr | ast.keyword) -> Span | None:
        if self._offset is None or node.end_lineno is None:
            return None

        def place(line: int, column: int) -> int:
            before = sum(len(text) + 1 for text in self._lines[: line - 1])
            return before + len(self._lines[line - 1].encode()[:column].decode())

        start, end = (
            place(node.lineno, node.col_offset),
            place(node.end_lineno, node.end_col_offset or 0),
        )
        return self._offset + start, self._offset + end
