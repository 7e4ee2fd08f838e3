"""A task's checks, tied to the files and functions of its repository."""

import difflib
import posixpath
import re
from dataclasses import dataclass
from typing import Any

from mlagentbench.grading.checks.expectation import Expectation
from mlagentbench.grading.derive.derive import DerivedChecks, derive_from_text, functions_called
from mlagentbench.grading.observe.observer import Watchlist
from mlagentbench.grading.results.named_files import named_inputs
from mlagentbench.grading.source import syntax
from mlagentbench.grading.source.index import Function, SourceIndex
from mlagentbench.records.errors import InputError, suggestion
from mlagentbench.records.expect import STDOUT, Block, alternatives
from mlagentbench.records.task import Task


@dataclass(frozen=True)
class GradingPlan:
    task: Task
    repository: SourceIndex
    alternatives: list[list[Expectation]]
    """Every expectation of one alternative must be met."""
    unbound: dict[str, str]
    """Keys of `arguments` that are not checked, each with the reason."""

    @property
    def expectations(self) -> list[Expectation]:
        return [one for alternative in self.alternatives for one in alternative]

    @property
    def entries(self) -> list[str]:
        return sorted({one.entry for one in self.expectations if one.entry})

    @property
    def outputs(self) -> list[str]:
        return list(dict.fromkeys(file for one in self.expectations for file in one.files))

    @property
    def checkers(self) -> dict[str, str]:
        """By output, the script that judges it."""
        stated = (item for one in self.expectations for item in one.block.results.items())
        return {name: properties.checker for name, properties in stated if properties.checker}

    def watchlist(self, *, reference: bool = False, profile: bool = False) -> Watchlist:
        """The functions that the reference calls are watched too, for their data and settings."""
        every, task = self.expectations, self.task
        named = [function for one in every for function in one.functions.values()]
        named += functions_called(task, self.repository)
        functions = {function.name: dict[str, Any](names=[], times=0) for function in named}
        classes: dict[str, list[str]] = {}
        for function in named:
            known = classes.setdefault(posixpath.basename(function.file), [])
            known += set(self.repository.classes(function.file)) - set(known)
            known.sort()
        for one in every:
            for call in one.block.calls:
                watched = functions[one.functions[call.function].name]
                watched["names"] = sorted({*watched["names"], *call.arguments})
                if call.times:
                    watched.update(times=max(watched["times"], call.times + 1), exact=True)
            if counted := one.block.progress:
                watched = functions[one.functions[counted.function].name]
                watched["times"] = max(watched["times"], counted.times)
        entries = set(map(posixpath.basename, self.entries))
        sourced = [f"{task.root}/{entry}" for entry in self.entries if entry.endswith(".sh")]
        return Watchlist(
            entries=sorted(entries),
            functions=functions,
            files=sorted(classes.keys() | entries),
            packages=frozenset(self.repository.packages),
            classes=classes,
            inputs=sourced + named_inputs(task, self.repository),
            opening=reference or bool(sourced) or task.expect is None,
            outputs=self.outputs,
            copied=[task.locate(name) for name in self.checkers if name != STDOUT],
            texts=[text for one in every if (p := one.block.progress) for text in p.prints],
            stacks=task.expect is None,
            profile=profile,
        )


def make_plan(
    task: Task, repository: SourceIndex, derived: DerivedChecks | None = None
) -> GradingPlan:
    """From `expect`, or else `derived`, or else what the reference's text shows.

    Raises InputError if the checks name something that the repository doesn't have.
    """
    expect, unbound = task.expect, dict[str, str]()
    if expect is None:
        derived = derived or derive_from_text(task, repository)
        expect, unbound = derived.blocks, derived.unbound
    resolved = [
        [_resolve(block, task, repository) for block in all_of] for all_of in alternatives(expect)
    ]
    return GradingPlan(task, repository, resolved, unbound)


def _resolve(block: Block, task: Task, repository: SourceIndex) -> Expectation:
    where, entry = f"task {task.id}: expect", None
    if block.entry:
        # Its path may start in the task's folder or at the repository's top.
        paths = (
            task.locate(block.entry).removeprefix(f"{task.root}/"),
            posixpath.normpath(block.entry),
        )
        if not (entry := next((path for path in paths if path in repository.sizes), None)):
            hint = suggestion(block.entry, repository.sizes)
            raise InputError(f"{where}.entry: {task.repo.name} has no file '{block.entry}'. {hint}")

    def find(name: str, field: str) -> Function:
        for near in (task.path, posixpath.dirname(entry or "") or "."):
            if function := repository.find_function(name, near):
                return function
        raise InputError(
            f"{where}.{field}: {task.repo.name} defines no Python function '{name}'. "
            + _function_hint(name, repository)
        )

    functions = {
        name: find(name, key) for key, names in block.function_names.items() for name in names
    }
    for call in block.calls:
        _check_parameters(functions[call.function], call.arguments, repository, where)
    files = tuple(map(task.locate, block.files))
    if dangerous := [file for file in files if f"{task.script_path}/".startswith(f"{file}/")]:
        raise InputError(f"{where}.files: {dangerous[0]} holds run.sh, and outputs are removed")
    return Expectation(task, repository, block, entry, functions, files)


def _function_hint(name: str, repository: SourceIndex) -> str:
    known = repository.defined_names.union(repository.packages)
    for part in re.findall(r"\w+", name):
        for near in () if part in known else difflib.get_close_matches(part, known, 1, 0.75):
            if repository.find_function(fixed := re.sub(rf"\b{part}\b", near, name), "."):
                return f"Did you mean '{fixed}'?"
    return "Write package.module.Class.method, or path/file.py:Class.method."


def _check_parameters(
    function: Function, arguments: dict[str, Any], repository: SourceIndex, where: str
) -> None:
    definitions = repository.definitions(function)
    if not definitions or any(node.args.kwarg for node in definitions):
        return
    known = {name for node in definitions for name in syntax.parameter_names(node)}
    known |= {node.args.vararg.arg for node in definitions if node.args.vararg}
    for name in arguments.keys() - known:
        problem = f"{function.name} has no parameter '{name}'. {suggestion(name, known)}"
        raise InputError(f"{where}.calls: {problem}")
