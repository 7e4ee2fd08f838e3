"""mlagentbench report"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from mlagentbench.cli import options
from mlagentbench.records.errors import InputError, suggestion

if TYPE_CHECKING:
    from rich.console import RenderableType

    from mlagentbench.report.summary import Summary
    from mlagentbench.runs.reader import StoredRun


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
    from mlagentbench.report import judge as judging
    from mlagentbench.report.summary import BREAKDOWNS, summarise
    from mlagentbench.report.terminal.episodes import judge_table
    from mlagentbench.report.terminal.runs import breakdown_table, summary_table
    from mlagentbench.runs.reader import load_runs

    for name in set(by or ()) - BREAKDOWNS.keys():
        raise InputError(f"--by: unknown breakdown '{name}'. {suggestion(name, BREAKDOWNS)}")
    stored = load_runs(runs)
    summaries = summarise(stored, protocol)
    model = options.make_model(judge, model_arg, base_url, price) if judge else None
    judged = [judging.judge(run, model) for run in stored] if model else []
    if as_json:
        entries = [summary.model_dump(mode="json") for summary in summaries]
        for entry, labels in zip(entries, judged, strict=False):
            entry["judge"] = labels.model_dump(mode="json")
        options.print_json({"runs": entries})
    else:
        tables: list[RenderableType] = [breakdown_table(summaries, name) for name in by or ()]
        tables += [judge_table(summaries, judged)] if judged else []
        options.output().print(summary_table(summaries))
        for table in tables:
            options.output().print("", table, sep="\n")
    _write_files(stored, summaries, html, csv, svg)


def _write_files(
    stored: "list[StoredRun]",
    summaries: "list[Summary]",
    html: Path | None,
    csv: Path | None,
    svg: Path | None,
) -> None:
    from mlagentbench.host.atomic import output_file
    from mlagentbench.host.progress import console
    from mlagentbench.report.rows import rows_of, write_csv
    from mlagentbench.report.summary import ranked
    from mlagentbench.report.terminal.episodes import plain

    if csv:
        with output_file(csv, "--csv") as stream:
            write_csv(rows_of(stored), stream)
    if html:
        from mlagentbench.report.html.render import write_page

        with output_file(html, "--html") as stream:
            write_page(stored, summaries, stream)
    if svg:
        from mlagentbench.report.charts import charts

        for name, text in charts(ranked(summaries)).items():
            with output_file(svg / f"{name}.svg", "--svg") as stream:
                stream.write(text)
    for written in filter(None, (csv, html, svg)):
        console.print(plain(f"Wrote {written}"))
