"""mlagentbench mcp"""

import contextlib
import signal
import threading
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from mlagentbench.cli import options
from mlagentbench.cli.output import show


@options.with_sandbox_options
def mcp(
    tasks: options.Tasks = "starter",
    task: options.OneTask = None,
    max_steps: options.MaxSteps = 30,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where the result goes. A run gains an episode.")
    ] = None,
    allow_changes: options.AllowChanges = False,
    **sandboxing: Any,
) -> None:
    """Serve one task to an MCP client, on standard input and output, and grade the episode."""
    from mlagentbench.agent.loader import Agent
    from mlagentbench.agent.manifest import Manifest
    from mlagentbench.agent.mcp import McpEpisode, verdict_line
    from mlagentbench.env.prompt import make_prompt
    from mlagentbench.runs.options import RunOptions
    from mlagentbench.runs.plan import new_run_folder, plan_run
    from mlagentbench.runs.scheduler import add_episode
    from mlagentbench.suites.open import open_suite

    suite, served, folder = open_suite(tasks), McpEpisode(), out or new_run_folder("mcp")
    chosen = suite.one(task)
    asked = RunOptions(task=(chosen.id,), max_steps=suite.steps(max_steps), **sandboxing)
    plan = plan_run(asked, folder, suite, Agent("mcp", Manifest(metered=False), "", {}, served.run))
    server = served.server(make_prompt(chosen, plan.max_steps, asked, tags=False))

    def run() -> None:
        try:
            served.result.set_result(add_episode(plan, allow_changes=allow_changes))
        except BaseException as error:
            served.result.set_exception(error)

    threading.Thread(target=run, name="episode", daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt):
        server.run("stdio")
    # A client that leaves without finishing has exited, and gives us little time to grade.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    served.disconnect()
    result = served.result.result()
    show(verdict_line(result), f"Results are in {folder}", to_stderr=True)
    if result.status == "error":
        raise typer.Exit(1)
