"""mlagentbench study"""

import functools
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import mlagentbench
from mlagentbench.cli import options
from mlagentbench.cli.output import run_and_show, show, show_json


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
    wait_for_gpus: options.WaitForGpus = False,
    keep_files: options.KeepFiles = False,
    allow_changes: options.AllowChanges = False,
    sandbox: Annotated[str | None, Option(metavar="auto|docker|bwrap")] = None,
    network: Annotated[str | None, Option(metavar="public|registries|none")] = None,
    repo_mirror: options.RepoMirrors = None,
    offline: options.Offline = False,
    replay: options.Replayed = None,
    fast_installs: options.FastInstalls = True,
    as_json: options.AsJson = False,
) -> None:
    """Run a grid of agents, models and options. The same command again resumes it.

    An option given here wins over the file's.
    """
    keywords: dict[str, Any] = {
        "out": out,
        "budget": budget,
        "workers": workers,
        "executor": executor,
        "wait_for_gpus": wait_for_gpus or None,
        "keep_files": keep_files or None,
        "allow_changes": allow_changes or None,
        "sandbox": sandbox,
        "network": network,
        "repo_mirrors": repo_mirror or None,
        "offline": offline or None,
        "replay": replay,
        "fast_installs": None if fast_installs else False,
    }
    if not dry_run:
        start = functools.partial(mlagentbench.run_study, file, **keywords)
        run_and_show(start, study=True, json_keys={} if as_json else None)
        return
    found = mlagentbench.run_study(file, dry_run=True, **keywords)
    show_json(found) if as_json else show(found, f"Results go to {found.folder}")
