"""mlagentbench regrade"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from mlagentbench.cli import options
from mlagentbench.cli.output import show, show_json


def regrade(
    run: Annotated[Path, Argument(metavar="RUN", help="A run or a study made with --keep-files.")],
    tasks: Annotated[
        str | None, Option(metavar="SUITE_OR_PATH", help="Where its tasks are, if they have moved.")
    ] = None,
    sandbox: Annotated[
        str | None, Option(metavar="auto|docker|bwrap", help="Default: the run's own.")
    ] = None,
    repo_mirror: options.RepoMirrors = None,
    workers: options.Workers = None,
    as_json: options.AsJson = False,
) -> None:
    """Grade a run again, with today's grader and checks. No model is called."""
    from mlagentbench.report.terminal.episodes import regrade_lines
    from mlagentbench.runs.regrade import regrade_runs

    outcomes = []
    for outcome in regrade_runs(run, tasks, sandbox, repo_mirror or (), workers):
        outcomes.append(outcome)
        if not as_json:
            show(regrade_lines(outcome))
    if as_json:
        show_json({"runs": outcomes})
    if any(outcome.left for outcome in outcomes):
        raise typer.Exit(1)
