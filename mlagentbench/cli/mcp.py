"""mlagentbench mcp"""

import contextlib
import signal
import threading
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from mlagentbench.cli import options


def mcp(
    tasks: options.Tasks = "starter",
    task: options.OneTask = None,
    sandbox: options.SandboxName = "auto",
    image: options.ImageName = None,
    network: options.Network = "public",
    allow_host: options.AllowHosts = None,
    repo_mirror: options.RepoMirrors = None,
    max_steps: options.MaxSteps = 30,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where the result goes. A run gains an episode.")
    ] = None,
) -> None:
    """Serve one task to an MCP client, on standard input and output, and grade the episode."""
    from mlagentbench.agent.loader import Agent
    from mlagentbench.agent.manifest import Manifest
    from mlagentbench.agent.mcp import McpEpisode, verdict_line
    from mlagentbench.env.prompt import make_prompt
    from mlagentbench.host.progress import console
    from mlagentbench.report.terminal.episodes import plain
    from mlagentbench.runs import scheduler
    from mlagentbench.runs.options import RunOptions
    from mlagentbench.runs.plan import make_plan
    from mlagentbench.suites.open import open_suite

    suite, seat, folder = open_suite(tasks), McpEpisode(), out or options.new_run_folder("mcp")
    chosen = suite.one(task)
    where = options.sandboxing(sandbox, image, network, allow_host, repo_mirror)
    asked = RunOptions(task=(chosen.id,), max_steps=max_steps, **where)
    arm = make_plan(asked, folder, suite, Agent("mcp", Manifest(metered=False), "", {}, seat.run))
    server = seat.server(make_prompt(chosen, max_steps, network, tags=False))

    def play() -> None:
        try:
            seat.result.set_result(scheduler.add_episode(arm))
        except BaseException as error:
            seat.result.set_exception(error)

    threading.Thread(target=play, name="episode", daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt):
        server.run("stdio")
    # A client that leaves without finishing has exited, and gives us little time to grade.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    seat.leave()
    result = seat.result.result()
    console.print(plain(f"{verdict_line(result)}\nResults are in {folder}"))
    if result.status == "error":
        raise typer.Exit(1)
