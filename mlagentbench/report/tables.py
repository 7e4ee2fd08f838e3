"""The leaderboard and its breakdowns, as Markdown and as LaTeX."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from mlagentbench.host.text import escape_controls
from mlagentbench.report import formatting
from mlagentbench.report.formatting import dollars, percent, span
from mlagentbench.report.metrics import Group, Rate
from mlagentbench.report.summary import Summary, ranked

_MATH = {
    unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('lambda', 'lamda')}"): name
    for name in "alpha beta gamma delta epsilon eta theta kappa lambda mu pi rho sigma tau".split()  # noqa: SIM905
} | {"≥": "geq", "≤": "leq"}
_DASH = "\u2013"
_LATEX = {
    **{sign: f"$\\{name}$" for sign, name in _MATH.items()},
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "-": "-{}",
    "·": r"\textperiodcentered{}",
    _DASH: "--",
    "\ufffd": "?",
}


@dataclass(frozen=True)
class TextTable:
    caption: str
    rows: list[list[str]]
    """The first has the headings."""


def tables(summaries: Sequence[Summary], breakdowns: Sequence[str]) -> list[TextTable]:
    ranking = ranked(summaries)
    lead = ranking[0].leading_protocol
    headings = ["Agent", "Solved", "Rate (95% CI)", "$/episode", "$/solved"]
    caption = " ".join([f"Success under the {lead} protocol.", *formatting.caveats(ranking)])
    found = [TextTable(caption, [[*headings, "Steps"], *map(_row, ranking)])]
    for by in breakdowns:
        names = sorted({name for one in ranking for name in one.breakdowns[by]})
        counted = by in ("label", "cause")
        rows = [
            [name, *(_cell(one.breakdowns[by].get(name), lead, counted) for one in ranking)]
            for name in names
        ]
        what = "Failures under the strict" if counted else f"Success under the {lead}"
        found.append(TextTable(f"{what} protocol, by {by}.", [[by, *map(_name, ranking)], *rows]))
    return found


def markdown(found: Sequence[TextTable]) -> str:
    def text(cell: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", _one_line(cell))

    def table(one: TextTable) -> str:
        head, *body = (f"| {' | '.join(map(text, row))} |" for row in one.rows)
        rule = "|---|" + "--:|" * (len(one.rows[0]) - 1)
        return "\n".join([head, rule, *body, "", text(one.caption), ""])

    return "\n".join(map(table, found))


def latex(found: Sequence[TextTable]) -> str:
    def text(cell: str) -> str:
        escaped = "".join(_LATEX.get(sign, sign) for sign in _one_line(cell))
        # Only two hyphens in a row would become a dash.
        return re.sub(r"-\{\}(?!-)", "-", escaped)

    def table(one: TextTable) -> str:
        head, *body = (" & ".join(map(text, row)) + r" \\" for row in one.rows)
        lines = [
            *(r"\begin{table}", r"\centering\small", rf"\caption{{{text(one.caption)}}}"),
            r"\providecommand{\resizebox}[3]{#3}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{l{'r' * (len(one.rows[0]) - 1)}}}",
            *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
            *(r"\end{tabular}}", r"\end{table}", ""),
        ]
        return "\n".join(lines)

    return "\n".join(
        [r"% Needs booktabs. With graphicx, a wide table shrinks to fit.", *map(table, found)]
    )


def _one_line(text: str) -> str:
    return " ".join(escape_controls(text).split())


def _name(one: Summary) -> str:
    return formatting.title(one) + " (incomplete)" * (not one.complete)


def _row(one: Summary) -> list[str]:
    lead = one.lead
    return [
        _name(one),
        f"{lead.solved}/{lead.graded}" if lead else "",
        _rate(lead),
        dollars(one.cost_per_episode_usd) if one.graded else "",
        dollars(one.cost_per_lead_pass) if lead and lead.solved else "",
        f"{one.steps.mean:.1f}" if one.steps else "",
    ]


def _cell(found: Group | None, lead: str, counted: bool) -> str:
    if counted:
        return str(found.graded if found else 0)
    return _rate(found.protocols[lead]) if found else ""


def _rate(found: Rate | None) -> str:
    return f"{percent(found.rate)} ({span(found.interval, _DASH)})" if found else ""
