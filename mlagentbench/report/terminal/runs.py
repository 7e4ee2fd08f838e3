"""Tables of whole runs, for the terminal."""

import functools
from collections.abc import Callable, Sequence

from rich.console import Group, RenderableType

from mlagentbench.host.text import plain
from mlagentbench.records.verdict import LABEL_NAMES
from mlagentbench.report import formatting, metrics
from mlagentbench.report.formatting import count, counts, dollars, percent
from mlagentbench.report.metrics import PROTOCOLS, Passes, Precision, Spread
from mlagentbench.report.static import StaticScore
from mlagentbench.report.summary import Summary, ranked
from mlagentbench.report.terminal.display import table
from mlagentbench.runs.study.forecast import Forecast

_SUBSETS = {"unflagged": "  without flagged tasks", "oracle_passes": "  where the oracle passes"}
_COLUMNS = 4
_KS = (1, 2, 5, 10)

Rows = dict[str, str]


def summary_table(summaries: Sequence[Summary]) -> Group:
    """A column for each run, a few at a time."""
    parts: list[RenderableType] = []
    for shown in _few_at_a_time(summaries):
        made = table("", *map(formatting.title, shown))
        columns = [_column(one, shown) for one in shown]
        for name in columns[0]:
            if any(cells := [column[name] for column in columns]):
                style = "bold" if name == shown[0].leading_protocol else ""
                made.add_row(name.partition("|")[0], *(plain(text, style) for text in cells))
        parts += [made, ""]
    used = [label for label in LABEL_NAMES if any(one.labels[label] for one in summaries)]
    notes = ["Ranges are 95% intervals."]
    notes += [", ".join(f"{label}: {LABEL_NAMES[label]}" for label in used) + "."] if used else []
    known = {name for summary in summaries for name in summary.subsets}
    if known == {"unflagged"} and all(summary.agent != "oracle" for summary in summaries):
        notes.append("Report a run of the oracle too, for the rate over the tasks that it passes.")
    notes += formatting.caveats(summaries)
    notes += [formatting.PAPER_LLM] * any(one.protocols["paper_llm"] for one in summaries)
    return Group(*parts, plain("\n".join(dict.fromkeys(notes)), "dim"))


def leaderboard(summaries: Sequence[Summary]) -> Group:
    """A row for each run."""
    made = table("", summaries[0].leading_protocol, "an episode", "a solved task", "")
    for one in ranked(summaries):
        note = "frontier" if one.on_frontier else ""
        if len(one.configurations) > 1:
            note = ", ".join(filter(None, (note, f"{len(one.configurations)} configurations")))
        if not one.complete:
            note = f"INCOMPLETE, {one.graded} of {one.planned}: {formatting.outlook(one)}"
        per_solved = dollars(one.cost_per_lead_pass) if one.lead and one.lead.solved else ""
        per_episode = dollars(one.cost_per_episode_usd) if one.graded else ""
        cells = (formatting.title(one), formatting.rate(one.lead), per_episode, per_solved, note)
        made.add_row(*map(plain, cells))
    notes = ["", "Ranges are 95% intervals.", *formatting.caveats(summaries)]
    return Group(made, plain("\n".join(notes), "dim"))


def breakdown_table(summaries: Sequence[Summary], by: str) -> Group:
    def cell(summary: Summary, found: metrics.Group | None) -> str:
        if found and by in ("label", "cause"):
            cost = dollars(found.cost_per_episode_usd)
            return f"{found.graded} ({found.graded / summary.graded:.1%}), {cost} each"
        return formatting.rate(found.protocols[summary.leading_protocol]) if found else ""

    parts: list[RenderableType] = []
    for shown in _few_at_a_time(summaries):
        made = table(by, *map(formatting.title, shown))
        for name in sorted({name for one in summaries for name in one.breakdowns[by]}):
            made.add_row(plain(name), *(plain(cell(s, s.breakdowns[by].get(name))) for s in shown))
        parts += [made, ""]
    return Group(*parts[:-1])


def static_table(found: StaticScore) -> Group:
    tests = table("test", "answers")
    tallies = {
        "present": found.answered,
        "substring: holds every value": found.substring,
        "of the right type": found.right_type,
        "parses": found.parses,
        "all three": found.passed,
    }
    for name, passed in tallies.items():
        tests.add_row(name, f"{passed} of {found.expected}")
    tests.add_row("parameters hit", _precision(found.parameter_hit_precision))
    passes = table("all three", *found.passes)
    for k in filter(found.passes["all"].get, _KS):
        passes.add_row(f"pass@{k}", *(_pass_at(part[k], True) for part in found.passes.values()))
    note = plain(
        f"Nothing was run, so an answer that passes here may still fail. {formatting.PAPER_LLM}",
        "dim",
    )
    return Group(tests, "", passes, "", note)


def _precision(found: Precision | None) -> str:
    if not found or found.per_parameter is None:
        return ""
    return f"{percent(found.per_parameter)} per parameter, {percent(found.per_generation)} per generation"


def forecast_table(found: Forecast) -> Group:
    made = table("arm", "episodes", "to run", "spent", "its limits allow")
    for arm in found.arms:
        most = "no limit" if arm.max_cost_usd is None else dollars(arm.max_cost_usd)
        cells = (arm.name, arm.episodes, arm.to_run, dollars(arm.spent_usd), most)
        made.add_row(*map(plain, cells))
    lines = [f"{count(len(found.arms), 'arm')}; {count(found.to_run, 'episode')} to run."]
    if found.budget_usd is not None:
        lines.append(
            f"Of the budget of {dollars(found.budget_usd)}, {dollars(found.spent_usd)} is spent."
        )
    if found.max_cost_usd is None:
        lines.append(
            "Nothing limits its cost. Set 'budget' for the study, or 'max_cost' for an episode."
        )
    elif found.overshoot_usd == 0:
        lines.append(f"It can cost at most {dollars(found.max_cost_usd)}.")
    else:
        worst = f" ({dollars(found.overshoot_usd)} at worst)" * bool(found.overshoot_usd)
        most = dollars(found.max_cost_usd)
        lines.append(f"It can cost at most {most}, plus the calls under way at a limit{worst}.")
    return Group(made, "", plain("\n".join(lines)))


def _few_at_a_time(summaries: Sequence[Summary]) -> list[Sequence[Summary]]:
    return [summaries[start : start + _COLUMNS] for start in range(0, len(summaries), _COLUMNS)]


def _column(one: Summary, beside: Sequence[Summary]) -> Rows:
    """After a bar in a row's name comes what only keeps it apart from the others."""
    lead, unfinished = (
        one.leading_protocol,
        ["INCOMPLETE", formatting.outlook(one)] * (not one.complete),
    )
    episodes = [f"{one.graded} of {one.planned} graded", formatting.ungraded(one), *unfinished]
    rows = {"episodes": "\n".join(filter(None, episodes))}
    for protocol in dict.fromkeys((lead, *PROTOCOLS)):
        rows[protocol] = formatting.rate(one.protocols[protocol])
        for name, row in _SUBSETS.items() if protocol == lead else ():
            rates = one.subsets.get(name)
            rows[row] = (formatting.rate(rates[lead]) or "no such task") if rates else ""
        if protocol == lead:
            rows |= _configuration_rows(one, beside)
        if protocol in (lead, "paper_llm"):
            rows |= _passes_rows(one, beside, protocol)
    return rows | {
        "parameters hit": _precision(one.parameter_hit_precision),
        "right repository": formatting.rate(one.right_repository),
        "passes": counts(one.strengths),
        "  partly checked": str(one.partly_checked or ""),
        "failures": counts(one.labels),
        "  by cause": counts(one.causes),
        "ended by": counts(one.ended_by),
        "steps": _spread(one.steps, "{:.1f}".format),
        "time": _spread(one.seconds, formatting.duration),
        "cost": dollars(one.total_cost_usd),
        "  an episode": dollars(one.cost_per_episode_usd) if one.cost_per_episode_usd else "",
        "  a solved task": dollars(one.cost_per_lead_pass) if one.cost_per_lead_pass else "",
        "frontier": "on it" if one.on_frontier and len(beside) > 1 else "",
    }


def _configuration_rows(one: Summary, beside: Sequence[Summary]) -> Rows:
    shares = one.configurations if len(one.configurations) > 1 else []
    rates = {share.number: share.protocols[one.leading_protocol] for share in shares}
    numbers = sorted({share.number for other in beside for share in other.configurations})
    return {f"  configuration {number}": formatting.rate(rates.get(number)) for number in numbers}


def _passes_rows(one: Summary, beside: Sequence[Summary], protocol: str) -> Rows:
    most = max(max(other.passes.get(protocol, [1])) for other in beside)
    one_shot, passes, rows = bool(one.parameter_hit_precision), one.passes.get(protocol, {}), {}
    shown = functools.partial(_pass_at, with_first=one_shot)
    for k in sorted({*(k for k in _KS if k < most), most}):
        rows[f"  pass@{k}|{protocol}"] = (
            shown(passes.get(k)) + _fewer(passes, k) if most > 1 or one_shot else ""
        )
        for kind in ("bash", "python"):
            part = one.breakdowns["type"].get(kind) if one_shot else None
            rows[f"    {kind}|{protocol}{k}"] = shown(part.passes[protocol].get(k)) if part else ""
    every = passes.get(most) if most > 1 else None
    all_of = percent(every.pass_hat_k) + _fewer(passes, most) if every else ""
    return rows | {f"  pass^{most}|{protocol}": all_of}


def _fewer(passes: dict[int, Passes], k: int) -> str:
    """Only the tasks with k graded attempts count."""
    if k not in passes or passes[k].tasks == passes[1].tasks:
        return ""
    return f", on {passes[k].tasks} of {passes[1].tasks} tasks"


def _pass_at(found: Passes | None, with_first: bool) -> str:
    if not found:
        return ""
    return percent(found.pass_at_k) + f" (first k: {percent(found.first_k)})" * with_first


def _spread(found: Spread | None, shown: Callable[[float], str]) -> str:
    return f"mean {shown(found.mean)}, median {shown(found.median)}" if found else ""
