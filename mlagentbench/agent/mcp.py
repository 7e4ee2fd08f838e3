"""Lets an MCP client be the agent of one episode."""

import threading
from concurrent.futures import Future
from typing import TYPE_CHECKING

from mlagentbench.agent.episode import Episode
from mlagentbench.records.actions import Action, Bash, Exit, IPython
from mlagentbench.records.errors import EpisodeOver, InputError
from mlagentbench.records.result import Result

if TYPE_CHECKING:
    from mcp.server import MCPServer

_HOW = "Use the bash and ipython tools to carry out this task, and then call finish.\n\n"


class McpEpisode:
    """The episode runs on another thread, with `run` as its agent."""

    def __init__(self) -> None:
        self.result: Future[Result] = Future()
        self._episode: Episode | None = None
        self._begun, self._left = threading.Event(), threading.Event()
        self.result.add_done_callback(lambda _: self._begun.set())

    def run(self, episode: Episode) -> None:
        self._episode = episode
        self._begun.set()
        self._left.wait()

    def disconnect(self) -> None:
        self._left.set()

    def server(self, prompt: str) -> "MCPServer":
        """It answers at once. Its tools wait for the sandbox, which may have yet to be built."""
        try:
            from mcp.server import MCPServer
            from mcp.server.mcpserver.exceptions import ToolError
        except ImportError:
            raise InputError("`mcp` needs the MCP SDK: pip install 'mcp>=2,<3'") from None
        server = MCPServer("mlagentbench", instructions=_HOW + prompt, log_level="WARNING")
        tool = server.tool(structured_output=False)

        def act(kind: type[Bash | IPython | Exit], *given: object) -> str:
            try:
                return self._act(kind(*given))  # type: ignore[arg-type]
            except Exception as error:
                raise ToolError(str(error)) from None

        @tool
        @server.prompt()
        def task() -> str:
            """The task to carry out. Read it first."""
            return _HOW + prompt

        @tool
        def bash(command: str, timeout: float | None = None) -> str:
            """Run a command in the sandbox's persistent shell. It has no input to read."""
            return act(Bash, command, timeout)

        @tool
        def ipython(code: str, timeout: float | None = None) -> str:
            """Run a cell in the sandbox's persistent IPython kernel."""
            return act(IPython, code, timeout)

        @tool
        def finish() -> str:
            """End the episode, and have run.sh graded."""
            return act(Exit)

        return server

    def _act(self, action: Action) -> str:
        self._begun.wait()
        text = "[The episode is over.]"
        try:
            if self._episode and not (seen := self._episode.step(action)).done:
                return seen.text
            text = seen.text if self._episode else text
        except EpisodeOver:
            pass
        self.disconnect()
        return f"{text}\n{verdict_line(self.result.result())}"


def verdict_line(result: Result) -> str:
    if result.status != "graded":
        return f"It was not graded: {result.error}"
    return f"{result.outcome}: {result.reason}"
