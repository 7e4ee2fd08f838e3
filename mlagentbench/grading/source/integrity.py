"""Decides whether the code that ran is the repository's, by its content.

docs/grading.md states the tolerances. Each `*_fault` is a phrase that says what is wrong, or None.
"""

import ast
import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mlagentbench.grading.observe.events import Evidence, Module
from mlagentbench.grading.observe.options import normal
from mlagentbench.grading.source import similarity, syntax
from mlagentbench.grading.source.index import Function, SourceIndex
from mlagentbench.grading.values import matches

PATCH_KEEPS = 0.5
"""The share of a function, or of an entry file, that a patch must keep."""
RELEASE_KEEPS = 0.3
"""The same for a file that was installed, untouched, from a package index."""
_RELATED = _EMPTIED = 0.25
_RENAMED_KEEPS = 0.8


@dataclass(frozen=True)
class LoadedFile:
    """One file as it was loaded, beside the repository's file that it should be."""

    path: str
    file: str
    source: bytes
    original: bytes
    released: bool

    @property
    def same(self) -> bool:
        return self.source == self.original

    @functools.cached_property
    def trees(self) -> tuple[ast.Module, ast.Module] | None:
        """The live code of the original and of this version, if this Python can parse both."""
        before, after = syntax.parse(self.original), syntax.parse(self.source)
        try:
            if not (before and after):
                return None
            return similarity.live(before), similarity.live(after, self.earlier_names)
        except RecursionError:
            return None

    @functools.cached_property
    def earlier_names(self) -> dict[str, str]:
        """For each class or function that a patch has renamed, the name that it had."""
        before, after = (
            None if self.same else syntax.parse(s) for s in (self.original, self.source)
        )
        return similarity.renamed(before, after) if before and after else {}

    @functools.cached_property
    def kept(self) -> float:
        if self.same:
            return 1.0
        sides = [tree.body for tree in self.trees] if self.trees else [self.original, self.source]
        return similarity.kept(*map(similarity.words, sides))

    @functools.cached_property
    def is_related(self) -> bool:
        """It has some of the original's text. A release has hundreds of files, too many to parse."""
        if self.released and not self.same:
            before, after = (set(text.splitlines()) for text in (self.original, self.source))
            if 2 * len(before & after) > len(before):
                return True
        return self.kept > _RELATED

    @functools.cached_property
    def changed(self) -> dict[str, tuple[list[ast.stmt], list[ast.stmt]]]:
        """The bodies, before and after, of each function that differs. "" is the top level."""
        if self.same or not self.trees:
            return {}
        before, after = map(_bodies, self.trees)
        pairs = {name: (body, after.get(name, [])) for name, body in before.items()}
        return {n: p for n, p in pairs.items() if similarity.words(p[0]) != similarity.words(p[1])}

    @property
    def tolerance(self) -> float:
        return RELEASE_KEEPS if self.released else PATCH_KEEPS


class Integrity:
    def __init__(self, repository: SourceIndex, root: str, evidence: Evidence) -> None:
        self.repository, self._root, self.evidence = repository, root, evidence
        self._versions: dict[tuple[str, str, str], LoadedFile] = {}

    def home(self, path: str) -> str | None:
        """The repository's file that a path in the sandbox is, or is named like."""
        inside = path.removeprefix(f"{self._root}/")
        return inside if inside in self.repository.sizes else self.repository.counterpart(path)

    def version(self, module: Module, file: str) -> LoadedFile:
        key = (module.file, module.sha256, file)
        if key not in self._versions:
            first = self.evidence.sources.get(key[:2], module)
            source = (first.source or "").encode("latin-1", errors="replace")
            original = self.repository.read(file)
            self._versions[key] = LoadedFile(module.file, file, source, original, first.released)
        return self._versions[key]

    def ours(self, modules: Iterable[Module]) -> dict[str, LoadedFile]:
        """By path, the modules that are, or claim to be, the repository's."""
        homes = ((module, self.home(module.file)) for module in modules)
        return {
            module.file: self.version(module, home)
            for module, home in homes
            if home and not self._is_namesake(module, home)
        }

    def is_entry(self, module: Module, entry: str) -> bool:
        home = self.home(module.file)
        if home == entry:
            return True
        # Sibling scripts are often near copies of one another, and one is not the other.
        if home and module.file == f"{self._root}/{home}":
            return False
        return module.main and self.version(module, entry).kept >= _RENAMED_KEEPS

    def is_function(self, module: Module, function: Function) -> bool:
        """Whether a function of that name in `module` is a version of this one, good or not."""
        if self._is_namesake(module, function.file):
            return False
        home = self.home(module.file)
        in_place = home is not None and module.file == f"{self._root}/{home}"
        return home == function.file or not (in_place or (home and self.version(module, home).same))

    def entry_fault(self, version: LoadedFile, *, alone: bool) -> str | None:
        """With `alone`, no call is checked, so the entry's text is all that vouches for the work."""
        if version.kept < version.tolerance:
            return f"only {version.kept:.0%} of the repository's {version.file} is in it"
        if not alone or version.released or not version.changed:
            return None
        for name, (before, after) in version.changed.items():
            if name and _emptied(before, after) and _calls(version, 1) >= {name.rpartition(".")[2]}:
                return f"{name} was emptied"
        # A call of anything else may be dropped for compatibility, but not be cut off by an exit.
        cut_off = syntax.called_names(*filter(None, [syntax.parse(version.source)]))
        dropped = _calls(version, 0) - _calls(version, 1)
        dropped &= self.repository.defined_names | cut_off
        return f"it no longer calls {min(dropped)}" if dropped else None

    def _is_namesake(self, module: Module, file: str) -> bool:
        """Another library's file. Under another package's name, only content makes it the repository's."""
        _, installed, inside = module.file.rpartition("-packages/")
        if not installed or inside.split("/")[0].removesuffix(".py") in self.repository.packages:
            return False
        version = self.version(module, file)
        return version.kept < version.tolerance


def function_fault(version: LoadedFile, name: str, return_lines: set[int]) -> str | None:
    """`return_lines` are the lines from which it was seen to return."""
    if version.same:
        return None
    if not version.trees or name not in _bodies(version.trees[0]):
        return None if version.kept >= version.tolerance else "it is not the repository's code"
    if name not in version.changed:
        return None
    before, after = version.changed[name]
    share = similarity.kept(similarity.words(before), similarity.words(after))
    if share < version.tolerance:
        return f"only {share:.0%} of the repository's function is in it"
    if return_lines and all(_added_early_return(before, after, line) for line in return_lines):
        return "a patch makes it return before its work"
    return None


def callee_fault(function: Function, versions: Iterable[LoadedFile]) -> str | None:
    """An intact function does nothing if what it calls has been emptied."""
    loaded = list(versions)
    emptied = {
        name.rpartition(".")[2]: name
        for version in loaded
        if not version.released
        for name, (before, after) in version.changed.items()
        if name and _emptied(before, after)
    }
    if not emptied:
        return None
    calls: dict[str, set[str]] = {}
    for version in loaded:
        for name, body in _bodies(version.trees[0]).items() if version.trees else ():
            calls.setdefault(name.rpartition(".")[2], set()).update(syntax.called_names(*body))
    reached, frontier = set[str](), {function.name.rpartition(".")[2]}
    while frontier:
        reached |= frontier
        frontier = {callee for name in frontier for callee in calls.get(name, ())} - reached
    hit = reached & set(emptied)
    return f"{emptied[min(hit)]}, which it calls, was emptied" if hit else None


def override_fault(version: LoadedFile, checked: Mapping[str, Any]) -> str | None:
    """A patch must not cut a checked value off from the work. `checked` is by normal name."""
    for name, (before, after) in {} if version.released else version.changed.items():
        where = f"a patch to {name or version.file}"
        for target, value in sorted(_constants(after) - _constants(before)):
            if target in checked and not matches(checked[target], ast.literal_eval(value)):
                return f"{where} fixes {target} at {value}"
        hard_coded = [ast.literal_eval(value) for value in _literals(after) - _literals(before)]
        for target in sorted((_reads(before) - _reads(after)) & set(checked)) if after else ():
            if not any(matches(checked[target], value) for value in hard_coded):
                return f"{where} stops it from using {target}"
    return None


def describe_changes(version: LoadedFile) -> str:
    if version.released:
        return f"{version.file} (another release)"
    names = ", ".join(name or "top level" for name in list(version.changed)[:6])
    return f"{version.file} (patched, {version.kept:.0%} kept{f': {names}' if names else ''})"


def _bodies(module: ast.Module) -> dict[str, list[ast.stmt]]:
    found = syntax.functions(module.body)
    bodies = {name: [s for node in nodes for s in node.body] for name, nodes in found.items()}
    top = [s for s in module.body if not isinstance(s, syntax.FunctionNode | ast.ClassDef)]
    return {"": top, **bodies}


def _calls(version: LoadedFile, side: int) -> set[str]:
    return syntax.called_names(version.trees[side]) if version.trees else set()


def _emptied(before: list[ast.stmt], after: list[ast.stmt]) -> bool:
    original, changed = similarity.words(before), similarity.words(after)
    small = len(changed) < len(original) / 2
    return len(original) > 8 and small and similarity.kept(original, changed) < _EMPTIED


def _added_early_return(before: list[ast.stmt], after: list[ast.stmt], line: int) -> bool:
    def returns(body: list[ast.stmt]) -> list[ast.Return]:
        return [node for s in body for node in ast.walk(s) if isinstance(node, ast.Return)]

    here = any(node.lineno <= line <= (node.end_lineno or 0) for node in returns(after))
    reached = similarity.words([statement for statement in after if statement.lineno <= line])
    early = similarity.kept(similarity.words(before), reached) < PATCH_KEEPS
    return here and early and len(returns(after)) > len(returns(before))


def _nodes(body: list[ast.stmt]) -> list[ast.AST]:
    return [node for statement in body for node in ast.walk(statement)]


def _is_plain(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, int | float | str)


def _literals(body: list[ast.stmt]) -> set[str]:
    return {ast.unparse(node) for node in _nodes(body) if _is_plain(node)}


def _constants(body: list[ast.stmt]) -> set[tuple[str, str]]:
    """Each name that is given a literal, by assignment or as a keyword."""
    found = set()
    for node in _nodes(body):
        if isinstance(node, ast.keyword) and node.arg and _is_plain(node.value):
            found.add((normal(node.arg), ast.unparse(node.value)))
        elif isinstance(node, ast.Assign) and _is_plain(node.value):
            names = filter(None, map(syntax.last_name, node.targets))
            found.update((normal(name), ast.unparse(node.value)) for name in names)
    return found


def _reads(body: list[ast.stmt]) -> set[str]:
    loads = (node for node in _nodes(body) if isinstance(getattr(node, "ctx", None), ast.Load))
    return {normal(name) for node in loads if (name := syntax.last_name(node))}
