"""Measures how much of a piece of code survives in another version of it."""

import ast
import difflib
import re
from collections.abc import Mapping, Sequence
from typing import TypeVar

from mlagentbench.grading.source import syntax

_WORD = re.compile(r"\w+|[-+*/%@<>=!&|^]+")
_EXITS = ("exit", "quit", "sys.exit", "os._exit")
_MAX_EXACT = 3000
_RENAMED_KEEPS = 0.6

N = TypeVar("N", bound=ast.AST)


class _Live(ast.NodeTransformer):
    """Leaves out docstrings, annotations and code that can never run."""

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        for name in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(node, name, None), list):
                setattr(node, name, _reachable(block))
        return node

    def visit_arg(self, node: ast.arg) -> ast.arg:
        node.annotation = None
        return node


def live(node: N, names: Mapping[str, str] | None = None) -> N:
    """Prunes `node` in place, and replaces each of `names`."""
    pruned: N = _Live().visit(node)
    for inner in ast.walk(pruned) if names else ():
        for field in ("name", "id"):
            if names and (name := getattr(inner, field, None)) in names:
                setattr(inner, field, names[str(name)])
    return pruned


def renamed(before: ast.Module, after: ast.Module) -> dict[str, str]:
    """Each new top-level name whose body is that of one that has gone."""
    kinds = (ast.ClassDef, ast.FunctionDef)
    old, new = (
        {n.name: words(n.body) for n in tree.body if isinstance(n, kinds)}
        for tree in (before, after)
    )
    found = {}
    for name in old.keys() - new.keys():
        shares = [(kept(old[name], new[other]), other) for other in new.keys() - old.keys()]
        if shares and max(shares)[0] >= _RENAMED_KEEPS:
            found[max(shares)[1]] = name
    return found


def words(code: Sequence[ast.AST] | bytes) -> list[str]:
    """Names, literals and operators. Punctuation is left out, since any two functions share it."""
    if isinstance(code, bytes):
        return _WORD.findall(re.sub(r"#.*", "", code.decode(errors="replace")))
    return _WORD.findall("\n".join(map(ast.unparse, code)))


def kept(original: list[str], changed: list[str]) -> float:
    """The share of the original's words that are still there, in order."""
    if original == changed or not original:
        return 1.0
    # The exact comparison is quadratic in repeated words.
    inexact = max(len(original), len(changed)) > _MAX_EXACT
    matcher = difflib.SequenceMatcher(None, original, changed, autojunk=inexact)
    return sum(block.size for block in matcher.get_matching_blocks()) / len(original)


def _reachable(block: list[ast.stmt]) -> list[ast.stmt]:
    result: list[ast.stmt] = []
    for statement in block:
        taken = [statement]
        if isinstance(statement, ast.If) and (truth := _constant(statement.test)) is not None:
            taken = statement.body if truth else statement.orelse
        elif _does_nothing(statement):
            taken = []
        for step in taken:
            result.append(step)
            if _leaves(step):
                return result
    return result


def _does_nothing(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.While | ast.For):
        over = statement.test if isinstance(statement, ast.While) else statement.iter
        return _constant(over) is False or ast.unparse(over) == "range(0)"
    constant = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return constant or isinstance(statement, ast.Pass)


def _leaves(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        return syntax.dotted(statement.value.func) in _EXITS
    return isinstance(statement, ast.Return | ast.Raise | ast.Break | ast.Continue)


def _constant(test: ast.expr) -> bool | None:
    """The truth of a condition that can't vary."""
    if isinstance(test, ast.BoolOp):
        decisive = isinstance(test.op, ast.Or)
        return decisive if decisive in map(_constant, test.values) else None
    try:
        return bool(ast.literal_eval(test))
    except (ValueError, TypeError):
        return None
