"""mlagentbench report"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mlagentbench.cli import options
from mlagentbench.cli.output import show, show_json
from mlagentbench.records.errors import check_choice


def report(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Runs, or studies' folders.")],
    as_json: options.AsJson = False,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write a page that works offline.")
    ] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write a row an episode.")] = None,
    svg: Annotated[Path | None, Option(metavar="DIR", help="Write the charts.")] = None,
    by: Annotated[
        list[str] | None, Option(metavar="repo|type|tag|label", help="Add a breakdown. Repeatable.")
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
    from mlagentbench.report.summary import BREAKDOWNS, summarise
    from mlagentbench.report.terminal.episodes import judge_table
    from mlagentbench.report.terminal.runs import breakdown_table, summary_table
    from mlagentbench.runs.reader import load_runs

    for name in by or ():
        check_choice("breakdown", name, BREAKDOWNS)
    stored = load_runs(runs)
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
    write_files(stored, summaries, html=html, csv=csv, svg=svg)
    show(*(f"Wrote {written}" for written in (csv, html, svg) if written), to_stderr=True)
