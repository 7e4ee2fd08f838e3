"""Tables of episodes and tasks."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from mlagentbench.authoring.validate import ErrorRates, TaskCheck, Trial
from mlagentbench.host.text import plain
from mlagentbench.records.result import Result
from mlagentbench.records.verdict import LABEL_NAMES, Verdict
from mlagentbench.report.formatting import count, counts, dollars
from mlagentbench.report.judge import Judged
from mlagentbench.report.summary import Summary
from mlagentbench.report.terminal.display import table
from mlagentbench.runs.regrade import Regraded


def _mark(result: Result) -> Text:
    if result.status != "graded":
        return Text("ERROR" if result.status == "error" else "SKIP", "yellow")
    return Text(result.outcome, "green" if result.success else "red")


def result_line(result: Result, run: str = "") -> Text:
    name = result.task + (f" #{result.attempt}" if result.attempt > 1 else "")
    why = "" if result.success else (result.reason or result.error or "").partition("\n")[0]
    if result.ended_by == "agent_crash":
        last = (result.crash or "").strip().rpartition("\n")[2]
        why = f"the agent crashed (the rest is in its result.json): {last}"
    (shown := _mark(result)).align("left", 8)
    return Text.assemble(shown, plain(f"{run}  {name}".strip()), plain(f"  {why[:200]}", "dim"))


def verdict_table(verdict: Verdict) -> Group:
    if verdict.label:
        headline = plain(
            f"FAIL {verdict.label} ({verdict.cause or LABEL_NAMES[verdict.label]})", "bold red"
        )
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
    rules += [] if verdict.score is None else [f"score: {verdict.score:g}"]
    notes = [", ".join(rules), *(f"changed code: {patch}" for patch in verdict.patches)]
    body: list[RenderableType] = ["", checks, ""] if verdict.checks else []
    return Group(
        Text.assemble(headline, ": ", plain(verdict.reason)), *body, plain("\n".join(notes), "dim")
    )


def judge_table(summaries: Sequence[Summary], judged: Sequence[Judged]) -> Table:
    def agreement(labels: Judged) -> str:
        kappa = "" if labels.kappa is None else f" (kappa {labels.kappa:.2f})"
        return "" if labels.agreement is None else f"{labels.agreement:.0%}{kappa}"

    made = table(f"model-labelled, by {judged[0].model}", *(summary.title for summary in summaries))
    made.add_row("failures", *(counts({**j.labels, "unlabelled": j.unlabelled}) for j in judged))
    made.add_row("agreement with the rules", *map(agreement, judged))
    made.add_row("cost of judging", *(dollars(labels.cost_usd) for labels in judged))
    return made


def trial_line(task: str, trial: Trial) -> Text:
    outcome = "passes" if trial.protocols.strict else f"fails ({trial.cause})"
    line = f"{'':8}{task}: {trial.name}: {outcome}{', WRONGLY' * trial.misjudged}"
    line += ", as before" * trial.remembered
    return plain(line, "red" if trial.misjudged else "dim")


def check_lines(check: TaskCheck) -> Text:
    marks = {"ok": ("ok", "green"), "broken": ("BROKEN", "red"), "not_runnable": ("SKIP", "yellow")}
    word, style = marks[check.status]
    right = sum(trial.right for trial in check.trials)
    tried = f"  {right} right and {len(check.trials) - right} wrong answers" if check.trials else ""
    notes = [
        *check.problems,
        *check.doubts,
        *(f"'{key}' is not checked: {why}" for key, why in check.unbound.items()),
    ]
    details = plain("".join(f"\n{'':8}{note}" for note in notes))
    return Text.assemble((f"{word:8}", style), plain(check.task), (tried, "dim"), details)


def error_rate_table(rates: dict[str, ErrorRates]) -> Table:
    made = table("protocol", "false accepts", "false rejects")
    for name, rate in rates.items():
        accepts = f"{rate.false_accepts} of {rate.wrong_answers}"
        made.add_row(name, accepts, f"{rate.false_rejects} of {rate.right_answers}")
    return made


def regrade_lines(done: Regraded) -> str:
    lines = [f"{done.run}: {count(done.regraded, 'episode')} graded again"]
    lines += [f"  {name}: {change}" for name, change in done.changed.items()] or [
        "  No verdict changed."
    ]
    lines += [f"  {name} is as it was: {why}" for name, why in done.left.items()]
    return "\n".join(lines)
