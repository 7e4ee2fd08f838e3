"""A failure that only says how the work was done gives way where the result shows it right."""

from collections.abc import Sequence
from typing import Any

from mlagentbench.grading.checks import CheckResults
from mlagentbench.grading.checks.calls import NOT_CALLED, OTHER_WAYS
from mlagentbench.grading.checks.entry import SOURCED
from mlagentbench.grading.checks.expectation import Expectation, make_check
from mlagentbench.grading.results.departures import Departures
from mlagentbench.grading.results.uses import GLOBALS, OPTIONS
from mlagentbench.records.verdict import Check


def overturned(results: CheckResults, held: Sequence[Check], departures: Departures) -> list[Check]:
    """The checks of `results`. `held` are those on what the outputs hold."""
    checks = []
    for check in results.checks:
        if check in results.doubtful and _gives_way(check, results, held, departures):
            how = "put in place" if check.cause == "wrong-output" else "reached another way"
            check = make_check(
                check.kind, check.name, check.expected, f"the result was {how}", None
            )
        checks.append(check)
    return checks


def _gives_way(
    check: Check, results: CheckResults, held: Sequence[Check], departures: Departures
) -> bool:
    if check.cause == "wrong-output":
        stem = check.name.partition("*")[0] if check.kind == "file" else ""
        own = [one.passed for one in held if one.name.startswith(stem)]
        return bool(own) and all(own)
    derived = results.expectations[0].derived
    if check.observed == NOT_CALLED:
        method = check.name.rpartition(".")[2]
        here = {event.process for one in results.invocations for event in one.events}
        others = (
            use for _, use in departures.pairs if use.process not in here or results.invocations[1:]
        )
        elsewhere = any(use.title.rpartition(".")[2] == method for use in others)
        if not (elsewhere or (derived and _did_the_work(departures))):
            return False
    if departures.forgiven:
        return True
    firm = str(check.reason).endswith(OTHER_WAYS) or (check.observed == NOT_CALLED and not derived)
    if firm or departures.faults or any(one.passed is False for one in held):
        return False
    if not (derived or all(one.passed for one in held)):
        return False
    if check.cause == "wrong-input":
        return any(not value.digest for *_, value in departures.matched_data)
    if check.kind == "entry":
        return bool(departures.pairs) or check.observed == SOURCED
    return all(
        _was_seen(value, expectation, departures)
        for expectation in results.expectations
        for value in _values_of(check, expectation)
    )


def _did_the_work(departures: Departures) -> bool:
    """The run called a function that the reference reached only through the repository's code."""
    inner = {use.name for use in departures.baseline.uses if not use.direct} - {OPTIONS, GLOBALS}
    return any(u.name in inner and not u.title.endswith("__init__") for u in departures.run.uses)


def _values_of(check: Check, expectation: Expectation) -> list[Any]:
    if check.kind == "option":
        return [value for key, value in expectation.block.options.items() if key == check.name]
    calls = (asked for function, asked in expectation.calls if str(function).endswith(check.name))
    return [value for asked in calls for value in asked.values()]


def _was_seen(value: Any, expectation: Expectation, departures: Departures) -> bool:
    if expectation.cause_of_wrong(value) == "wrong-input":
        # Where no watched function shows its data, it is enough that the files were read.
        inputs = departures.run.evidence.script.inputs
        read = [path in inputs and inputs[path].opened for path in departures.baseline.inputs]
        return bool(departures.matched_data) or (bool(read) and all(read))
    return departures.has_setting(value)
