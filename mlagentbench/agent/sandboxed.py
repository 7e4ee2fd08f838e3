"""Runs an agent whose own process is in the sandbox: a command, or an adapter with its own Python.

There it can't touch the host's files or see its keys, whatever a model makes it do.
"""

import json
import re
import shlex
import signal
import time
from pathlib import Path

from mlagentbench.agent.episode import Episode, Gateway
from mlagentbench.agent.loader import Agent
from mlagentbench.env.state import EpisodeState
from mlagentbench.env.trajectory import Trajectory
from mlagentbench.records.errors import AgentCrashed, HostError
from mlagentbench.sandbox.guest.wire import HOME, PRIVATE
from mlagentbench.sandbox.terminal import render

_FOLDER = f"{PRIVATE}/agent"
_PACKAGE = Path(__file__).parent.parent
_SHIPPED = {
    "__init__.py": "agent/guest/__init__.py",
    "__main__.py": "agent/guest/main.py",
    **{name: name for name in ("agent/episode.py", "agent/adapters.py")},
    **{name: name for name in ("records/actions.py", "records/errors.py")},
}
_QUIET = {
    "ANONYMIZED_TELEMETRY": "false",
    "DO_NOT_TRACK": "1",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
}
_POLL_SECONDS = 0.1
_OUTPUT_CHARACTERS = 16_000


def run_in_sandbox(
    agent: Agent, episode: Episode, state: EpisodeState, trajectory: Trajectory
) -> None:
    """Return when its process or the episode has ended. Raises AgentCrashed if the process failed."""
    sandbox, manifest = state.sandbox, agent.manifest
    files = {f"{_FOLDER}/files/{name}": data for name, data in agent.files.items()}
    variables = _variables(episode, episode.gateway)
    if manifest.install:
        started = time.monotonic()
        seen = episode.housekeep(f"bash -ec {shlex.quote(manifest.install)}")
        state.extend(time.monotonic() - started)
        if seen.exit_code:
            raise HostError(f"the install of {agent.name} fails:\n{seen.text[-2000:]}")
    if manifest.command:
        files[variables["PROMPT_FILE"]] = episode.task_prompt.encode(errors="replace")
        command = f'PATH="$PATH:{HOME}/agent/bin"\n{manifest.command}'
    else:
        files |= _adapter_files(agent, episode)
        command = _adapter_command()
    request = {"op": "launch", "command": command, "variables": variables}
    sizes = {name: len(data) for name, data in files.items()}
    sandbox.request(
        {**request, "files": sizes, "spared": agent.has_adapter}, b"".join(files.values())
    )
    exit_code = None
    while exit_code is None and not state.wait(_POLL_SECONDS):
        exit_code = sandbox.request({"op": "poll"})[0].get("exit_code")
    output = render(*sandbox.request({"op": "stop_agent"}), _OUTPUT_CHARACTERS)
    trajectory.agent_output = output = output.replace(episode.gateway.key, "[hidden]")
    if exit_code:
        killed = "\nIt was killed." * (exit_code == 128 + signal.SIGKILL)
        raise AgentCrashed(f"It ended with status {exit_code}.\n{output[-3500:]}{killed}")


def _variables(episode: Episode, gateway: Gateway) -> dict[str, str]:
    options = {
        re.sub(r"\W", "_", f"OPTION_{name.upper()}"): value
        for name, value in episode.options.items()
    }
    # Linux takes no variable longer than 128 KB.
    prompt = episode.task_prompt.encode(errors="replace")[:130_000].decode(errors="ignore")
    return {
        **_QUIET,
        **dict.fromkeys(("OPENAI_BASE_URL", "OPENAI_API_BASE"), gateway.url),
        **{k: v if isinstance(v, str) else json.dumps(v) for k, v in options.items()},
        **dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY"), gateway.key),
        "ANTHROPIC_BASE_URL": gateway.url.removesuffix("/v1"),
        "MODEL": episode.model or "",
        "AGENT_FOLDER": f"{_FOLDER}/files",
        "PROMPT_FILE": f"{_FOLDER}/prompt.md",
        "PROMPT": prompt.replace("\0", ""),
    }


def _adapter_files(agent: Agent, episode: Episode) -> dict[str, bytes]:
    module, function = agent.manifest.entry_point
    given = {
        "episode": {name: value for name, value in vars(episode).items() if name != "_api"},
        "gateway": episode.gateway,
        "folder": f"{_FOLDER}/files",
        "module": module,
        "function": function,
    }
    files = {
        f"{_FOLDER}/mlagentbench/{to}": (_PACKAGE / at).read_bytes() for to, at in _SHIPPED.items()
    }
    return {**files, f"{_FOLDER}/episode.json": json.dumps(given, default=vars).encode()}


def _adapter_command() -> str:
    """With no proxy, the gateway is all that it can reach."""
    unset = ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY", "PYTHONHOME", "PYTHONPATH")
    return f"""
        unset {" ".join(unset)} PROMPT
        export HOME={_FOLDER}/home TMPDIR={_FOLDER}/home
        mkdir $HOME && cd {_FOLDER}
        exec {HOME}/agent/bin/agent -s -X utf8 -m mlagentbench episode.json
    """
