"""What the speed benchmark compares. Each is a context manager that gives a function to run with."""

import asyncio
import contextlib
import logging
import os
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import gymnasium

from mlagentbench import Bash, IPython, Task
from mlagentbench.sandbox.backends.bwrap import command

Run = Callable[[str], str]
IMAGE = str(Path(__file__).parent / "image")
TINY = Path(__file__).parent.parent / "tests/cases/grader/tasks.yaml"
_PROMPT = "<<ready>>"


def make_environment(backend: str) -> gymnasium.Env:
    return gymnasium.make(
        "mlagentbench:MLAgentBench-v0",
        tasks=TINY,
        sandbox=backend,
        image=IMAGE,
        network="none",
        max_steps=10**9,
    )


@contextlib.contextmanager
def ours(
    env: gymnasium.Env, task: Task | str = "train", action: type[Bash | IPython] = Bash
) -> Iterator[Run]:
    with env:
        env.reset(options={"task": task})
        yield lambda code: env.step(action(code))[0]


@contextlib.contextmanager
def mini_swe_agent(image: str) -> Iterator[Run]:
    os.environ["MSWEA_SILENT_STARTUP"] = "1"
    from minisweagent.environments.docker import DockerEnvironment

    logging.getLogger("minisweagent").setLevel(logging.ERROR)
    box = DockerEnvironment(image=image, run_args=["--rm", "--network=none", "--entrypoint="])
    try:
        yield lambda command: box.execute({"command": command})["output"]
    finally:
        # Its own clean-up goes on in the background, and would slow what is measured next.
        subprocess.run(["docker", "rm", "--force", box.container_id], capture_output=True)
        box.container_id = None


@contextlib.contextmanager
def swe_rex(image: str) -> Iterator[Run]:
    os.environ["SWE_REX_LOG_STREAM_LEVEL"] = "ERROR"
    from swerex.deployment.docker import DockerDeployment
    from swerex.runtime.abstract import BashAction, CreateBashSessionRequest

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    # The host's network works on an engine with no bridge, and is the peer's quickest.
    arguments = ["--network=host", "--entrypoint=", f"--env=PORT={port}"]
    box = DockerDeployment(image=image, pull="never", port=port, docker_args=arguments)
    with asyncio.Runner() as runner:

        def run(command: str) -> str:
            action = BashAction(command=command, timeout=600)
            return runner.run(box.runtime.run_in_session(action)).output

        try:
            runner.run(box.start())
            runner.run(box.runtime.create_session(CreateBashSessionRequest()))
            yield run
        finally:
            runner.run(box.stop())


@contextlib.contextmanager
def bare_shell(layers: tuple[str, ...]) -> Iterator[Run]:
    """The floor: bash in bubblewrap, on pipes, with nothing that a hard command would need."""
    root = [
        *command.overlay(layers),
        "--tmp-overlay",
        "/",
        "--proc",
        "/proc",
        "--dev",
        "/dev",
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with command.launch(root, ["bash"], **pipes) as shell:

        def run(command: str) -> str:
            shell.stdin.write(f"{command}; printf '{_PROMPT}'\n".encode())
            output = bytearray()
            while not output.endswith(_PROMPT.encode()):
                output += shell.stdout.read(2**20)
            return output.decode().removesuffix(_PROMPT)

        yield run


@contextlib.contextmanager
def bare_kernel() -> Iterator[Run]:
    from jupyter_client.manager import run_kernel

    with run_kernel(stderr=subprocess.DEVNULL, env={"PATH": os.path.dirname(sys.executable)}) as kc:

        def run(code: str) -> str:
            shown = []
            kc.execute_interactive(code, output_hook=lambda m: shown.append(m["content"]))
            return "".join(content.get("text", "") for content in shown)

        yield run
