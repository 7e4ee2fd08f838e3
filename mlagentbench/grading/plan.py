"""A task's checks, tied to the files and functions of its repository."""

import difflib
import posixpath
import re
from dataclasses import dataclass
from typing import Any, Literal

from mlagentbench.grading.source import syntax
from mlagentbench.grading.source.index import Function, SourceIndex
from mlagentbench.records.errors import InputError, suggestion
from mlagentbench.records.expect import Block, Expect, alternatives
from mlagentbench.records.task import Task


@dataclass(frozen=True)
class WantedCall:
    function: Function
    arguments: dict[str, Any]


@dataclass(frozen=True)
class Goal:
    """A block of `expect`. `entry` starts at the repository's top, and `files` at the sandbox's."""

    entry: str | None
    options: dict[str, Any]
    calls: tuple[WantedCall, ...]
    progress: tuple[Function, int] | None
    files: tuple[str, ...]


@dataclass(frozen=True)
class Plan:
    task: Task
    repository: SourceIndex
    ways: tuple[tuple[Goal, ...], ...]
    """Every goal of one way must be met."""
    source: Literal["written", "derived"]
    unbound: dict[str, str]
    """Keys of `arguments` that the goals don't check, each with the reason."""

    @property
    def goals(self) -> list[Goal]:
        return [goal for way in self.ways for goal in way]


def make_plan(task: Task, repository: SourceIndex, expect: Expect, unbound: dict[str, str]) -> Plan:
    """Raises InputError if `expect` names something that the repository doesn't have."""
    ways = alternatives(expect)
    goals = tuple(tuple(_goal(block, task, repository) for block in way) for way in ways)
    return Plan(task, repository, goals, "written" if task.expect else "derived", unbound)


def find_entry(name: str, task: Task, repository: SourceIndex) -> str | None:
    """An entry's path may start in the task's folder or at the repository's top."""
    paths = (task.locate(name).removeprefix(f"{task.root}/"), posixpath.normpath(name))
    return next((path for path in paths if path in repository.sizes), None)


def _goal(block: Block, task: Task, repository: SourceIndex) -> Goal:
    where = f"task {task.id}: expect"
    entry = block.entry and find_entry(block.entry, task, repository)
    if block.entry and not entry:
        hint = suggestion(block.entry, repository.sizes)
        raise InputError(f"{where}.entry: {task.repo.name} has no file '{block.entry}'. {hint}")

    def resolve(name: str, field: str) -> Function:
        for near in (task.path, posixpath.dirname(entry or "") or "."):
            if function := repository.find_function(name, near):
                return function
        raise InputError(
            f"{where}.{field}: {task.repo.name} defines no Python function '{name}'. "
            + _function_hint(name, repository)
        )

    calls = tuple(WantedCall(resolve(c.function, "calls"), c.arguments) for c in block.calls)
    for call in calls:
        _check_parameters(call, repository, where)
    files = tuple(map(task.locate, block.files))
    if dangerous := [file for file in files if f"{task.script_path}/".startswith(f"{file}/")]:
        raise InputError(f"{where}.files: {dangerous[0]} holds run.sh, and outputs are removed")
    progress = None
    if block.progress:
        progress = resolve(block.progress.function, "progress"), block.progress.times
    return Goal(entry, block.options, calls, progress, files)


def _function_hint(name: str, repository: SourceIndex) -> str:
    known = repository.defined_names.union(repository.packages)
    for part in re.findall(r"\w+", name):
        for near in () if part in known else difflib.get_close_matches(part, known, 1, 0.75):
            if repository.find_function(mended := re.sub(rf"\b{part}\b", near, name), "."):
                return f"Did you mean '{mended}'?"
    return "Write package.module.Class.method, or path/file.py:Class.method."


def _check_parameters(call: WantedCall, repository: SourceIndex, where: str) -> None:
    definitions = repository.definitions(call.function)
    if not definitions or any(node.args.kwarg for node in definitions):
        return
    known = {name for node in definitions for name in syntax.parameter_names(node)}
    known |= {node.args.vararg.arg for node in definitions if node.args.vararg}
    for name in call.arguments.keys() - known:
        problem = f"{call.function.name} has no parameter '{name}'. {suggestion(name, known)}"
        raise InputError(f"{where}.calls: {problem}")
