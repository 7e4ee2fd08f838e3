"""The strict protocol: did the repository's own code run, with the values asked for, and finish?

Each kind of check is a file with `check(expectation, invocation) -> list[Check]`, listed in CHECKS.
Only `guessing` is apart, since it needs all of the invocations at once.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from mlagentbench.grading.checks import calls, ending, entry, files, guessing, options, progress
from mlagentbench.grading.checks.expectation import Expectation, make_check
from mlagentbench.grading.observe.events import Evidence
from mlagentbench.grading.observe.invocations import Invocation
from mlagentbench.grading.observe.splitting import find_invocations
from mlagentbench.grading.source.integrity import Integrity
from mlagentbench.records.verdict import Check, Strength

CHECKS: tuple[Callable[[Expectation, Invocation], list[Check]], ...] = (
    entry.check,
    options.check,
    calls.check,
    ending.check,
    progress.check,
    files.check,
)
"""The first failure becomes the verdict's reason, so causes come before their effects."""

_WEAKEST_FIRST: tuple[Strength, ...] = ("busy", "progress", "completed")


@dataclass(frozen=True)
class CheckResults:
    checks: Sequence[Check] = ()
    strength: Strength = "completed"
    invocations: Sequence[Invocation] = ()
    """Those that the checks were made on."""

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if not check.passed]


def run_checks(alternatives: Sequence[Sequence[Expectation]], evidence: Evidence) -> CheckResults:
    """Every expectation of one alternative must be met."""
    if evidence.script.flooded:
        reason = "run.sh started more processes and made more calls than can be recorded"
        return CheckResults([make_check("end", "run.sh", "observable", "too much", reason)])
    if not (every := [one for alternative in alternatives for one in alternative]):
        reason = "the task's reference uses none of the repository's code, so nothing can pass"
        return CheckResults([make_check("entry", "the reference", "runs", "nothing", reason)])
    integrity = Integrity(every[0].repository, every[0].task.root, evidence)
    return any_of(
        all_of([_check_expectation(one, every, integrity) for one in alternative])
        for alternative in alternatives
    )


def all_of(parts: Sequence[CheckResults]) -> CheckResults:
    return CheckResults(
        [check for part in parts for check in part.checks],
        min((part.strength for part in parts), key=_WEAKEST_FIRST.index),
        [invocation for part in parts for invocation in part.invocations],
    )


def any_of(parts: Iterable[CheckResults]) -> CheckResults:
    """The one with the fewest failures, and then by preference one whose work finished."""
    return min(parts, key=lambda part: (len(part.failures), part.strength != "completed"))


def _check_expectation(
    expectation: Expectation, every: list[Expectation], integrity: Integrity
) -> CheckResults:
    """One invocation must meet it whole. Of two that come as near, the later one counts."""
    invocations = find_invocations(integrity, expectation.entry, as_main=expectation.entry_alone)
    if not invocations:
        return CheckResults([entry.never_ran(expectation, integrity.evidence)])
    best = any_of(_check_invocation(expectation, one) for one in reversed(invocations))
    return all_of([best, CheckResults(guessing.check(expectation, invocations, every))])


def _check_invocation(expectation: Expectation, invocation: Invocation) -> CheckResults:
    kinds = list(CHECKS)
    # A bad ending is why calls are missing, and a parser's refusal is why options are.
    if invocation.fault:
        kinds.remove(ending.check)
        kinds.insert(0 if invocation.refusal else kinds.index(calls.check), ending.check)
    checks = [check for kind in kinds for check in kind(expectation, invocation)]
    return CheckResults(checks, ending.strength(expectation, invocation), [invocation])
