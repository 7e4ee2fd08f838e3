"""Writes the files that `report` is asked for. Charts take a second to import, so they wait."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from mlagentbench.host.atomic import output_file
from mlagentbench.report import tables
from mlagentbench.report.rows import rows_of, write_csv
from mlagentbench.report.summary import Summary, for_charts
from mlagentbench.runs.reader import StoredRun


def write_files(
    runs: Sequence[StoredRun],
    summaries: Sequence[Summary],
    breakdowns: Sequence[str],
    wanted: Mapping[str, Path],
) -> None:
    """`wanted` has a file or a folder under the name of each option."""
    for kind, path in wanted.items():
        if kind in ("svg", "pdf"):
            from mlagentbench.report.charts import charts

            for name, data in charts(for_charts(runs, summaries), kind).items():
                with output_file(path / f"{name}.{kind}", f"--{kind}") as stream:
                    stream.buffer.write(data)
            continue
        with output_file(path, f"--{kind}") as stream:
            if kind == "csv":
                write_csv(rows_of(runs), stream)
            elif kind == "html":
                from mlagentbench.report.html.render import write_page

                write_page(runs, summaries, stream)
            else:
                written = tables.latex if kind == "latex" else tables.markdown
                stream.write(written(tables.tables(summaries, breakdowns)))
