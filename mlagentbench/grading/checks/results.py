"""Adds the checks that rest on the reference's runs: the input, nothing extra, and the output."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final

from mlagentbench.grading.checks import CheckResults
from mlagentbench.grading.checks.content import SWAPPED, Output
from mlagentbench.grading.checks.expectation import Expectation, make_check, not_made
from mlagentbench.grading.checks.overturning import overturned
from mlagentbench.grading.observe.options import normal
from mlagentbench.grading.results.baseline import Baseline, ObservedRun, counterpart
from mlagentbench.grading.results.departures import Departure, Departures
from mlagentbench.grading.results.equality import equal
from mlagentbench.grading.results.terms import Terms
from mlagentbench.records.expect import STDOUT, Properties
from mlagentbench.records.verdict import Check

SAME_RESULT = "the result is the reference's"
_INPUT: Final = ("input", "the data", "the request's")
_EXTRA: Final = ("extra", "other settings", "none that change the result")


def with_result_checks(
    results: CheckResults, every: Sequence[Expectation], baseline: Baseline, run: ObservedRun
) -> CheckResults:
    """A departure from the reference is forgiven if this very run came to the reference's result."""
    options = {
        option.name if (option := invocation.option(key, value)) else normal(key): value
        for one, invocation in zip(results.expectations, results.invocations, strict=True)
        for key, value in one.block.options.items()
    }
    departures = Departures(Terms(every, options, baseline, run))
    outputs = list(_outputs(results, departures))
    departures.forgiven = _same_result(outputs, departures)
    faults, held = departures.faults, [output.check(outputs) for output in outputs]
    given = [_input(departures), _extra(departures)]
    given += [_fault(one) for one in faults if one.kind == "value"][:1]
    kept = overturned(results, held, departures)
    added = list(filter(None, given))
    checks = [*kept, *added, *held]
    # The first failure is the verdict's reason, and the first departure is the cause of the rest.
    failed = [check for check in kept if check.passed is False]
    wrong_option = any(c.kind == "option" and c.cause != "wrong-input" for c in failed)
    wrong_output = [check for check in held if check.passed is False]
    swapped = [check for check in held if check.observed.startswith(SWAPPED)]
    if swapped and (not faults or faults[0].derived):
        checks.remove(swapped[0])
        checks.insert(0, swapped[0])
    elif faults and faults[0].kind != "checked" and not wrong_option:
        checks.remove(first := _fault(faults[0]))
        checks.insert(0, first)
    elif wrong_output and failed and failed[0].observed.startswith("was overwritten"):
        reason = f"{failed[0].reason}: {wrong_output[0].reason}"
        checks[checks.index(failed[0])] = failed[0].model_copy(update={"reason": reason})
    return replace(results, checks=checks)


def _outputs(results: CheckResults, departures: Departures) -> Iterator[Output]:
    for one, invocation in zip(results.expectations, results.invocations, strict=True):
        patterns = dict(zip(one.block.files, one.files, strict=True))
        patterns |= {STDOUT: STDOUT} if STDOUT in one.block.results else {}
        for key, pattern in () if invocation.running else patterns.items():
            found = departures.run.contents(pattern)
            expected = departures.baseline.outputs.get(pattern, {})
            pairs = [
                (path, counterpart(path, found, expected), like) for path, like in expected.items()
            ]
            unmatched = [(path, content, None) for path, content in list(found.items())[:1]]
            for path, content, like in [pair for pair in pairs if pair[1]] or unmatched:
                assert content
                name = key if len(expected) < 2 else posixpath.relpath(path, one.task.folder)
                yield Output(
                    name, content, one.block.results.get(key, Properties()), like, departures
                )


def _same_result(outputs: Sequence[Output], departures: Departures) -> bool:
    proofs = [output.proves_sameness for output in outputs]
    stable = all(one.expected and one.expected.stable for one in outputs)
    # What is made last vouches for the files that it was made from.
    if False in proofs or (proofs and (all(proofs) or (stable and proofs[-1]))):
        return False not in proofs
    last = departures.baseline.result
    return bool(last) and all(
        any(equal(source.value, value) for value in source.found_in(departures.run.uses))
        for source in last
    )


def _input(departures: Departures) -> Check | None:
    if wrong := [one for one in departures.faults if one.kind == "input"]:
        return _fault(wrong[0])
    baseline = departures.baseline
    if departures.forgiven:
        return make_check(*_INPUT, SAME_RESULT, None)
    if seen := dict.fromkeys(f"{use.title}'s {key}" for use, key, _ in departures.matched_data):
        return make_check(*_INPUT, ", ".join(list(seen)[:3]), None)
    folders = tuple(f"{path}/" for path in departures.matched_folders)
    data = [path for path in baseline.inputs if not path.endswith((".py", ".sh"))]
    if data and all(path.startswith(folders) for path in data):
        return make_check(*_INPUT, "the request's folder, unchanged", None)
    if data or (baseline.problem and departures.run.evidence.script.inputs):
        return not_made(*_INPUT, baseline.problem or "no watched function was seen to receive it")
    return None


def _extra(departures: Departures) -> Check:
    if wrong := [one for one in departures.faults if one.kind == "extra"]:
        return _fault(wrong[0])
    if departures.forgiven or departures.pairs:
        return make_check(*_EXTRA, SAME_RESULT if departures.forgiven else "none", None)
    return not_made(*_EXTRA, departures.baseline.problem or "the run has no setting to compare")


def _fault(one: Departure) -> Check:
    observed = f"{one.key}={one.observed}"
    if one.kind == "value":
        reason = f"asked for {one.key}={one.expected}; {one.title} did its work with {observed}"
        return make_check("option", one.key, one.expected, one.observed, reason)
    if one.kind == "extra":
        reason = (
            f"{one.title} ran with {observed}, which was not asked for and can change the result"
        )
        return make_check("extra", one.key, one.expected, one.observed, reason)
    reason = (
        f"{one.title} was given {one.observed} as {one.key}; the request leads to {one.expected}"
    )
    reason = reason if one.key else f"{one.title} was {one.observed}"
    return make_check("input", one.key or one.title, one.expected, one.observed, reason)
