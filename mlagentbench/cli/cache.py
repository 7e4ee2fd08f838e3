"""mlagentbench cache"""

from typing import Annotated, Any

import typer

from mlagentbench.cli import options
from mlagentbench.cli.output import show

app = typer.Typer(help="Work with the cache of downloads.", no_args_is_help=True)


@app.command()
@options.with_sandbox_options
def fill(
    tasks: options.Tasks = "starter",
    task: options.TaskGlobs = None,
    agent: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME_OR_FOLDER", help="Install this agent too. Repeatable."),
    ] = None,
    workers: options.Workers = None,
    **sandboxing: Any,
) -> None:
    """Store all that a suite's references need, so that it can be run with --offline.

    With --replay, all that was served to that run is stored as well.
    """
    from mlagentbench.runs.fill import fill_cache
    from mlagentbench.runs.options import RunOptions

    asked = RunOptions(agent="oracle", tasks=tasks, task=tuple(task or ()), **sandboxing)
    downloads, failed = fill_cache(asked, agent or (), workers)
    megabytes = sum(download.size for download in downloads) / 2**20
    show(
        f"The cache has the images, the repositories and {len(downloads)} downloads ({megabytes:.1f} MB)."
    )
    for result in failed:
        show(
            f"{result.task} may lack some, since its reference failed: {result.error or result.reason}"
        )
    if failed:
        raise typer.Exit(1)
