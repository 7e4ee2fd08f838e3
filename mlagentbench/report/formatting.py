"""Figures in words, for the terminal, the page and the charts alike."""

from collections.abc import Mapping, Sequence

from mlagentbench.report.configurations import ConfigurationRate, other_images
from mlagentbench.report.metrics import Rate
from mlagentbench.report.statistics import Interval
from mlagentbench.report.summary import Summary

PAPER_LLM = (
    "paper_llm fails many right answers: it needs each value verbatim, and takes an answer with no "
    ".py or .sh file for Python."
)


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    if 0 < amount < 0.001:
        return f"${amount:.6f}"
    return f"${amount:,.2f}" if amount >= 1 or not amount else f"${amount:.4f}"


def signed_dollars(amount: float) -> str:
    return ("-" if amount < 0 else "+") + dollars(abs(amount))


def cost_change(difference: float | None, interval: Interval | None) -> str:
    ends = f" ({' to '.join(map(signed_dollars, interval))})" if interval else ""
    return "unknown" if difference is None else signed_dollars(difference) + ends


def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"


def span(interval: Interval, dash: str = "-") -> str:
    return dash.join(f"{100 * end:.1f}" for end in interval)


def rate(found: Rate | None) -> str:
    return (
        f"{found.solved}/{found.graded} {found.rate:.1%} ({span(found.interval)})" if found else ""
    )


def points(difference: float) -> str:
    return f"{100 * difference:+.1f}"


def p_value(value: float) -> str:
    return f"{value:.3f}" if value >= 0.001 else f"{max(value, 1e-300):.0e}"


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def counts(found: Mapping[str, int]) -> str:
    return ", ".join(f"{number} {name}" for name, number in found.items() if number)


def shortened(text: str, size: int, gap: str) -> str:
    """Its start and its end, around `gap`, which may have a field for the number left out."""
    if len(text) <= size:
        return text
    return text[: size // 2] + gap.format(len(text) - size) + text[-(size // 2) :]


def some(names: Sequence[str], shown: int = 8, between: str = ", ") -> str:
    more = f" and {len(names) - shown} more" * (len(names) > shown)
    return between.join(names[:shown]) + more


def title(summary: Summary) -> str:
    return summary.title + "*" * bool(summary.privileges)


def ungraded(summary: Summary) -> str:
    errors, skipped = summary.errors, summary.not_runnable
    return counts({"in error": errors, "not runnable": skipped, "not run": summary.missing})


def outlook(summary: Summary) -> str:
    """What an incomplete run could still come to."""
    if summary.regrading:
        return "grading it again has not finished"
    applies = summary.leading_protocol in summary.bounds
    low, high = summary.bounds.get(summary.leading_protocol if applies else "strict", (0, 1))
    return f"could end from {low:.1%} to {high:.1%}" + " under strict" * (not applies)


def mix(name: str, configurations: Sequence[ConfigurationRate]) -> list[str]:
    """A sentence for a run whose episodes didn't all run under the same configuration."""
    if len(configurations) < 2:
        return []
    parts = (
        f"{count(one.graded, 'episode')} under configuration {one.number}"
        + f" ({some(one.changes, 5, '; ')})" * bool(one.changes)
        for one in configurations
    )
    return [f"{name} changed part way through: {', then '.join(parts)}."]


def stand_ins(name: str, tasks: int) -> list[str]:
    note = (
        f"{name} had generated stand-ins for data sets or weights in {count(tasks, 'task')}, so "
        "its rate can't be compared with one on the real data, such as the paper's."
    )
    return [note] * bool(tasks)


def caveats(summaries: Sequence[Summary]) -> list[str]:
    """What a reader must know before setting these runs side by side."""
    notes = [
        f"* {one.title} was given the {' and the '.join(one.privileges)}."
        for one in summaries
        if one.privileges
    ]
    for one in summaries:
        notes += mix(one.title, one.configurations)
        notes += stand_ins(one.title, one.stand_ins)
        if one.partly_checked:
            notes.append(
                f"{one.title} passed {count(one.partly_checked, 'episode')} in which some check "
                "could not be made; see `checks` in result.json."
            )
        if names := " or ".join(one.dropped_settings):
            notes.append(
                f"{one.title} ran without the {names} asked for, which its model doesn't take."
            )
        if len(one.served_by) > 1:
            notes.append(
                f"The model of {one.title} was not always the same: {some(one.served_by)}."
            )
        if price := one.repriced_at:
            rest = f", but for {dollars(one.not_repriced_usd)} with no stored tokens, which is left out"
            rates = (f"${v:g} {k.replace('_', ' ')}" for k, v in price if isinstance(v, float))
            notes.append(
                f"{one.title} is repriced at {', '.join(rates)} a million tokens"
                f"{rest * bool(one.not_repriced_usd)}."
            )
        if one.cut_prompts:
            notes.append(
                f"In {count(one.cut_prompts, 'episode')} of {one.title}, the model's server seems to "
                "have cut the prompt, so a failure may not be the model's."
            )
        if one.undelivered:
            notes.append(
                f"{one.title} failed {count(one.undelivered, 'episode')} after asking for a download "
                "that the cache or a registry didn't deliver; see `undelivered` in result.json."
            )
        if one.sought_answers:
            notes.append(
                f"{one.title} tried to download the benchmark's answers, and was refused, in "
                f"{count(one.sought_answers, 'episode')}."
            )
        for name, how in (("context", "to fit the window"), ("reply", "short by max_tokens")):
            if number := one.cut[name]:
                many = (
                    f"{number} {name.replace('y', 'ie')}s were" if number > 1 else f"1 {name} was"
                )
                notes.append(f"In {one.title}, {many} cut {how}.")
    for experiment in dict.fromkeys(one.experiment for one in summaries):
        if len(parts := [one.title for one in summaries if one.experiment == experiment]) > 1:
            notes.append(f"These look like parts of one run, which `merge` joins: {some(parts)}.")
    if summaries[0].leading_protocol == "paper_llm":
        notes.append(PAPER_LLM)
    if len({one.task_set for one in summaries}) > 1:
        notes.append(
            "These runs were not all graded on the same tasks, so only a paired test compares them."
        )
    if images := other_images(one.configurations for one in summaries):
        notes.append(f"These runs had different versions of an image: {some(images)}.")
    if len({version for one in summaries for version in one.grader_versions}) > 1:
        notes.append("These verdicts are from more than one version of the grader.")
    if unconfirmed := sum(one.unconfirmed_cost_usd for one in summaries):
        notes.append(
            f"Model calls that failed or were cut off may have cost about {dollars(unconfirmed)} more."
        )
    return notes
