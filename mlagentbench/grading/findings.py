"""The outcome of the strict checks."""

from dataclasses import dataclass

from mlagentbench.grading.observe.invocations import Invocation
from mlagentbench.records.verdict import Check, Strength


@dataclass(frozen=True)
class Finding:
    check: Check
    reason: str | None
    """Why it failed, as a sentence. None if it passed."""


def found(kind: str, name: str, expected: str, observed: str, reason: str | None) -> Finding:
    fields = {"kind": kind, "name": name, "expected": expected, "observed": observed}
    return Finding(Check.model_validate({**fields, "passed": reason is None}), reason)


@dataclass(frozen=True)
class Assessment:
    findings: tuple[Finding, ...]
    strength: Strength
    invocations: tuple[Invocation, ...] = ()
    """Those that came nearest to meeting the goals."""

    @property
    def failures(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.reason]

    @property
    def merit(self) -> tuple[bool, int, bool]:
        """Higher is better: a pass, then fewer failures, then finished work."""
        return not self.failures, -len(self.failures), self.strength == "completed"
