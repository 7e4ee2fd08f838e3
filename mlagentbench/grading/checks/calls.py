"""Checks that each function was called with the values asked for, and returned."""

import re
from typing import Any

from mlagentbench.grading import values
from mlagentbench.grading.checks.expectation import Expectation, make_check
from mlagentbench.grading.observe.events import (
    Called,
    Counted,
    Made,
    Raised,
    Returned,
    Sampled,
    only,
)
from mlagentbench.grading.observe.invocations import Invocation
from mlagentbench.grading.source.index import Function
from mlagentbench.records.expect import Call
from mlagentbench.records.verdict import Cause, Check, CheckKind

Arguments = dict[str, Any]
NOT_CALLED = "not called"
REORDERED, IN_PARTS, SEEDED = (
    ", in another order",
    ", in several calls",
    ", whose seed can't be seen",
)
OTHER_WAYS = (REORDERED, IN_PARTS, SEEDED)
"""A reason that ends so gives way to the reference's very result."""


def check(expectation: Expectation, invocation: Invocation) -> list[Check]:
    checks = [_check(expectation, invocation, *call) for call in expectation.calls]
    counted = [call for call in expectation.block.calls if call.times]
    return checks + [_check_count(expectation, invocation, call) for call in counted]


def _check_count(expectation: Expectation, invocation: Invocation, asked: Call) -> Check:
    function, times = expectation.functions[asked.function], asked.times or 0
    count = sum(event.count for event in invocation.genuine_events(function, Counted)[0])
    # The probe stops counting at one too many.
    observed = f"more than {times}" if count > times else str(count)
    right = count == times or (count < times and invocation.running)
    reason = (
        None if right else f"{function.name} returned {observed} times, and {times} were asked for"
    )
    return make_check("call", function.name, f"{times} returns", observed, reason, "wrong-value")


def _check(
    expectation: Expectation, invocation: Invocation, function: Function, asked: Arguments
) -> Check:
    name = str(function).partition(":")[2]

    def result(
        observed: str, reason: str | None, kind: CheckKind = "call", cause: Cause | None = None
    ) -> Check:
        return make_check(kind, name, f"{name}({_spell(asked)})", observed, reason, cause)

    calls, fault = invocation.genuine_events(function, Called)
    if not calls and fault:
        return result(fault, f"{name} is not the repository's: {fault}", "code")
    if not calls:
        return result(NOT_CALLED, f"{name} was never called")
    if subclass := function.subclass and function.subclass[1]:
        used = next(iter(calls[-1].classes), "another class")
        files = invocation.claimed_files.values()
        renamed = (file.earlier_names for file in files if subclass.encode() in file.original)
        names = {subclass, *(new for one in renamed for new, old in one.items() if old == subclass)}
        if not (calls := [call for call in calls if names.intersection(call.classes)]):
            reason = f"asked for {subclass}; the script used {used}"
            return result(f"called on {used}", reason, cause="wrong-value")
    calls = [_as_used(expectation, invocation, call, asked) for call in calls]
    if not (fitting := [call for call in calls if not _wrong_keys(expectation, asked, call)]):
        nearest = min(reversed(calls), key=lambda call: len(_wrong_keys(expectation, asked, call)))
        wrong, given = _wrong_keys(expectation, asked, nearest), nearest.arguments
        key = max(wrong, key=lambda key: expectation.cause_of_wrong(asked[key]) == "wrong-value")
        had = f"{key}={values.show_beside(asked[key], given[key])}" if key in given else f"no {key}"
        reason = f"asked for {key}={values.show(asked[key])}; {name} ran with {had}"
        if all(values.is_reordering(asked[one], given.get(one)) for one in wrong):
            reason += REORDERED
        elif all(_add_up_to(asked[one], [c.arguments.get(one) for c in calls]) for one in wrong):
            reason += IN_PARTS
        elif all(re.search("Random|Generator", values.show(given.get(one))) for one in wrong):
            reason += SEEDED
        cause = expectation.cause_of_wrong(asked[key])
        return result(f"{name}({_spell(given)})", reason, cause=cause)
    misuses = [_misuse(expectation, invocation, call) for call in fitting]
    if all(misuses):
        reason = f"{name} was called on {misuses[-1]}"
        return result(f"called on {misuses[-1]}", reason, cause="wrong-value")
    usable = [call for call, misuse in zip(fitting, misuses, strict=True) if not misuse]
    returned = {event.call for event in only(Returned, invocation.events)}
    raised = {event.call: event.error for event in only(Raised, invocation.events)}
    for call in usable:
        # The call that does long work can't have returned while that work goes on.
        if call.call in returned or (invocation.running and call.call not in raised):
            return result(f"{name}({_spell(call.arguments)})", None)
    outcome = f"raised {error}" if (error := raised.get(usable[-1].call)) else "never returned"
    return result(outcome, f"{name} {outcome}", cause="crashed")


def _add_up_to(asked: Any, parts: list[Any]) -> bool:
    return all(type(part) is int for part in parts) and values.matches(asked, sum(parts))


def _as_used(
    expectation: Expectation, invocation: Invocation, call: Called, asked: Arguments
) -> Called:
    """A constructor's call, with the settings that its object had when it was first put to work."""
    if not (call.function.endswith(".__init__") and asked):
        return call
    used = next((one for one in only(Sampled, invocation.events) if one.of == call.call), None)
    built = next((one.made for one in only(Made, invocation.events) if one.use == call.call), {})
    changed = {
        key: now.plain
        for key in asked
        if used and (now := used.given.get(f"self.{key}")) and not (now.is_data or now.instance)
        if (was := built.get(f"self.{key}")) and was.items != now.items
        # The repository's own code may convert a setting, which is not held against the script.
        if (used.caller == call.caller and not invocation.is_ours(used.caller))
        or expectation.matches(asked[key], now.plain, call)
    }
    return call.model_copy(update={"arguments": call.arguments | changed})


def _wrong_keys(expectation: Expectation, asked: Arguments, call: Called) -> list[str]:
    return [
        key
        for key, value in asked.items()
        if key not in call.arguments or not expectation.matches(value, call.arguments[key], call)
    ]


def _misuse(expectation: Expectation, invocation: Invocation, call: Called) -> str | None:
    """The right model was built, or the right data loaded, but another was put to work."""
    used = {number for event in only(Called, invocation.events) for number in event.uses}
    for function in dict(expectation.calls):
        accepted = [asked for other, asked in expectation.calls if other == function]
        made = [
            _as_used(expectation, invocation, one, accepted[0])
            for one in invocation.events_of(function, Called)
        ]
        right = {m.call for m in made if any(not _wrong_keys(expectation, a, m) for a in accepted)}
        wrong = [m for m in made if m.call in call.uses and m.call not in right]
        # A model is rightly given other data too, to be scored on, but it is never another model.
        idle = function.name.endswith(".__init__") or not right & used
        if wrong and right and idle and not right & set(call.uses):
            return f"the result of {function.name}({_spell(wrong[0].arguments)})"
    return None


def _spell(arguments: Arguments) -> str:
    return ", ".join(f"{key}={values.show(value)}" for key, value in arguments.items())
