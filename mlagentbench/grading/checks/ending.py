"""Checks how the program ended, or what it was doing at the time limit."""

import posixpath

from mlagentbench.grading.checks.expectation import Expectation, make_check
from mlagentbench.grading.observe.invocations import Invocation
from mlagentbench.records.verdict import Cause, Check, Strength

_BUSY_CPU = 0.05


def check(expectation: Expectation, invocation: Invocation) -> list[Check]:
    def result(observed: str, *, passed: bool) -> list[Check]:
        reason = None if passed else f"{expectation.program} {observed}"
        cause: Cause = (
            "unknown-option"
            if observed.startswith("rejected")
            else ("crashed" if observed.startswith(("ended", "raised", "ran ")) else "unfinished")
        )
        return [make_check("end", expectation.program, "finishes", observed, reason, cause)]

    if invocation.failure:
        return result(invocation.failure, passed=False)
    if not invocation.running:
        return result("finished", passed=True)
    if expectation.block.progress:
        return []
    if expectation.derived and _is_busy(invocation):
        return result("was still at work at the limit", passed=True)
    state = "was not at work" if expectation.derived else "had not finished"
    return result(
        f"{state} at the limit of {invocation.evidence.script.seconds:.0f} s", passed=False
    )


def strength(expectation: Expectation, invocation: Invocation) -> Strength:
    """What a pass would rest on."""
    if invocation.failure or not invocation.running:
        return "completed"
    return "progress" if expectation.block.progress else "busy"


def _is_busy(invocation: Invocation) -> bool:
    """It used a CPU, under a line that the repository came with."""
    evidence = invocation.evidence
    members = {one.number for root in invocation.roots for one in evidence.family(root.number)}
    samples = [sample for sample in evidence.script.samples if sample.process in members]

    def in_original_code(stack: tuple[tuple[str, int, str], ...]) -> bool:
        for file, line, _ in stack:
            path = posixpath.normpath(posixpath.join(invocation.launch.cwd, file))
            if loaded := invocation.our_files.get(path):
                text = b"".join(loaded.source.splitlines()[line - 1 : line]).strip()
                return text in map(bytes.strip, loaded.original.splitlines())
        return False

    working = sum(sample.cpu for sample in samples) >= _BUSY_CPU
    return working and any(in_original_code(stack) for one in samples for stack in one.stacks)
