"""What every kind of check is given, and how it makes its result."""

import posixpath
import re
from dataclasses import dataclass
from typing import Any

from mlagentbench.grading import values
from mlagentbench.grading.observe.events import Event
from mlagentbench.grading.results.named_files import paths_in
from mlagentbench.grading.source.index import Function, SourceIndex
from mlagentbench.records.expect import Block
from mlagentbench.records.task import Task
from mlagentbench.records.verdict import Cause, Check, CheckKind

_CAUSES: dict[CheckKind, Cause] = {
    "entry": "missing-step",
    "option": "wrong-value",
    "call": "missing-step",
    "progress": "unfinished",
    "file": "wrong-output",
    "code": "changed-code",
    "end": "unfinished",
    "input": "wrong-input",
    "extra": "extra-option",
    "output": "wrong-output",
}


@dataclass(frozen=True)
class Expectation:
    """A block of `expect`, with its names resolved in the task's repository."""

    task: Task
    repository: SourceIndex
    block: Block
    """As it was written or derived."""
    entry: str | None
    """From the repository's top."""
    functions: dict[str, Function]
    """By the name that the block gives each. Only these are watched, so only these have events."""
    files: tuple[str, ...]
    """From the sandbox's root."""

    @property
    def calls(self) -> list[tuple[Function, dict[str, Any]]]:
        """Each function that must be called, with the values that it must be given."""
        return [(self.functions[call.function], call.arguments) for call in self.block.calls]

    @property
    def derived(self) -> bool:
        return self.task.expect is None

    @property
    def entry_is_asked_for(self) -> bool:
        """A written check holds an answer to its entry if the request speaks of any program."""
        stem = re.escape(posixpath.splitext(posixpath.basename(self.entry or "-"))[0])
        spoken = re.search(
            rf"(?i)\b({stem}|script|command|cli|program|tool|example|demo)", self.task.instruction
        )
        return not self.derived and bool(spoken or not self.block.calls)

    @property
    def program(self) -> str:
        """What a reason calls the thing that ran."""
        return self.entry or "the program"

    @property
    def entry_alone(self) -> bool:
        """No call vouches for the work, so the entry must run as a program, and be nearly intact."""
        return not (self.block.calls or self.block.progress)

    def matches(self, expected: Any, observed: Any, event: Event) -> bool:
        """By meaning. A path in `observed` starts in the folder of the `event` that reported it."""
        original = self.repository.hasher(self.task.root)
        context = values.PathContext(self.task.folder, event.cwd, event.paths, original)
        return values.matches(expected, observed, context)

    def cause_of_wrong(self, expected: Any) -> Cause:
        """Data is asked for by its path, its file's name or its shape."""
        path = self.task.locate(expected) if isinstance(expected, str) else ""
        if path in self.files:
            return "wrong-output"
        is_file = path.removeprefix(f"{self.task.root}/") in self.repository.sizes or paths_in(
            str(expected)
        ) == [expected]
        return (
            "wrong-input"
            if is_file or re.search("'(shape|basename)':", repr(expected))
            else "wrong-value"
        )


def make_check(
    kind: CheckKind,
    name: str,
    expected: str,
    observed: str,
    reason: str | None,
    cause: Cause | None = None,
) -> Check:
    """It has failed if there is a `reason`."""
    fields = {"kind": kind, "name": name, "expected": expected, "observed": observed}
    cause = None if reason is None else cause or _CAUSES[kind]
    return Check(**fields, passed=reason is None, reason=reason, cause=cause)


def not_made(kind: CheckKind, name: str, expected: str, why: str) -> Check:
    return Check(
        kind=kind, name=name, expected=expected, observed=f"not checked: {why}", passed=None
    )
