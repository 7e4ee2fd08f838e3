"""Tables for the terminal. What agents and tasks wrote is shown as text, never as markup."""

import functools
import re
from collections.abc import Callable, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from mlagentbench.authoring.checking import ErrorRates, TaskCheck
from mlagentbench.records.result import Result
from mlagentbench.records.verdict import LABEL_NAMES, Protocols, Verdict
from mlagentbench.report.judge import Judged
from mlagentbench.report.summary import Rate, Summary

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SUBSETS = {"unflagged": "  without flagged tasks", "oracle_passes": "  where the oracle passes"}


def plain(text: object, style: str = "") -> Text:
    return Text(_CONTROLS.sub("\ufffd", str(text)), style)


def table(*headings: str) -> Table:
    made = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in headings:
        made.add_column(plain(heading), overflow="fold")
    return made


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return f"${amount:,.2f}" if amount >= 1 or not amount else f"${amount:.4f}"


def summary_table(summaries: Sequence[Summary]) -> Group:
    """A column for each run."""
    leads = {summary.leading_protocol for summary in summaries}
    lead = leads.pop() if len(leads) == 1 else "strict"
    rows: dict[str, Callable[[Summary], str]] = {
        "model": lambda s: s.model or "",
        "episodes": _episodes,
        **{name: functools.partial(_protocol, lead, name) for name in (lead, *_SUBSETS.values())},
        **{
            name: functools.partial(_protocol, name, name)
            for name in Protocols.model_fields
            if name != lead
        },
        "passes": lambda s: _counts(s.strengths),
        "failures": lambda s: _counts(s.labels),
        "ended by": lambda s: _counts(s.ended_by),
        "cost": lambda s: dollars(s.total_cost_usd),
        "  an episode": lambda s: dollars(s.cost_per_episode_usd) if s.cost_per_episode_usd else "",
        "  a solved task": lambda s: (
            dollars(s.cost_per_solved_usd) if s.cost_per_solved_usd else ""
        ),
    }
    made = table("", *(s.agent + "*" * bool(s.privileges) for s in summaries))
    for name, cell in rows.items():
        if any(cells := [cell(summary) for summary in summaries]):
            made.add_row(name, *(plain(text, "bold" if name == lead else "") for text in cells))
    used = [label for label in LABEL_NAMES if any(summary.labels[label] for summary in summaries)]
    notes = ["", "Ranges are 95% intervals."]
    notes += [", ".join(f"{label}: {LABEL_NAMES[label]}" for label in used) + "."] if used else []
    known = {name for summary in summaries for name in summary.subsets}
    if known == {"unflagged"} and all(summary.agent != "oracle" for summary in summaries):
        notes.append("Report a run of the oracle too, for the rate over the tasks that it passes.")
    notes += [
        f"* {s.agent} was given the {', '.join(s.privileges)}." for s in summaries if s.privileges
    ]
    return Group(made, plain("\n".join(notes), "dim"))


def result_line(result: Result) -> Text:
    mark, style = ("PASS", "green") if result.success else (f"FAIL {result.label}", "red")
    if result.status != "graded":
        mark, style = ("ERROR", "yellow") if result.status == "error" else ("SKIP", "yellow")
    name = result.task + (f" #{result.attempt}" if result.attempt > 1 else "")
    why = "" if result.success else (result.reason or result.error or "").partition("\n")[0]
    if result.ended_by == "agent_crash" and result.error:
        why = f"the agent crashed: {result.error.strip().splitlines()[-1]}"
    return Text.assemble((f"{mark:8}", style), plain(name), "  ", plain(why[:200], "dim"))


def verdict_table(verdict: Verdict) -> Group:
    if verdict.label:
        headline = plain(f"FAIL {verdict.label} ({LABEL_NAMES[verdict.label]})", "bold red")
    else:
        headline = plain(f"PASS ({verdict.strength})", "bold green")
    checks = table("", f"{verdict.checks_source} check", "expected", "observed")
    marks = {True: Text("ok", "green"), False: Text("no", "red"), None: Text("--", "yellow")}
    for check in verdict.checks:
        cells = (f"{check.kind} {check.name}", check.expected, check.observed)
        checks.add_row(marks[check.passed], *map(plain, cells))
    rules = [
        f"{name}: {'pass' if passed else 'fail'}"
        for name, passed in verdict.protocols
        if passed is not None
    ]
    notes = [", ".join(rules), *(f"changed code: {patch}" for patch in verdict.patches)]
    body: list[RenderableType] = ["", checks, ""] if verdict.checks else []
    return Group(
        Text.assemble(headline, ": ", plain(verdict.reason)), *body, plain("\n".join(notes), "dim")
    )


def judge_table(summaries: Sequence[Summary], judged: Sequence[Judged]) -> Table:
    def agreement(labels: Judged) -> str:
        kappa = "" if labels.kappa is None else f" (kappa {labels.kappa:.2f})"
        return "" if labels.agreement is None else f"{labels.agreement:.0%}{kappa}"

    made = table(f"model-labelled, by {judged[0].model}", *(summary.agent for summary in summaries))
    made.add_row("failures", *(_counts({**j.labels, "unlabelled": j.unlabelled}) for j in judged))
    made.add_row("agreement with the rules", *map(agreement, judged))
    made.add_row("cost of judging", *(dollars(labels.cost_usd) for labels in judged))
    return made


def check_lines(check: TaskCheck) -> Text:
    marks = {"ok": ("ok", "green"), "broken": ("BROKEN", "red"), "not_runnable": ("SKIP", "yellow")}
    mark, style = marks[check.status]
    right = sum(trial.right for trial in check.trials)
    counts = (
        f"  {right} right and {len(check.trials) - right} wrong answers" if check.trials else ""
    )
    notes = [
        *check.problems,
        *(f"'{key}' is not checked: {why}" for key, why in check.unbound.items()),
    ]
    details = plain("".join(f"\n{'':8}{note}" for note in notes))
    return Text.assemble((f"{mark:8}", style), plain(check.task), (counts, "dim"), details)


def error_rate_table(rates: dict[str, ErrorRates]) -> Table:
    made = table("protocol", "false accepts", "false rejects")
    for name, rate in rates.items():
        accepts = f"{rate.false_accepts} of {rate.wrong_answers}"
        made.add_row(name, accepts, f"{rate.false_rejects} of {rate.right_answers}")
    return made


def _episodes(summary: Summary) -> str:
    others = {
        "in error": summary.errors,
        "not runnable": summary.not_runnable,
        "not run": summary.missing,
    }
    lines = [f"{summary.graded} of {summary.planned} graded", _counts(others)]
    return "\n".join(filter(None, [*lines, "" if summary.complete else "INCOMPLETE"]))


def _protocol(protocol: str, row: str, summary: Summary) -> str:
    subsets = {_SUBSETS[name]: rates for name, rates in summary.subsets.items()}
    if row in subsets:
        return _rate(subsets[row][protocol]) or "no such task"
    return _rate(summary.protocols.get(row))


def _rate(rate: Rate | None) -> str:
    if rate is None:
        return ""
    low, high = (f"{100 * end:.0f}" for end in rate.interval)
    return f"{rate.solved}/{rate.graded} {rate.rate:.1%} ({low}-{high})"


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items() if count)
