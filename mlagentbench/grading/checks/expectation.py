"""What every kind of check is given, and how it makes its result."""

from dataclasses import dataclass
from typing import Any

from mlagentbench.grading import values
from mlagentbench.grading.observe.events import Event
from mlagentbench.grading.source.index import Function, SourceIndex
from mlagentbench.records.expect import Block
from mlagentbench.records.task import Task
from mlagentbench.records.verdict import Check, CheckKind


@dataclass(frozen=True)
class Expectation:
    """A block of `expect`, with its names resolved in the task's repository."""

    task: Task
    repository: SourceIndex
    block: Block
    """As it was written or derived. A key that needs no resolving is read from here."""
    entry: str | None
    """From the repository's top."""
    calls: tuple[tuple[Function, dict[str, Any]], ...]
    """Each function, with the values that it must be given."""
    progress: tuple[Function, int] | None
    files: tuple[str, ...]
    """From the sandbox's root."""

    @property
    def derived(self) -> bool:
        return self.task.expect is None

    @property
    def program(self) -> str:
        """What a reason calls the thing that ran."""
        return self.entry or "the program"

    @property
    def functions(self) -> list[Function]:
        """Those whose calls are checked or counted."""
        return [function for function, _ in filter(None, (*self.calls, self.progress))]

    def matches(self, expected: Any, observed: Any, event: Event) -> bool:
        """By meaning. A path in `observed` starts in the folder of the `event` that reported it."""
        original = self.repository.hasher(self.task.root)
        context = values.PathContext(self.task.folder, event.cwd, event.paths, original)
        return values.matches(expected, observed, context)


def make_check(
    kind: CheckKind, name: str, expected: str, observed: str, reason: str | None
) -> Check:
    """It has failed if there is a `reason`."""
    fields = {"kind": kind, "name": name, "expected": expected, "observed": observed}
    return Check(**fields, passed=reason is None, reason=reason)
