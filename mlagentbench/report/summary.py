"""Runs in figures. `report --json` prints these."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from mlagentbench.records.base import Record, digest
from mlagentbench.records.chat import Price
from mlagentbench.records.errors import InputError, check_choice
from mlagentbench.records.result import Result
from mlagentbench.report import metrics
from mlagentbench.report.configurations import ConfigurationRate, configuration_rates
from mlagentbench.report.metrics import PROTOCOLS, Group, Passes, Precision, Rate, Spread
from mlagentbench.report.statistics import Interval, frontier
from mlagentbench.runs.presets import preset_named
from mlagentbench.runs.reader import StoredRun

BREAKDOWNS: dict[str, Callable[[Result], Iterable[str | None]]] = {
    "repo": lambda result: [result.repo],
    "type": lambda result: [result.type],
    "tag": lambda result: result.tags,
    "label": lambda result: [result.label],
    "cause": lambda result: [result.cause],
}
_MAY_DIFFER = {"base_url", "price", "seed"}
"""Between the parts of one run."""
_UNTELLING = ("agent_digest", "privileges", "candidates", "base_url", "price")


class Summary(Record):
    """docs/formats.md describes each field."""

    run: str
    title: str
    agent: str
    model: str | None
    privileges: tuple[str, ...]
    suite: str
    task_set: str
    planned: int
    graded: int
    errors: int
    not_runnable: int
    missing: int
    complete: bool
    regrading: bool
    solved: int
    success_rate: float | None
    interval: Interval | None
    protocols: dict[str, Rate | None]
    bounds: dict[str, Interval]
    leading_protocol: str
    subsets: dict[str, dict[str, Rate | None]]
    passes: dict[str, dict[int, Passes]]
    total_cost_usd: float | None
    unconfirmed_cost_usd: float
    cost_per_episode_usd: float | None
    cost_interval: Interval | None
    cost_per_solved_usd: float | None
    on_frontier: bool | None = None
    steps: Spread | None
    seconds: Spread | None
    labels: dict[str, int]
    strengths: dict[str, int]
    ended_by: dict[str, int]
    grader_versions: list[str]
    configurations: list[ConfigurationRate] = []
    breakdowns: dict[str, dict[str, Group]]
    parameter_hit_precision: Precision | None
    right_repository: Rate | None
    cut: dict[str, int]
    undelivered: int = 0
    sought_answers: int = 0
    causes: dict[str, int] = {}
    partly_checked: int = 0
    mean_score: float | None = None
    stand_ins: int = 0
    dropped_settings: tuple[str, ...] = ()
    cut_prompts: int = 0
    served_by: list[str] = []
    repriced_at: Price | None = None
    not_repriced_usd: float = 0
    experiment: str = ""

    @property
    def lead(self) -> Rate | None:
        return self.protocols[self.leading_protocol]

    @property
    def cost_per_lead_pass(self) -> float | None:
        """`cost_per_solved_usd` is always under the strict protocol."""
        if self.cost_per_episode_usd is None or not (self.lead and self.lead.solved):
            return None
        return self.cost_per_episode_usd * self.graded / self.lead.solved


def summarise(runs: Sequence[StoredRun], protocol: str | None = None) -> list[Summary]:
    """Runs that are reported together share a leading protocol, and are given distinct titles."""
    lead = leading_protocol(runs, protocol)
    summaries = [
        _summary(run, runs, title, lead) for run, title in zip(runs, titles(runs), strict=True)
    ]
    # A cheap run on easier tasks, or with the answers in hand, would push out the real ones.
    rivals: dict[str, dict[int, tuple[float, float]]] = defaultdict(dict)
    for number, one in enumerate(summaries):
        fair = one.complete and "reference" not in one.privileges
        if fair and one.lead and one.cost_per_episode_usd is not None:
            rivals[one.task_set][number] = one.cost_per_episode_usd, one.lead.rate
    for points in rivals.values():
        for number, best in zip(points, frontier([*points.values()]), strict=True):
            summaries[number] = summaries[number].model_copy(update={"on_frontier": best})
    return summaries


def leading_protocol(runs: Sequence[StoredRun], asked: str | None) -> str:
    check_choice("protocol", asked or "strict", PROTOCOLS)
    graded = [result for run in runs for result in run.graded] if asked else []
    if graded and not metrics.outcomes(graded, str(asked)):
        raise InputError(f"no episode here has a {asked} verdict; that is for one-shot answers")
    leads = {preset_named(run.run.settings.preset).protocol for run in runs}
    return asked or (leads.pop() if len(leads) == 1 else "strict")


def ranked(summaries: Sequence[Summary]) -> list[Summary]:
    """Complete runs first, the best at the top. One that was given the answers is no rival."""
    return sorted(
        summaries,
        key=lambda one: (
            "reference" in one.privileges,
            not one.complete,
            -one.lead.rate if one.lead else 1,
            one.cost_per_episode_usd or 0,
        ),
    )


def for_charts(runs: Sequence[StoredRun], summaries: Sequence[Summary]) -> list[Summary]:
    """Ranked, with `solved` and `labels` under the leading protocol in place of the strict one."""
    changed = []
    for stored, one in zip(runs, summaries, strict=True):
        failed = (r for r in stored.graded if getattr(r.protocols, one.leading_protocol) is False)
        labels = dict.fromkeys(one.labels, 0) | _counted(result.label for result in failed)
        solved = one.lead.solved if one.lead else 0
        changed.append(one.model_copy(update={"solved": solved, "labels": labels}))
    return ranked(changed)


def titles(runs: Sequence[StoredRun]) -> list[str]:
    """The agent and the model, and then whatever tells apart runs that share those."""
    alike = defaultdict(list)
    for number, stored in enumerate(runs):
        settings = stored.run.settings
        plain = " · ".join(filter(None, (settings.agent, settings.model)))
        alike[stored.run.name or plain].append(number)
    found = {}
    for title, numbers in alike.items():
        flat = {n: runs[n].run.settings.flat() | {"suite": runs[n].run.suite} for n in numbers}
        keys = dict.fromkeys(
            k for one in flat.values() for k in one if not k.startswith(_UNTELLING)
        )
        telling = [key for key in keys if len({repr(one.get(key)) for one in flat.values()}) > 1]
        for number, one in flat.items():
            parts = (f"{k.rpartition('.')[2]}={one[k]}" for k in telling if one.get(k) is not None)
            found[number] = " · ".join([title, *parts])
    counts, names = Counter(found.values()), Counter(stored.path.name for stored in runs)
    return [
        found[number]
        if counts[found[number]] == 1
        else f"{found[number]} · {run.path.name if names[run.path.name] == 1 else run.path}"
        for number, run in enumerate(runs)
    ]


def _summary(stored: StoredRun, beside: Sequence[StoredRun], title: str, lead: str) -> Summary:
    run, results, graded = stored.run, stored.results, stored.graded
    statuses, whole = Counter(result.status for result in results), metrics.group(graded)
    strict, cost = whole.protocols["strict"], metrics.total_cost(graded)
    skipped = {result.task for result in results if result.status == "not_runnable"}
    scored = run.planned - statuses["not_runnable"]
    unpriced = bool(run.settings.model and not (run.settings.price or stored.price or graded))
    chosen = metrics.outcomes_by(graded, lambda result: result.chosen_repo == result.repo)
    scores = [result.score for result in graded if result.score is not None]
    return Summary(
        run=str(stored.path),
        title=title,
        agent=run.settings.agent,
        model=run.settings.model,
        privileges=run.settings.privileges,
        suite=run.suite,
        task_set=_task_set(stored, skipped),
        planned=run.planned,
        graded=len(graded),
        errors=statuses["error"],
        not_runnable=statuses["not_runnable"],
        missing=run.planned - len(results),
        complete=stored.complete,
        regrading=run.regrading,
        solved=strict.solved if strict else 0,
        success_rate=strict.rate if strict else None,
        interval=strict.interval if strict else None,
        protocols=whole.protocols,
        bounds={
            name: _bounds(rate, scored - len(graded))
            for name, rate in whole.protocols.items()
            if rate or (scored and not graded)
        },
        leading_protocol=lead,
        subsets=_subsets(stored, beside),
        passes=whole.passes,
        total_cost_usd=None
        if unpriced or metrics.total_cost(results) is None
        else stored.spending.known,
        unconfirmed_cost_usd=stored.spending.estimated,
        cost_per_episode_usd=whole.cost_per_episode_usd,
        cost_interval=metrics.cost_interval(graded),
        cost_per_solved_usd=cost / strict.solved
        if cost is not None and strict and strict.solved
        else None,
        steps=metrics.spread([result.steps for result in graded]),
        seconds=metrics.spread([result.seconds.total for result in graded]),
        labels=whole.labels,
        strengths=_counted(result.strength for result in graded),
        ended_by=_counted(result.ended_by for result in graded),
        grader_versions=sorted({str(result.grader_version) for result in graded}),
        configurations=configuration_rates(run, graded),
        breakdowns={by: metrics.groups(graded, names) for by, names in BREAKDOWNS.items()},
        parameter_hit_precision=metrics.precision([r.parameters for r in graded if r.parameters]),
        right_repository=metrics.rate(chosen) if run.settings.candidates else None,
        cut={
            name: sum(_was_cut(result, name) for result in graded) for name in ("context", "reply")
        },
        undelivered=sum(bool(result.undelivered and not result.success) for result in graded),
        sought_answers=sum(bool(result.refused_downloads) for result in graded),
        causes=_counted(result.cause for result in graded),
        partly_checked=sum(result.partly_checked for result in graded),
        dropped_settings=run.dropped_settings,
        cut_prompts=sum(bool(result.cut_prompts) for result in graded),
        served_by=sorted({name for result in results for name in result.served_by}),
        repriced_at=stored.price,
        not_repriced_usd=stored.spending.without_tokens,
        experiment=digest(Path(run.suite).name, run.settings.model_dump(exclude=_MAY_DIFFER)),
        stand_ins=len(run.stand_ins),
        mean_score=statistics.fmean(scores) if scores and len(scores) == len(graded) else None,
    )


def _counted(names: Iterable[str | None]) -> dict[str, int]:
    """The commonest first, in an order that the episodes' own doesn't change."""
    return dict(Counter(sorted(filter(None, names))).most_common())


def _task_set(stored: StoredRun, skipped: set[str]) -> str:
    """A task counts as it was when its episodes ran."""
    run, had = stored.run, stored.digests(stored.run.request_of)
    requests = {key: had.get(key, {run.requests.get(key)}) for key in run.tasks.keys() - skipped}
    return digest({key: " ".join(sorted(filter(None, v))) or None for key, v in requests.items()})


def _was_cut(result: Result, name: str) -> bool:
    return isinstance(note := result.notes.get(name), dict) and note.get("cut") is True


def _bounds(rate: Rate | None, left: int) -> Interval:
    """The rate if every episode that is left fails, and if every one succeeds."""
    solved, total = (rate.solved, rate.graded + left) if rate else (0, left)
    return solved / total, (solved + left) / total


def _subsets(stored: StoredRun, beside: Sequence[StoredRun]) -> dict[str, dict[str, Rate | None]]:
    graded, subsets = stored.graded, {}
    if any(result.flags for result in graded):
        subsets["unflagged"] = [result for result in graded if not result.flags]
    if passed := _oracle_verdicts(stored, beside):
        subsets["oracle_passes"] = [result for result in graded if passed.get(result.task)]
    return {
        name: {rule: metrics.rate(metrics.outcomes(results, rule)) for rule in PROTOCOLS}
        for name, results in subsets.items()
    }


def _oracle_verdicts(stored: StoredRun, runs: Sequence[StoredRun]) -> dict[str, bool]:
    """For the very same tasks: whether the oracle passed each, every time that it was graded."""
    verdicts: dict[str, bool] = {}
    had = stored.digests(stored.run.task_of)
    for oracle in (run for run in runs if run.run.settings.agent == "oracle" and run is not stored):
        for result in oracle.results:
            own = had.get(result.task, {stored.run.tasks.get(result.task)})
            same = own == {oracle.run.task_of(result)}
            if same and result.success is not None:
                verdicts[result.task] = verdicts.get(result.task, True) and result.success
    return verdicts
