"""mlagentbench study"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mlagentbench.cli import options
from mlagentbench.records.errors import InputError


def study(
    file: Annotated[Path, Argument(metavar="FILE", help="The study, in YAML.")],
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show the plan and the most that it can cost, and stop.")
    ] = False,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Default: runs/NAME, beside the file.")
    ] = None,
    budget: options.RunBudget = None,
    workers: options.Workers = None,
    executor: options.ExecutorName = None,
    keep_files: options.KeepFiles = False,
    sandbox: Annotated[str | None, Option(metavar="auto|docker|bwrap")] = None,
    network: Annotated[str | None, Option(metavar="public|registries|none")] = None,
    repo_mirror: options.RepoMirrors = None,
    as_json: options.AsJson = False,
) -> None:
    """Run a grid of agents, models and options. The same command again resumes it.

    An option given here wins over the file's.
    """
    from mlagentbench.cli import playing
    from mlagentbench.host.progress import console
    from mlagentbench.report.formatting import some
    from mlagentbench.report.terminal.episodes import plain
    from mlagentbench.report.terminal.runs import forecast_table
    from mlagentbench.runs.ledger import read_spending
    from mlagentbench.runs.reader import is_run, runs_in
    from mlagentbench.runs.study.file import load_study
    from mlagentbench.runs.study.forecast import forecast
    from mlagentbench.runs.writer import locked

    mirrors = [mirror.absolute() for mirror in repo_mirror or ()]
    overrides = options.sandboxing(sandbox, None, network, None, mirrors)
    plan = load_study(file, out, overrides | ({"keep_files": True} if keep_files else {}))
    limit, workers = plan.budget if budget is None else budget, workers or plan.workers
    if is_run(plan.folder):
        raise InputError(f"--out: {plan.folder} is a single run; a study needs a folder of its own")
    # An arm that has left the file was paid for all the same.
    former = set(runs_in(plan.folder)) - {arm.folder for arm in plan.arms}
    spent = sum(read_spending(folder).total for folder in former)
    if former:
        names = some(sorted(folder.name for folder in former))
        console.print(
            plain(f"No longer in the file, but still in the budget and in reports: {names}")
        )
    if dry_run:
        found = forecast(plan.arms, limit, options.default_workers(workers), spent)
        if as_json:
            options.print_json(found.model_dump(mode="json"))
        else:
            options.output().print(forecast_table(found), plain(f"Results go to {plan.folder}"))
        return
    with locked(plan.folder):
        pool = playing.make_executor(executor or plan.executor, workers)
        played = playing.play(plan.arms, pool, limit, spent)
    playing.conclude(played, plan.folder, "give the same command again", {} if as_json else None)
