"""Checks the value that each of the entry's options really had."""

import difflib
from typing import Any

from mlagentbench.grading import values
from mlagentbench.grading.checks.expectation import Expectation, make_check
from mlagentbench.grading.observe.invocations import Invocation
from mlagentbench.records.verdict import Check

NOT_GIVEN = "not given"
FROM_ARGV = " (on the command line)"


def check(expectation: Expectation, invocation: Invocation) -> list[Check]:
    return [_check(expectation, invocation, *item) for item in expectation.block.options.items()]


def _check(expectation: Expectation, invocation: Invocation, key: str, value: Any) -> Check:
    option, asked = invocation.option(key, value), values.show(value)
    start = f"asked for {key} {asked}; {expectation.program}"
    if option is None:
        listed = (one for _, report in invocation.reports for one in report)
        known = [spelled for name, _, spellings in listed for spelled in (name, *spellings)]
        near = "".join(difflib.get_close_matches(key, known, 1, 0.75))
        lack = f"has no such option, but has {near}" if near else "ran without it"
        return make_check("option", key, asked, NOT_GIVEN, f"{start} {lack}")
    given, right = values.show(option.value), expectation.matches(value, option.value, option.event)
    reason = None if right else f"{start} ran with {given}"
    observed = given + FROM_ARGV * option.from_argv
    return make_check("option", key, asked, observed, reason, expectation.cause_of_wrong(value))
