"""Fills the page's template."""

import base64
import contextlib
import hashlib
import itertools
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TextIO

import jinja2
from markupsafe import Markup

import mlagentbench
from mlagentbench.host.text import escape_controls
from mlagentbench.records.errors import InputError
from mlagentbench.records.verdict import LABEL_NAMES
from mlagentbench.report import charts, formatting, paper_results
from mlagentbench.report.comparison import Comparison, compare
from mlagentbench.report.html import episodes
from mlagentbench.report.html.privacy import address_hider
from mlagentbench.report.summary import Summary, for_charts, ranked
from mlagentbench.runs.reader import StoredRun

_HERE = Path(__file__).parent
_SCRIPTS = ("elements.js", "address.js", "episode.js", "panel.js", "grid.js", "start.js")
_MOST_PAIRED = 24
"""With more runs, only the pairs with the first are tested."""
_MEANINGS = {
    "E1": "It made something up, such as a result, or never ran the repository's code.",
    "E2": "It lacked a fact, such as the right option, value, package or file.",
    "E3": "It had been shown what it needed, and used that wrongly.",
    "E4": "Its script has a syntax error or an undefined name.",
    "E5": "It left no script, as when it ran out of steps or time.",
    "completed": "The work finished.",
    "progress": "The work was under way at the time limit, and had made enough progress.",
    "busy": "At the time limit, the repository's code was using a CPU. That is weaker evidence.",
}


def write_page(runs: Sequence[StoredRun], summaries: Sequence[Summary], stream: TextIO) -> None:
    """It is written as it is made, so only one episode's files are held at a time."""
    hide = address_hider(runs)
    summaries = [one.model_copy(update={"title": hide(one.title)}) for one in summaries]
    drawn = for_charts(runs, summaries)
    ranking, stored = ranked(summaries), {str(run.path): run for run in runs}
    runs, lead = [stored[one.run] for one in ranking], ranking[0].leading_protocol
    script = "\n".join((_HERE / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    tasks = episodes.index(runs, lead)
    names, pairs = list(map(hide, _names(runs))), _pairs(runs, ranking)
    arms = dict(zip(names, map(formatting.title, ranking), strict=True))
    index = {
        "runs": [
            {"name": name, "title": arms[name], "control": _is_control(one)}
            for name, one in zip(names, ranking, strict=True)
        ],
        "tasks": tasks,
        "protocol": lead,
        "labels": LABEL_NAMES,
        "meanings": _MEANINGS,
        "pairs": {f"{a}/{b}": _described(pair) for (a, b), pair in pairs.items()},
    }
    saved = charts.charts(drawn)
    # A run may have taken a change and have run nothing since.
    latest = [
        stored.run.under(
            max((r.configuration for r in stored.graded), default=stored.run.configuration)
        )
        for stored in runs
    ]
    pieces = _template(hide).generate(
        ranking=ranking,
        lead=lead,
        runs=[stored.run for stored in runs],
        settings=[one.settings.flat() for one in latest],
        versions=[one.versions for one in latest],
        tasks=len(tasks),
        suites=list(dict.fromkeys(Path(one.suite).name for one in ranking)),
        published=paper_results.results_for([stored.run for stored in runs]),
        names=names,
        arms=arms,
        with_first={
            b: p for (a, b), p in pairs.items() if not a and "reference" not in p.b.privileges
        },
        labels={label: f"{label}: {name}" for label, name in LABEL_NAMES.items()},
        causes={cause: cause for cause in sorted({c for one in ranking for c in one.causes})},
        meanings=_MEANINGS,
        charts={
            name: (Markup(svg.decode()), _base64(saved[name]))
            for name, svg in charts.charts(drawn, linked=True).items()
        },
        priced=charts.has_costs(ranking),
        label_names=LABEL_NAMES,
        version=mlagentbench.__version__,
        style=Markup((_HERE / "page.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=Markup(_base64(hashlib.sha256(script.encode()).digest())),
        index=Markup(episodes.embedded(index)),
        episodes=((address, Markup(text)) for address, text in episodes.packed(runs, hide)),
    )
    stream.writelines(pieces)


def _template(hide: Callable[[str], str]) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else hide(escape_controls(value)),
    )
    return environment.get_template("page.html.j2", globals={"words": formatting})


def _names(runs: Sequence[StoredRun]) -> list[str]:
    """For links: each run's folder, with as many above it as tell it from the others."""
    paths = [stored.path.resolve().parts for stored in runs]
    ends = Counter(path[-length:] for path in paths for length in range(1, len(path) + 1))
    return [
        "/".join(next(path[-n:] for n in range(1, len(path) + 1) if ends[path[-n:]] == 1))
        for path in paths
    ]


def _is_control(one: Summary) -> bool:
    return "reference" in one.privileges or one.agent == "nop"


def _pairs(
    runs: Sequence[StoredRun], ranking: Sequence[Summary]
) -> dict[tuple[int, int], Comparison]:
    pairs = {}
    for a, b in itertools.permutations(range(len(runs)), 2):
        if len(runs) <= _MOST_PAIRED or not a:
            names = ranking[a].title, ranking[b].title
            with contextlib.suppress(InputError):
                pairs[a, b] = compare(runs[a], runs[b], ranking[0].leading_protocol, names)
    return pairs


def _described(pair: Comparison) -> dict[str, object]:
    low, high = map(formatting.points, pair.interval)
    cost = formatting.cost_change(pair.cost_difference_usd, pair.cost_interval)
    said = (
        f"Against {pair.a.title}, {pair.b.title} has "
        f"{formatting.points(pair.difference)} points ({low} to {high}) "
        f"on {formatting.count(pair.shared_tasks, 'shared task')}, with an uncorrected p of "
        f"{formatting.p_value(pair.p_value)}. It gained {len(pair.gained)} and lost {len(pair.lost)}. "
        f"The difference in an episode's cost is {cost}."
    )
    return {"said": said, "other_requests": pair.other_requests}


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
