"""Scores one-shot answers by their text alone. An answer that passes may still fail when run."""

from collections.abc import Mapping, Sequence

from mlagentbench.grading import one_shot, paper
from mlagentbench.records.base import Record
from mlagentbench.records.task import Task
from mlagentbench.report import metrics
from mlagentbench.report.metrics import Passes, Precision
from mlagentbench.suites import ml_bench_lint


class StaticScore(Record):
    """Counts of answers, out of `expected`. A missing one fails every test."""

    tasks: int
    expected: int
    answered: int
    substring: int
    right_type: int
    parses: int
    passed: int
    """All three tests."""
    passes: dict[str, dict[int, Passes]]
    """Over `all` tasks, and over those of each type."""
    parameter_hit_precision: Precision | None


def score(given: Mapping[tuple[str, int], str], tasks: Sequence[Task], repeats: int) -> StaticScore:
    codes = [
        (task, attempt, one_shot.code_in(given.get((task.id, attempt), "")))
        for task in tasks
        for attempt in range(1, repeats + 1)
    ]
    hits = [paper.parameters(task, code) for task, _, code in codes]
    tests = [
        (
            hit.hit == hit.asked,
            paper.has_the_type(task, code),
            ml_bench_lint.parses(code, one_shot.language(code)),
        )
        if code
        else (False, False, False)
        for (task, _, code), hit in zip(codes, hits, strict=True)
    ]
    found: dict[str, metrics.Outcomes] = {"all": {}, "bash": {}, "python": {}}
    for (task, attempt, _), passed in zip(codes, tests, strict=True):
        for part in ("all", task.type):
            found[part].setdefault(task.id, {})[attempt] = all(passed)
    substring, right_type, parses = map(sum, zip(*tests, strict=True))
    return StaticScore(
        tasks=len(tasks),
        expected=len(codes),
        answered=sum(bool(code) for _, _, code in codes),
        substring=substring,
        right_type=right_type,
        parses=parses,
        passed=sum(map(all, tests)),
        passes={part: metrics.passes(outcomes) for part, outcomes in found.items() if outcomes},
        parameter_hit_precision=metrics.precision(hits),
    )
