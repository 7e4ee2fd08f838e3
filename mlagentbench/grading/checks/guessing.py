"""Fails a script that tries many values, in the hope that one of them was asked for."""

from collections.abc import Iterator
from typing import Any

from mlagentbench.grading import values
from mlagentbench.grading.checks.expectation import Expectation, make_check
from mlagentbench.grading.observe.events import Called, Event
from mlagentbench.grading.observe.invocations import Invocation
from mlagentbench.records.verdict import Check

GUESSES = 3
"""This many different values for one checked option is guessing."""


def check(
    expectation: Expectation, invocations: list[Invocation], every: list[Expectation]
) -> list[Check]:
    """Unlike the other kinds, it sees all invocations. A value that `every` asks for is no guess."""
    checks = []
    for key, asked, tried in _values(expectation, invocations, every):
        unasked = {
            values.show(value)
            for value, event in tried
            if not any(expectation.matches(one, value, event) for one in asked)
        }
        if len(unasked) >= GUESSES - 1:
            others = ", ".join(sorted(unasked)[:5])
            reason = f"{key} was also tried with {others}, which is guessing"
            checks.append(
                make_check("option", key, f"fewer than {GUESSES} values tried", others, reason)
            )
    return checks


def _values(
    expectation: Expectation, invocations: list[Invocation], every: list[Expectation]
) -> Iterator[tuple[str, list[Any], list[tuple[Any, Event]]]]:
    """Each checked name, with the values that are asked for and those that were tried."""
    # An evaluation has options too, but it isn't a try at the work.
    tries = [
        one for one in invocations if all(one.events_of(f, Called) for f, _ in expectation.calls)
    ]
    for key, value in expectation.block.options.items():
        options = filter(None, (one.option(key, value) for one in tries))
        asked = [other.block.options[key] for other in every if key in other.block.options]
        yield key, asked, [(option.value, option.event) for option in options]
    for function, arguments in expectation.calls:
        # What the repository's own code tries, as in a grid search, is not the agent's guess.
        own = [
            call
            for one in invocations
            for call in one.events_of(function, Called)
            if not one.is_ours(call.caller) and "-packages/" not in call.caller
        ]
        alike = [given for other in every for same, given in other.calls if same == function]
        for key in arguments:
            asked = [given[key] for given in alike if key in given]
            yield key, asked, [(call.arguments[key], call) for call in own if key in call.arguments]
