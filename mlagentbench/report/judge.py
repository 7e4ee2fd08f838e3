"""The paper's way to label failures: a model reads each episode.

Its labels are stored apart from the results, and never touch a verdict.
"""

import functools
import json
import re
from collections import Counter
from typing import Any, Literal

from mlagentbench.host.prompts import render_prompt
from mlagentbench.models.model import Model
from mlagentbench.models.retries import Caller
from mlagentbench.records.base import Record, digest
from mlagentbench.records.errors import ContextOverflow
from mlagentbench.records.result import Result
from mlagentbench.report.formatting import shortened
from mlagentbench.runs.reader import StoredRun
from mlagentbench.runs.writer import RunWriter

_SIZES = ((2000, 30), (300, 6))
"""Characters of each text and steps shown: at first, and if that overflows the judge's window."""


class Judgement(Record):
    format: Literal[1] = 1
    labelled_by: Literal["model"] = "model"
    model: str
    task: str
    attempt: int
    label: str | None
    """None if the reply named no label."""
    reply: str
    cost_usd: float | None


class Judged(Record):
    """A judge's labels for a run, and how far they agree with the rules."""

    labelled_by: Literal["model"] = "model"
    model: str
    labels: dict[str, int]
    unlabelled: int
    agreement: float | None
    kappa: float | None
    """Cohen's kappa: the agreement beyond what chance would give."""
    cost_usd: float | None


def judge(stored: StoredRun, model: Model) -> Judged:
    """Each failure is sent once. Later reports read the stored judgement."""
    failures = [result for result in stored.results if result.label]
    judgements = [_judgement(stored, result, model) for result in failures]
    pairs = [(r.label, j.label) for r, j in zip(failures, judgements, strict=True) if j.label]
    rules, given = Counter(str(a) for a, _ in pairs), Counter(b for _, b in pairs)
    agreement = kappa = None
    if pairs:
        agreement = sum(a == b for a, b in pairs) / len(pairs)
        chance = sum(rules[label] * given[label] for label in rules) / len(pairs) ** 2
        kappa = (agreement - chance) / (1 - chance) if chance < 1 else None
    costs = [judgement.cost_usd for judgement in judgements]
    return Judged(
        model=model.name,
        labels=dict(sorted(given.items())),
        unlabelled=len(failures) - len(pairs),
        agreement=agreement,
        kappa=kappa,
        cost_usd=None if None in costs else sum(filter(None, costs)),
    )


def _judgement(stored: StoredRun, result: Result, model: Model) -> Judgement:
    store = RunWriter(stored.path)
    prompts = [_prompt(stored, result, *size) for size in _SIZES]
    name = f"judgements/{digest(model.name, result.task, result.attempt, prompts[0])}.json"
    if known := store.load(Judgement, name):
        return known
    text, cost = "", 0.0 if model.price else None
    for prompt in prompts:
        try:
            reply = model.complete([{"role": "user", "content": prompt}], None, Caller(seed=0))
        except ContextOverflow:
            continue
        text, cost = reply.text, reply.cost_usd
        break
    stated, mentioned = (
        re.findall(r"(?i)label\W*(E[1-5])\b", text),
        set(re.findall(r"\bE[1-5]\b", text)),
    )
    label = stated[-1].upper() if stated else mentioned.pop() if len(mentioned) == 1 else None
    made = Judgement(
        model=model.name,
        task=result.task,
        attempt=result.attempt,
        label=label,
        reply=text,
        cost_usd=cost,
    )
    store.write_record(made, name)
    return made


def _prompt(stored: StoredRun, result: Result, characters: int, steps: int) -> str:
    """The rules' own label and reason are left out, so that agreement means something."""

    cut = functools.partial(shortened, size=characters, gap=" [...] ")
    first, *taken = stored.trajectory(result)["steps"] or [{"message": ""}]
    shown: list[dict[str, Any]] = [
        {
            "said": cut(step["message"]),
            "actions": [cut(json.dumps(call["arguments"])) for call in step.get("tool_calls", ())],
            "results": [
                cut(seen["content"]) for seen in step.get("observation", {}).get("results", ())
            ],
        }
        for step in taken[-steps:]
    ]
    return render_prompt(
        "report/judge.md.j2",
        task=cut(first["message"].partition("# Actions")[0], size=4 * characters),
        steps=shown,
        script=cut(stored.text(result, "run.sh") or "") or "(there is none)",
        log=cut(stored.text(result, "grade.log") or ""),
        checks=[check for check in result.checks or () if check.passed is False],
    )
