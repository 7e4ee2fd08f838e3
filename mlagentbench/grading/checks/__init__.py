"""The strict protocol: did the repository's own code run, with the values asked for, and finish?

Each kind of check is a file with `check(expectation, invocation) -> list[Check]`, listed in CHECKS.
`guessing` is apart, since it needs all of the invocations at once, and so is `results`, which needs
the reference's runs.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from mlagentbench.grading.checks import calls, ending, entry, files, guessing, options, progress
from mlagentbench.grading.checks.expectation import Expectation, make_check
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
    expectations: Sequence[Expectation] = ()
    """What each of them was held to."""
    doubtful: Sequence[Check] = ()
    """Failures that a right result overturns."""

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if check.passed is False]

    @property
    def has_result(self) -> bool:
        """The repository's own code did some work, so there is an input and an output to judge."""
        firm = (check for check in self.failures if check not in self.doubtful)
        broken = any(check.kind in ("entry", "end", "code") for check in firm)
        return any(invocation.our_files for invocation in self.invocations) and not broken


def run_checks(alternatives: Sequence[Sequence[Expectation]], integrity: Integrity) -> CheckResults:
    """Every expectation of one alternative must be met."""
    if integrity.evidence.script.flooded:
        reason = "run.sh started more processes and made more calls than can be recorded"
        return CheckResults([make_check("end", "run.sh", "observable", "too much", reason)])
    if not (every := [one for alternative in alternatives for one in alternative]):
        reason = "the task's reference uses none of the repository's code, so nothing can pass"
        return CheckResults([make_check("entry", "the reference", "runs", "nothing", reason)])
    return any_of(
        all_of([_check_expectation(one, every, integrity) for one in alternative])
        for alternative in alternatives
    )


def all_of(parts: Sequence[CheckResults]) -> CheckResults:
    return CheckResults(
        [check for part in parts for check in part.checks],
        min((part.strength for part in parts), key=_WEAKEST_FIRST.index),
        [invocation for part in parts for invocation in part.invocations],
        [expectation for part in parts for expectation in part.expectations],
        [check for part in parts for check in part.doubtful],
    )


def any_of(parts: Iterable[CheckResults]) -> CheckResults:
    """The one with the fewest failures, and then by preference one whose work finished."""

    def distance(part: CheckResults) -> tuple[int, int, bool]:
        kinds = [check.kind for check in part.failures]
        return len(kinds) - kinds.count("file"), len(kinds), part.strength != "completed"

    return min(parts, key=distance)


def _check_expectation(
    expectation: Expectation, every: list[Expectation], integrity: Integrity
) -> CheckResults:
    """One invocation must meet it whole. Of two that come as near, the later one counts."""
    invocations = find_invocations(integrity, expectation.entry, as_main=expectation.entry_alone)
    if not invocations:
        return _check_without_entry(expectation, every, integrity)
    best = any_of(_check_invocation(expectation, one) for one in reversed(invocations))
    return all_of([best, CheckResults(guessing.check(expectation, invocations, every))])


def _check_without_entry(
    expectation: Expectation, every: list[Expectation], integrity: Integrity
) -> CheckResults:
    """The entry may have been sourced. One that nobody asked for is only the reference's way."""
    missing = entry.never_ran(expectation, integrity.evidence)
    optional = missing.observed == entry.SOURCED or not expectation.entry_is_asked_for
    if missing.kind == "entry" and optional and not expectation.entry_alone:
        other = _check_expectation(replace(expectation, entry=None), every, integrity)
        unknown = [check for check in other.failures if check.observed == options.NOT_GIVEN]
        if other.has_result and all(
            one in unknown or one in other.doubtful for one in other.failures
        ):
            return all_of([CheckResults([missing], doubtful=[missing, *unknown]), other])
    return CheckResults([missing])


def _check_invocation(expectation: Expectation, invocation: Invocation) -> CheckResults:
    kinds = list(CHECKS)
    # A bad ending is why calls are missing, and a parser's refusal is why options are.
    if invocation.fault or invocation.left_behind:
        kinds.remove(ending.check)
        early = invocation.refusal or invocation.left_behind
        kinds.insert(0 if early else kinds.index(calls.check), ending.check)
    checks = [check for kind in kinds for check in kind(expectation, invocation)]
    doubtful = [check for check in checks if _is_doubtful(check, expectation, invocation)]
    strength = ending.strength(expectation, invocation)
    return CheckResults(checks, strength, [invocation], [expectation], doubtful)


def _is_doubtful(check: Check, expectation: Expectation, invocation: Invocation) -> bool:
    """It failed on the way that the data or the work took, and the result may yet be right."""
    if check.kind == "file":
        return check.observed.startswith(("was overwritten", "was there"))
    if check.observed == options.NOT_GIVEN and not (
        expectation.entry_is_asked_for or invocation.reports
    ):
        return True  # The entry was imported, and its values were given as arguments.
    return (
        str(check.reason).endswith(calls.OTHER_WAYS)
        or check.observed == calls.NOT_CALLED
        or check.cause in ("wrong-input", "wrong-output")
    )
