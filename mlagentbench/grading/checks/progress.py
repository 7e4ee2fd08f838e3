"""Checks that the function which the work repeats returned often enough, and what it logged."""

from mlagentbench.grading.checks.expectation import Expectation, make_check
from mlagentbench.grading.observe.events import Counted
from mlagentbench.grading.observe.invocations import Invocation
from mlagentbench.records.verdict import Check


def check(expectation: Expectation, invocation: Invocation) -> list[Check]:
    # Derived progress comes from one run of the reference, which may do more than was asked.
    finished_derived = expectation.derived and not invocation.running
    if not (asked := expectation.block.progress) or invocation.failure or finished_derived:
        return []
    function, times = expectation.functions[asked.function], asked.times
    counts, fault = invocation.genuine_events(function, Counted)
    count, name = sum(event.count for event in counts), function.name
    reason = f"{name} returned {count} times, and {times} would show progress"
    if fault and not counts:
        reason = f"{name} is not the repository's: {fault}"
    expected, observed = f"{times} returns", f"{count} returns"
    checks = [make_check("progress", name, expected, observed, reason if count < times else None)]
    for text in asked.prints:
        seen = text in invocation.evidence.printed
        lack = None if seen else f"{expectation.program} never printed '{text}', which shows a step"
        checks.append(
            make_check("progress", text, "printed", "not " * (not seen) + "printed", lack)
        )
    return checks
