"""Fills the page's template."""

import base64
import contextlib
import hashlib
from collections.abc import Sequence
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
from mlagentbench.report.summary import Summary, ranked
from mlagentbench.runs.reader import StoredRun

_HERE = Path(__file__).parent
_SCRIPTS = ("elements.js", "episode.js", "grid.js")


def write_page(runs: Sequence[StoredRun], summaries: Sequence[Summary], stream: TextIO) -> None:
    """It is written as it is made, so only one episode's files are held at a time."""
    ranking, stored = ranked(summaries), {str(run.path): run for run in runs}
    runs, lead = [stored[one.run] for one in ranking], ranking[0].leading_protocol
    script = "\n".join((_HERE / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    tasks = episodes.index(runs, lead)
    index = {"runs": list(map(formatting.title, ranking)), "tasks": tasks, "labels": LABEL_NAMES}
    # A run may have taken a change and have run nothing since.
    latest = [
        stored.run.under(
            max((r.configuration for r in stored.graded), default=stored.run.configuration)
        )
        for stored in runs
    ]
    pieces = _template().generate(
        ranking=ranking,
        lead=lead,
        runs=[stored.run for stored in runs],
        settings=[one.settings.flat() for one in latest],
        versions=[one.versions for one in latest],
        tasks=len(tasks),
        suites=list(dict.fromkeys(Path(one.suite).name for one in ranking)),
        published=paper_results.results_for([stored.run for stored in runs]),
        pairs=_against_the_first(runs, ranking),
        charts={
            name: (Markup(svg), _base64(svg.encode()))
            for name, svg in charts.charts(ranking).items()
        },
        priced=charts.has_costs(ranking),
        label_names=LABEL_NAMES,
        version=mlagentbench.__version__,
        style=Markup((_HERE / "page.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=Markup(_base64(hashlib.sha256(script.encode()).digest())),
        index=Markup(episodes.embedded(index)),
        episodes=((address, Markup(text)) for address, text in episodes.packed(runs)),
    )
    stream.writelines(pieces)


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else escape_controls(value),
    )
    return environment.get_template("page.html.j2", globals={"words": formatting})


def _against_the_first(
    runs: Sequence[StoredRun], ranking: Sequence[Summary]
) -> dict[int, Comparison]:
    pairs = {}
    for number, one in enumerate(ranking):
        if number and "reference" not in one.privileges:
            with contextlib.suppress(InputError):
                pairs[number] = compare(runs[0], runs[number], one.leading_protocol)
    return pairs


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
