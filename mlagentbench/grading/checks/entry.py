"""Checks that the entry ran, and that the code which ran is the repository's."""

from mlagentbench.grading import values
from mlagentbench.grading.checks.expectation import Expectation, make_check
from mlagentbench.grading.observe.events import Evidence
from mlagentbench.grading.observe.invocations import LEFT_BEHIND, Invocation
from mlagentbench.grading.observe.options import normal
from mlagentbench.grading.source import integrity
from mlagentbench.records.verdict import Check

SOURCED = "was sourced"


def check(expectation: Expectation, invocation: Invocation) -> list[Check]:
    if invocation.refusal:
        return []
    checks = []
    if entry := invocation.entry:
        fault = invocation.code.entry_fault(entry, alone=expectation.entry_alone)
        reason = fault and f"the {entry.file} that ran is not the repository's: {fault}"
        checks.append(
            make_check("code" if fault else "entry", entry.file, "runs", fault or "ran", reason)
        )
    checked = {normal(key): value for _, given in expectation.calls for key, value in given.items()}
    for key, value in expectation.block.options.items():
        option = invocation.option(key, value)
        checked[normal(option.name if option else key)] = value
    for file in invocation.our_files.values():
        if fault := integrity.override_fault(file, checked):
            checks.append(make_check("code", file.file, "uses the values asked for", fault, fault))
    return checks


def never_ran(expectation: Expectation, evidence: Evidence) -> Check:
    name = expectation.entry or next(iter(expectation.functions.values())).name
    reason = f"{name} never ran"
    if hidden := [one.start.argv for one in evidence.processes.values() if one.unobserved]:
        reason = (
            f"the Python that ran `{values.show(' '.join(hidden[-1]))}` could not be observed; "
            "it must be 3.6 or later, and not be started with -S"
        )
    elif evidence.script.left_running:
        # It may have been about to start.
        return make_check("end", name, "finishes", LEFT_BEHIND, f"something {LEFT_BEHIND}")
    observed = SOURCED if was_sourced(expectation, evidence) else "not seen to run"
    return make_check("entry" if expectation.entry else "call", name, "runs", observed, reason)


def was_sourced(expectation: Expectation, evidence: Evidence) -> bool:
    """A shell script was read, and didn't run as a program."""
    file = evidence.script.inputs.get(f"{expectation.task.root}/{expectation.entry}")
    return bool(str(expectation.entry).endswith(".sh") and file and file.opened)
