"""mlagentbench serve"""

import ipaddress
import socket
from typing import Annotated, Any

from typer import Option

from mlagentbench.cli import options
from mlagentbench.cli.output import show
from mlagentbench.records.errors import InputError


@options.with_sandbox_options
def serve(
    tasks: options.Tasks = "starter",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any that is free.")] = 8000,
    host: Annotated[str, Option(help="Anything but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, Option(envvar="MLAGENTBENCH_TOKEN", help="What every client must send.")
    ] = None,
    max_episodes: Annotated[int, Option(min=1, help="More clients than this are refused.")] = 128,
    idle_seconds: Annotated[
        float, Option(min=1, help="A client that is silent for this long loses its episode.")
    ] = 1800,
    max_steps: options.MaxSteps = 30,
    reward: Annotated[str, Option(metavar="success|score")] = "success",
    checks: Annotated[
        bool, Option("--checks", help="Send each verdict's reason and checks, which hold answers.")
    ] = False,
    stop_on_progress: Annotated[
        bool, Option("--stop-on-progress", help="End grading once long work has shown progress.")
    ] = False,
    **sandboxing: Any,
) -> None:
    """Offer a suite to trainers, through OpenEnv."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not (token or ipaddress.ip_address(address[0]).is_loopback):
            raise InputError(f"--host {host} lets others run code here, so it needs --token")
        listening = socket.create_server(address, family=family, backlog=2048)
    except OSError as error:
        raise InputError(f"can't listen on {host}, port {port}: {error.strerror}") from None
    with listening:
        try:
            from mlagentbench.training import server
        except ModuleNotFoundError:
            raise InputError("`serve` needs OpenEnv: pip install 'openenv>=0.10,<0.11'") from None
        given = {"max_steps": max_steps, "reward": reward, "stop_on_progress": stop_on_progress}
        app = server.make_app(
            max_episodes, idle_seconds, token, tasks=tasks, checks=checks, **given, **sandboxing
        )
        shown = f"[{host}]" if ":" in host else host
        show(f"Serving {tasks} at http://{shown}:{listening.getsockname()[1]}")
        server.run(app, listening)
