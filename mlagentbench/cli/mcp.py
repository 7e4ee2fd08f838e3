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
    from mlagentbench.agent.loading import Agent, Manifest
    from mlagentbench.agent.mcp_seat import McpSeat, verdict_line
    from mlagentbench.env.prompt import make_prompt
    from mlagentbench.env.suites import open_suite
    from mlagentbench.host.progress import console
    from mlagentbench.records.result import Settings
    from mlagentbench.report.tables import plain
    from mlagentbench.runs import runner
    from mlagentbench.runs.episodes import Player
    from mlagentbench.runs.store import Store

    suite, seat = open_suite(tasks), McpSeat()
    chosen, provider = (
        suite.one(task),
        options.provider(sandbox, image, network, allow_host, repo_mirror),
    )
    server = seat.server(make_prompt(chosen, max_steps, network, tags=False))
    settings = Settings(
        agent="mcp",
        agent_digest="",
        sandbox=provider.backend.name,
        image=image,
        network=network,
        allow_hosts=tuple(allow_host or ()),
        max_steps=max_steps,
    )
    agent = Agent("mcp", Manifest(metered=False), "", {}, seat.run)
    player, store = (
        Player(agent, None, provider, settings),
        Store(out or options.new_run_folder("mcp")),
    )

    def play() -> None:
        try:
            seat.result.set_result(runner.add_episode(player, suite, chosen, store))
        except BaseException as error:
            seat.result.set_exception(error)

    threading.Thread(target=play, name="episode", daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt):
        server.run("stdio")
    # A client that leaves without finishing has exited, and gives us little time to grade.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    seat.leave()
    result = seat.result.result()
    console.print(plain(f"{verdict_line(result)}\nResults are in {store.path}"))
    if result.status == "error":
        raise typer.Exit(1)
