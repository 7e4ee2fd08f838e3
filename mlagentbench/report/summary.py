"""A run in a few figures."""

from collections import Counter
from collections.abc import Sequence

from mlagentbench.records.base import Record
from mlagentbench.records.presets import preset_named
from mlagentbench.records.result import Result
from mlagentbench.records.verdict import LABEL_NAMES, Protocols
from mlagentbench.report.statistics import interval
from mlagentbench.runs.store import StoredRun


class Rate(Record):
    solved: int
    graded: int
    rate: float
    interval: tuple[float, float]


class Summary(Record):
    """Rates are over graded episodes. The total cost is all that was spent."""

    run: str
    agent: str
    model: str | None
    privileges: tuple[str, ...]
    planned: int
    graded: int
    errors: int
    not_runnable: int
    missing: int
    solved: int
    success_rate: float | None
    interval: tuple[float, float] | None
    protocols: dict[str, Rate | None]
    leading_protocol: str
    subsets: dict[str, dict[str, Rate | None]]
    """The rates over `unflagged` tasks, and over those that the `oracle_passes`, where known."""
    total_cost_usd: float | None
    cost_per_episode_usd: float | None
    cost_per_solved_usd: float | None
    labels: dict[str, int]
    strengths: dict[str, int]
    ended_by: dict[str, int]

    @property
    def complete(self) -> bool:
        return not (self.errors or self.missing)


def summarise(stored: StoredRun, beside: Sequence[StoredRun] = ()) -> Summary:
    """Any run of the oracle among those `beside` says which tasks it passes."""
    results, settings = stored.results, stored.run.settings
    graded = [result for result in results if result.status == "graded"]
    statuses = Counter(result.status for result in results)
    rates, subsets = _rates(graded), {}
    if any(result.flags for result in graded):
        subsets["unflagged"] = [result for result in graded if not result.flags]
    if passed := _oracle_verdicts(stored, beside):
        subsets["oracle_passes"] = [result for result in graded if passed.get(result.task)]
    strict, labels = rates["strict"], Counter(result.label for result in graded)
    cost, total = _cost(graded), _cost(results)
    return Summary(
        run=str(stored.path),
        agent=settings.agent,
        model=settings.model,
        privileges=settings.privileges,
        planned=stored.run.planned,
        graded=len(graded),
        errors=statuses["error"],
        not_runnable=statuses["not_runnable"],
        missing=max(0, stored.run.planned - len(results)),
        solved=strict.solved if strict else 0,
        success_rate=strict.rate if strict else None,
        interval=strict.interval if strict else None,
        protocols=rates,
        leading_protocol=preset_named(settings.preset).protocol,
        subsets={name: _rates(results) for name, results in subsets.items()},
        total_cost_usd=None if total is None else max(total, round(stored.spent, 9)),
        cost_per_episode_usd=cost / len(graded) if cost is not None and graded else None,
        cost_per_solved_usd=cost / strict.solved
        if cost is not None and strict and strict.solved
        else None,
        labels={label: labels[label] for label in LABEL_NAMES},
        strengths=Counter(result.strength for result in graded if result.strength),
        ended_by=Counter(result.ended_by for result in graded if result.ended_by),
    )


def _oracle_verdicts(stored: StoredRun, runs: Sequence[StoredRun]) -> dict[str, bool]:
    """For the very same tasks: whether the oracle passed each, every time that it was graded."""
    verdicts: dict[str, bool] = {}
    for oracle in (run for run in runs if run.run.settings.agent == "oracle" and run is not stored):
        for result in oracle.results:
            same = stored.run.tasks.get(result.task) == oracle.run.tasks.get(result.task)
            if same and result.success is not None:
                verdicts[result.task] = verdicts.get(result.task, True) and result.success
    return verdicts


def _rates(graded: list[Result]) -> dict[str, Rate | None]:
    return {name: _rate(graded, name) for name in Protocols.model_fields}


def _rate(graded: list[Result], protocol: str) -> Rate | None:
    tasks: dict[str, tuple[int, int]] = {}
    for result in graded:
        if (passed := getattr(result.protocols, protocol, None)) is not None:
            solved, attempts = tasks.get(result.task, (0, 0))
            tasks[result.task] = (solved + passed, attempts + 1)
    if not tasks:
        return None
    solved, attempts = map(sum, zip(*tasks.values(), strict=True))
    return Rate(
        solved=solved, graded=attempts, rate=solved / attempts, interval=interval([*tasks.values()])
    )


def _cost(results: list[Result]) -> float | None:
    costs = [result.cost_usd for result in results if result.cost_usd is not None]
    return round(sum(costs), 12) if len(costs) == len(results) else None
