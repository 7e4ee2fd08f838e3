"""Reads Python source without running it."""

import ast
import threading
import warnings
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef

_parsing = threading.Lock()
"""On Python 3.11, a parse raises SystemError if another thread's, even a library's, comes in its midst."""


def parse(source: bytes | str) -> ast.Module | None:
    try:
        with _parsing, warnings.catch_warnings(action="ignore"):
            try:
                return ast.parse(source)
            except SystemError:
                return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements of one scope, those under `if`, `try` and `with` included."""
    for node in body:
        yield node
        if isinstance(node, ast.If | ast.Try | ast.With):
            blocks = [node.body, getattr(node, "orelse", []), getattr(node, "finalbody", [])]
            for block in (*blocks, *(handler.body for handler in getattr(node, "handlers", []))):
                yield from statements(block)


def functions(body: list[ast.stmt], prefix: str = "") -> dict[str, list[FunctionNode]]:
    """Functions and methods by qualified name. A name can be defined more than once."""
    found: dict[str, list[FunctionNode]] = {}
    for node in statements(body):
        if isinstance(node, FunctionNode):
            found.setdefault(prefix + node.name, []).append(node)
        elif isinstance(node, ast.ClassDef):
            found |= functions(node.body, f"{prefix}{node.name}.")
    return found


def callables(module: ast.Module) -> dict[str, list[FunctionNode]]:
    """The functions, and the __init__ that a decorator writes for each dataclass."""
    found: dict[str, list[FunctionNode]] = {}
    for node in statements(module.body):
        decorators = {last_name(getattr(d, "func", d)) for d in getattr(node, "decorator_list", ())}
        if isinstance(node, ast.ClassDef) and decorators & {"dataclass", "define", "frozen"}:
            fields = [ast.unparse(s.target) for s in node.body if isinstance(s, ast.AnnAssign)]
            # Inherited fields come first, and aren't known here.
            parameters = ["**inherited"] if node.bases else dict.fromkeys(fields)
            if stub := parse(f"def __init__(self, {', '.join(parameters)}): ..."):
                found[f"{node.name}.__init__"] = functions(stub.body)["__init__"]
    return found | functions(module.body)


class Constant(NamedTuple):
    value: object
    reassigned: bool


def constants(module: ast.Module) -> dict[str, Constant]:
    """A script's settings: the names that it first gives a plain value, at its top level."""
    nodes = (node for node in ast.walk(module) if isinstance(node, ast.Name))
    stores = Counter(node.id for node in nodes if isinstance(node.ctx, ast.Store))
    found: dict[str, Constant | None] = {}
    for node in module.body:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            choices = (
                [node.value.body, node.value.orelse]
                if isinstance(node.value, ast.IfExp)
                else [node.value]
            )
            plain = not any(isinstance(n, ast.Name) for choice in choices for n in ast.walk(choice))
            for target in getattr(node, "targets", None) or [node.target]:  # type: ignore[union-attr]
                if isinstance(target, ast.Name):
                    constant = Constant(getattr(node.value, "value", ...), stores[target.id] > 1)
                    found.setdefault(target.id, constant if plain else None)
    return {name: constant for name, constant in found.items() if constant}


def dotted(node: ast.expr) -> str | None:
    """The text of `a.b.c`, or None for any other expression."""
    if isinstance(node, ast.Attribute) and (owner := dotted(node.value)):
        return f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else None


def last_name(node: ast.AST) -> str | None:
    """The `c` of `a.b.c`."""
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", None)


def called_names(*nodes: ast.AST) -> set[str]:
    calls = (inner for node in nodes for inner in ast.walk(node) if isinstance(inner, ast.Call))
    return {name for call in calls if (name := last_name(call.func))}


def parameter_names(function: FunctionNode) -> list[str]:
    arguments = function.args
    return [a.arg for a in (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs)]
