"""How far a failed answer got, from 0 to less than 1."""

from collections.abc import Collection

from mlagentbench.grading.checks import CheckResults
from mlagentbench.records.verdict import Cause

_RAN, _VALUES, _FINISHED, _RESULT = 0.1, 0.4, 0.2, 0.2


def score(results: CheckResults, cause: Cause | None) -> float:
    """Each stage counts only as far as the one before it was met."""
    if not results.failures:
        return 1
    if not any(invocation.our_files for invocation in results.invocations):
        return 0
    if cause == "hard-coded":
        return _RAN

    def share(kinds: Collection[str]) -> float:
        made = [c.passed for c in results.checks if c.kind in kinds and c.passed is not None]
        return sum(made) / len(made) if made else 1

    asked, finished = share(("entry", "option", "call", "code")), share(("end", "progress"))
    result = share(("input", "extra", "file", "output"))
    return round(_RAN + asked * (_VALUES + finished * (_FINISHED + _RESULT * result)), 3)
