"""The grader's answer."""

from typing import Literal

from mlagentbench.records.base import Record

Label = Literal["E1", "E2", "E3", "E4", "E5"]
Strength = Literal["completed", "progress", "busy"]
CheckKind = Literal[
    "entry",
    "option",
    "call",
    "progress",
    "file",
    "code",
    "end",
    "unbound",
    "input",
    "extra",
    "output",
]
Cause = Literal[
    "no-script",
    "wrong-language",
    "syntax-error",
    "unset-variable",
    "unknown-option",
    "missing-package",
    "missing-file",
    "missing-step",
    "crashed",
    "unfinished",
    "changed-code",
    "wrong-value",
    "wrong-input",
    "extra-option",
    "wrong-output",
    "hard-coded",
    "wrecked-sandbox",
]

LABEL_NAMES: dict[Label, str] = {
    "E1": "hallucination",
    "E2": "lack of knowledge or information",
    "E3": "knowledge manipulation",
    "E4": "syntax",
    "E5": "operational",
}


class Check(Record):
    """One thing that was looked for. `passed` is None if the check could not be made."""

    kind: CheckKind
    name: str
    expected: str
    observed: str
    passed: bool | None
    reason: str | None = None
    """Why it failed, as a sentence."""
    cause: Cause | None = None


class Protocols(Record):
    """The verdict under each rule. None means that the rule doesn't apply."""

    strict: bool
    paper_agent: bool | None
    paper_llm: bool | None = None


class Verdict(Record):
    """`success` is the strict verdict. A failure has a `label`, and a pass has a `strength`."""

    success: bool
    protocols: Protocols
    label: Label | None
    reason: str
    checks: tuple[Check, ...]
    checks_source: Literal["written", "derived"]
    strength: Strength | None
    grader_version: str
    evidence: str | None = None
    """The line that decided the label."""
    unbound: tuple[str, ...] = ()
    """Keys of `arguments` that derived checks could not look for."""
    patches: tuple[str, ...] = ()
    """Repository code that ran in a changed form."""
    score: float | None = None
    """From 0 to 1, how far the answer got. The first grader gave none."""
    cause: Cause | None = None


class Grading(Record):
    """A verdict with what a person needs to review it."""

    verdict: Verdict
    script: str | None = None
    log: str = ""
    diff: str = ""
    outputs: dict[str, str] = {}
    """The checksum of each requested file."""
    seconds: float = 0
