import os
import shlex
from pathlib import Path
from typing import Any

os.environ["SWE_AGENT_TRAJECTORY_DIR"] = os.path.expanduser("~")
os.environ["SWE_AGENT_LOG_STREAM_LEVEL"] = "ERROR"

# SWE-agent uses this module without importing it.
import litellm.cost_calculator  # noqa: F401
import yaml
from swe_runtime import Deployment
from sweagent import CONFIG_DIR
from sweagent.agent.agents import DefaultAgent, DefaultAgentConfig
from sweagent.agent.hooks.abstract import AbstractAgentHook
from sweagent.agent.problem_statement import TextProblemStatement
from sweagent.environment.repo import PreExistingRepoConfig
from sweagent.environment.swe_env import SWEEnv

from mlagentbench import Episode
from mlagentbench.agent.adapters import (
    CLIENT_SECONDS,
    litellm_keywords,
    litellm_name,
    put_under_git,
)

TEMPLATE = "{{problem_statement}}\n\nWhen run.sh is written, call submit."
FAULTS = ("exit_error", "exit_api", "exit_environment_error", "exit_format")


class Agent(DefaultAgent):
    def _get_edited_files_with_context(self, patch: str) -> dict[str, str]:
        """They are for reviewing a patch, and reading them fails on a model's checkpoints."""
        return {}

    def save_trajectory(self) -> None:
        """Its own grows with the square of the steps, and ours has all that is in it."""


def configuration(episode: Episode) -> Any:
    config = yaml.safe_load((CONFIG_DIR / "default.yaml").read_text())["agent"]
    config["templates"]["instance_template"] = TEMPLATE
    # The review before submitting speaks of a pull request's tests.
    config["tools"].setdefault("registry_variables", {})["SUBMIT_REVIEW_MESSAGES"] = []
    config["tools"]["total_execution_timeout"] = 10**9
    config["model"] = {
        "name": litellm_name(episode),
        **litellm_keywords(episode),
        "per_instance_cost_limit": 0,
        "max_input_tokens": 0,
        # Some providers refuse it beside a temperature.
        "top_p": None,
        "completion_kwargs": {"timeout": CLIENT_SECONDS, "parallel_tool_calls": False},
        "retry": {"retries": 3, "min_wait": 0, "max_wait": 1},
    }
    return DefaultAgentConfig(**config)


def run(episode: Episode) -> None:
    deployment = Deployment(episode)

    class Marker(AbstractAgentHook):
        def on_action_started(self, *, step: Any) -> None:
            deployment.runtime.acting = True

    # Submitting reads a patch that it has git make, and must work without one.
    put_under_git(episode)
    setup = ["touch /root/model.patch"]
    env = SWEEnv(
        deployment=deployment,
        repo=PreExistingRepoConfig(repo_name=episode.repo_path.lstrip("/"), reset=False),
        post_startup_commands=[*setup, f"cd {shlex.quote(os.path.dirname(episode.script_path))}"],
    )
    env.start()
    agent = Agent.from_config(configuration(episode))
    agent.add_hook(Marker())
    result = agent.run(env, TextProblemStatement(text=episode.task_prompt), Path.home())
    print(status := result.info["exit_status"])
    if any(fault in status for fault in FAULTS):
        raise RuntimeError(result.trajectory[-1]["thought"])
