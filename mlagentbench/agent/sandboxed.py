"""Runs an agent whose own process is in the sandbox: a command, or a driver in its environment.

There it can't touch the host's files or see its keys, whatever a model makes it do.
"""

import dataclasses
import json
import re
import shlex
import signal
import time
from collections.abc import Callable
from pathlib import Path

from mlagentbench.agent.episode import Episode, Gateway
from mlagentbench.agent.loader import Agent
from mlagentbench.env.state import EpisodeState
from mlagentbench.records.errors import AgentCrashed, HostError
from mlagentbench.sandbox.guest.wire import HOME, PRIVATE
from mlagentbench.sandbox.terminal import render

_FOLDER = f"{PRIVATE}/agent"
_PACKAGE = Path(__file__).parent.parent
_SHIPPED = {
    "__init__.py": "agent/guest/__init__.py",
    "__main__.py": "agent/guest/main.py",
    **{name: name for name in ("agent/episode.py", "records/actions.py", "records/errors.py")},
}
_QUIET = {
    "ANONYMIZED_TELEMETRY": "false",
    "DO_NOT_TRACK": "1",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
}
_POLL_SECONDS = 0.1
_OUTPUT_CHARACTERS = 16_000


class SandboxedAgent:
    def __init__(self, agent: Agent, state: EpisodeState, wait: Callable[[float], bool]) -> None:
        """`wait` pauses, and is true as soon as the episode is over."""
        self._agent, self._state, self._wait = agent, state, wait
        self.output = ""

    def run(self, episode: Episode) -> None:
        sandbox, manifest = self._state.sandbox, self._agent.manifest
        files = {f"{_FOLDER}/files/{name}": data for name, data in self._agent.files.items()}
        variables = self._variables(episode, episode.gateway)
        if manifest.install:
            self._install(episode, manifest.install)
        if command := manifest.command:
            files[variables["PROMPT_FILE"]] = episode.task_prompt.encode(errors="replace")
            command = f'PATH="$PATH:{HOME}/agent/bin"\n{command}'
        else:
            files |= self._driver_files(episode)
            command = _driver_command()
        request = {"op": "launch", "command": command, "variables": variables}
        sizes = {name: len(data) for name, data in files.items()}
        sandbox.request(
            {**request, "files": sizes, "spared": not manifest.command}, b"".join(files.values())
        )
        exit_code = None
        while exit_code is None and not self._wait(_POLL_SECONDS):
            exit_code = sandbox.request({"op": "poll"})[0].get("exit_code")
        said = render(*sandbox.request({"op": "stop_agent"}), _OUTPUT_CHARACTERS)
        self.output = said.replace(episode.gateway.key, "[hidden]")
        if exit_code:
            killed = "\nIt was killed." * (exit_code == 128 + signal.SIGKILL)
            raise AgentCrashed(f"It ended with status {exit_code}.\n{self.output[-3500:]}{killed}")

    def _install(self, episode: Episode, script: str) -> None:
        started = time.monotonic()
        seen = episode.housekeep(f"bash -ec {shlex.quote(script)}")
        self._state.deadline += time.monotonic() - started
        if seen.exit_code:
            raise HostError(f"the install of {self._agent.name} fails:\n{seen.text[-2000:]}")

    def _variables(self, episode: Episode, gateway: Gateway) -> dict[str, str]:
        options = {
            re.sub(r"\W", "_", f"OPTION_{name.upper()}"): value
            for name, value in episode.options.items()
        }
        return {
            **_QUIET,
            **dict.fromkeys(("OPENAI_BASE_URL", "OPENAI_API_BASE"), gateway.url),
            **{k: v if isinstance(v, str) else json.dumps(v) for k, v in options.items()},
            "OPENAI_API_KEY": gateway.key,
            "MODEL": episode.model or "",
            "AGENT_FOLDER": f"{_FOLDER}/files",
            "PROMPT_FILE": f"{_FOLDER}/prompt.md",
            # Linux takes no variable longer than 128 KB.
            "PROMPT": episode.task_prompt.encode(errors="replace")[:130_000]
            .decode(errors="ignore")
            .replace("\0", ""),
        }

    def _driver_files(self, episode: Episode) -> dict[str, bytes]:
        names = (field.name for field in dataclasses.fields(episode) if field.name != "_api")
        module, function = self._agent.manifest.entry_point
        given = {
            "episode": {name: getattr(episode, name) for name in names},
            "gateway": episode.gateway,
            "folder": f"{_FOLDER}/files",
            "module": module,
            "function": function,
        }
        files = {
            f"{_FOLDER}/mlagentbench/{to}": (_PACKAGE / at).read_bytes()
            for to, at in _SHIPPED.items()
        }
        return {**files, f"{_FOLDER}/episode.json": json.dumps(given, default=vars).encode()}


def _driver_command() -> str:
    """With no proxy, the gateway is all that it can reach."""
    unset = ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY", "PYTHONHOME", "PYTHONPATH")
    return f"""
        unset {" ".join(unset)} PROMPT
        export HOME={_FOLDER}/home TMPDIR={_FOLDER}/home
        mkdir $HOME && cd {_FOLDER}
        exec {HOME}/agent/bin/agent -s -X utf8 -m mlagentbench episode.json
    """
