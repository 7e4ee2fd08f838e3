"""Writes the files that `report` is asked for. Charts take a second to import, so they wait."""

from collections.abc import Sequence
from pathlib import Path

from mlagentbench.host.atomic import output_file
from mlagentbench.report.rows import rows_of, write_csv
from mlagentbench.report.summary import Summary, ranked
from mlagentbench.runs.reader import StoredRun


def write_files(
    runs: Sequence[StoredRun],
    summaries: Sequence[Summary],
    *,
    html: Path | None,
    csv: Path | None,
    svg: Path | None,
) -> None:
    if csv:
        with output_file(csv, "--csv") as stream:
            write_csv(rows_of(runs), stream)
    if html:
        from mlagentbench.report.html.render import write_page

        with output_file(html, "--html") as stream:
            write_page(runs, summaries, stream)
    if svg:
        from mlagentbench.report.charts import charts

        for name, text in charts(ranked(summaries)).items():
            with output_file(svg / f"{name}.svg", "--svg") as stream:
                stream.write(text)
