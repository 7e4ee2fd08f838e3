"""mlagentbench merge"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mlagentbench.cli import options
from mlagentbench.cli.output import show, show_json


def merge(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Runs, or studies' folders.")],
    out: Annotated[Path, Option(metavar="DIR", help="A new folder for the whole.")],
    allow_changes: Annotated[
        bool, Option("--allow-changes", help="Merge though an image, the agent or a task differs.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Make one run or study of parts that have the same settings. The parts are left as they are."""
    from mlagentbench.report.summary import summarise
    from mlagentbench.report.terminal.runs import leaderboard
    from mlagentbench.runs.merge import merge as join
    from mlagentbench.runs.reader import load_runs

    join(runs, out, allow_changes=allow_changes)
    summaries = summarise(load_runs([out]))
    show_json({"runs": summaries}) if as_json else show(leaderboard(summaries))
    show(f"Results are in {out}", to_stderr=as_json)
