import os
import platform
from typing import Any

os.environ["MSWEA_SILENT_STARTUP"] = "1"

# mini-swe-agent uses this module without importing it.
import litellm.cost_calculator  # noqa: F401
from minisweagent.agents.default import DefaultAgent
from minisweagent.config import get_config_from_spec
from minisweagent.exceptions import Submitted
from minisweagent.models import get_model

from mlagentbench import Bash, Episode
from mlagentbench.agent.adapters import CLIENT_SECONDS, litellm_keywords, litellm_name

FINISHED = "COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"


class Environment:
    config = None

    def __init__(self, episode: Episode) -> None:
        self.episode = episode

    def execute(self, action: dict[str, str], cwd: str = "") -> dict[str, Any]:
        # Its prompt promises a new shell for each command.
        seen = self.episode.step(Bash(f"(\n{action['command']}\n)"))
        if seen.exit_code == 0 and seen.text.split()[:1] == [FINISHED]:
            raise Submitted({"role": "exit", "content": "", "extra": {"exit_status": "Submitted"}})
        return {"output": seen.text, "returncode": seen.exit_code, "exception_info": ""}

    def get_template_vars(self, **_: object) -> dict[str, str]:
        return platform.uname()._asdict()

    def serialize(self) -> dict[str, Any]:
        return {}


def run(episode: Episode) -> None:
    config = get_config_from_spec("mini.yaml")
    config["model"]["model_kwargs"] |= {**litellm_keywords(episode), "timeout": CLIENT_SECONDS}
    config["model"]["cost_tracking"] = "ignore_errors"
    model = get_model(litellm_name(episode), config["model"])
    templates = {name: text for name, text in config["agent"].items() if name.endswith("_template")}
    agent = DefaultAgent(model, Environment(episode), cost_limit=0, **templates)
    print(agent.run(episode.task_prompt).get("exit_status"))
