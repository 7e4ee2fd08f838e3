"""Checks that the program wrote each expected file, and that its work is still there."""

import posixpath

from mlagentbench.grading.checks.expectation import Expectation, make_check
from mlagentbench.grading.observe.invocations import Invocation
from mlagentbench.records.verdict import Check


def check(expectation: Expectation, invocation: Invocation) -> list[Check]:
    checks = []
    for path in () if invocation.running else expectation.files:
        name = posixpath.relpath(path, expectation.task.folder)
        problem = _problem(expectation, invocation, path)
        reason = problem and f"{name} {problem}"
        checks.append(make_check("file", name, "written", problem or "written", reason))
    return checks


def _problem(expectation: Expectation, invocation: Invocation, path: str) -> str | None:
    if (output := invocation.evidence.script.outputs.get(path)) is None:
        return "was not written"
    fates = {output.fates.get(root.number, "later") for root in invocation.roots}
    # Within one process, the sign is a later invocation that names the file by the same option.
    named = _options_naming(expectation, invocation, path)
    again = (other for other in invocation.later if other.options_are_new)
    if "overwritten" in fates or any(named & _options_naming(expectation, o, path) for o in again):
        return f"was overwritten after {expectation.program} wrote it"
    if not output.size and "written" not in fates:
        return "is empty"
    if fates == {"earlier"}:
        return f"was there before {expectation.program} ran, and it didn't write it"
    return None


def _options_naming(expectation: Expectation, invocation: Invocation, path: str) -> set[str]:
    """The options, in an invocation's last parse, whose value is this file."""
    return {
        name
        for event, listed in invocation.reports[-1:]
        for name, value, _ in listed
        if not name.isdigit() and expectation.matches(path, value, event)
    }
