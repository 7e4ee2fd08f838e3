"""The grader's rules, on evidence that real sandboxes gave. tests/backends runs the same cases live."""

import pytest

from tests.support import assert_verdict, cases
from tests.support.evidence import SUITES, is_current, judge, stored

STORED = {suite: stored(suite) for suite in SUITES}
CASES = {case["name"]: (suite, case) for suite in SUITES for case in cases(f"{suite}/scripts.yaml")}
RAN = [name for name, (suite, _) in CASES.items() if "events" in STORED[suite].get(name, ())]


def verdict_of(name, change=lambda recorded: recorded):
    suite, case = CASES[name]
    return judge(suite, case, change(STORED[suite][name]))


def test_the_evidence_is_of_todays_cases():
    assert len(CASES) == sum(len(cases(f"{suite}/scripts.yaml")) for suite in SUITES), (
        "a name is repeated"
    )
    for name, (suite, case) in CASES.items():
        assert is_current(suite, case, STORED[suite].get(name, {})), (
            "run `python -m tests.support.evidence`"
        )


@pytest.mark.parametrize("name", RAN)
def test_case(name):
    verdict = verdict_of(name)
    assert_verdict(CASES[name][1], verdict.model_dump(mode="json"))
    assert all((check.passed is False) == bool(check.reason) for check in verdict.checks)
    assert verdict.success == all(check.passed is not False for check in verdict.checks)


@pytest.mark.parametrize("kind", ["module", "options", "call", "return", "exit"])
def test_a_pass_rests_on_each_kind_of_event(kind):
    def without(recorded):
        return recorded | {
            "events": [event for event in recorded["events"] if event["kind"] != kind]
        }

    assert verdict_of("plain").success
    assert not verdict_of("plain", without).success


def test_a_flood_of_events_fails():
    verdict = verdict_of("plain", lambda one: one | {"result": one["result"] | {"flooded": True}})
    assert (verdict.success, verdict.checks[0].observed) == (False, "too much")
