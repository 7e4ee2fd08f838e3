"""mlagentbench report"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from mlagentbench.cli import options


def report(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Folders that `run` wrote.")],
    as_json: options.AsJson = False,
) -> None:
    """Show success rates, costs and labels, with runs side by side."""
    from mlagentbench.report.summary import summarise
    from mlagentbench.report.tables import summary_table
    from mlagentbench.runs.store import load_run

    summaries = [summarise(load_run(path)) for path in runs]
    if as_json:
        options.print_json({"runs": [summary.model_dump(mode="json") for summary in summaries]})
    else:
        options.output().print(summary_table(summaries))
