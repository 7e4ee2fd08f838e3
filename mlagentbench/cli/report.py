"""mlagentbench report"""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mlagentbench.cli import options
from mlagentbench.cli.output import show, show_json
from mlagentbench.host.progress import if_slow
from mlagentbench.records.errors import check_choice

_log = logging.getLogger(__name__)


def report(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Runs, or studies' folders.")],
    as_json: options.AsJson = False,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write a page that works offline.")
    ] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write a row an episode.")] = None,
    svg: Annotated[Path | None, Option(metavar="DIR", help="Write the charts.")] = None,
    pdf: Annotated[Path | None, Option(metavar="DIR", help="Write the charts as PDF.")] = None,
    markdown: Annotated[Path | None, Option(metavar="FILE", help="Write the tables.")] = None,
    latex: Annotated[Path | None, Option(metavar="FILE", help="Write the tables.")] = None,
    reprice: options.Reprice = None,
    by: Annotated[
        list[str] | None,
        Option(metavar="repo|type|tag|label|cause", help="Add a breakdown. Repeatable."),
    ] = None,
    protocol: options.Protocol = None,
    judge: Annotated[
        str | None, Option(metavar="MODEL", help="Have a model label the failures too.")
    ] = None,
    model_arg: options.ModelArgs = None,
    base_url: options.BaseUrl = None,
    price: options.PriceText = None,
) -> None:
    """Show success rates, costs and labels, with runs side by side."""
    from mlagentbench.report.files import write_files
    from mlagentbench.report.judge import judge as label_failures
    from mlagentbench.report.repricing import repriced
    from mlagentbench.report.summary import BREAKDOWNS, summarise
    from mlagentbench.report.terminal.episodes import judge_table
    from mlagentbench.report.terminal.runs import breakdown_table, summary_table
    from mlagentbench.runs.reader import load_runs

    for name in by or ():
        check_choice("breakdown", name, BREAKDOWNS)
    if price and not judge:
        _log.warning("--price is the judge's. To reprice the runs, give --reprice %s", price)
    stored = repriced(load_runs(runs), reprice or ())
    summaries = summarise(stored, protocol)
    model = options.make_model(judge, model_arg, base_url, price) if judge else None
    judged = [label_failures(run, model) for run in stored] if model else []
    if as_json:
        labels = [{"judge": one} for one in judged] or [{}] * len(stored)
        show_json({"runs": [dict(one) | more for one, more in zip(summaries, labels, strict=True)]})
    else:
        show(summary_table(summaries))
        for name in by or ():
            show("", breakdown_table(summaries, name))
        if judged:
            show("", judge_table(summaries, judged))
    files = {"csv": csv, "html": html, "svg": svg, "pdf": pdf, "markdown": markdown, "latex": latex}
    wanted = {kind: path for kind, path in files.items() if path}
    with if_slow("Writing the files"):
        write_files(stored, summaries, by or (), wanted)
    show(*(f"Wrote {path}" for path in wanted.values()), to_stderr=True)
