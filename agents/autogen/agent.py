from collections.abc import Sequence
from pathlib import Path
from typing import Any

from autogen_agentchat.agents import AssistantAgent, CodeExecutorAgent
from autogen_agentchat.conditions import FunctionalTermination
from autogen_agentchat.teams import RoundRobinGroupChat
from autogen_core.code_executor import CodeExecutor, CodeResult
from autogen_ext.models.openai import OpenAIChatCompletionClient

from mlagentbench import Bash, Episode
from mlagentbench.agent.adapters import CLIENT_SECONDS

SYSTEM = Path(__file__).with_name("system.md").read_text()
PYTHON, SHELL = ["python", "py", "python3"], ["bash", "sh", "shell"]
ABILITIES = dict.fromkeys(("vision", "function_calling", "json_output", "structured_output"), False)


class Executor(CodeExecutor):
    def __init__(self, episode: Episode) -> None:
        self.episode = episode

    async def execute_code_blocks(self, code_blocks: Sequence[Any], cancellation_token: Any) -> Any:
        """As the stock executors do: each block in turn, until one fails."""
        output, exit_code = "", 0
        for block in code_blocks:
            code = block.code
            if block.language.lower() in PYTHON:
                code = f"python - <<'END_OF_PYTHON'\n{code}\nEND_OF_PYTHON"
            seen = self.episode.step(Bash(code))
            output += seen.text
            if exit_code := seen.exit_code or 0:
                break
        return CodeResult(exit_code=exit_code, output=output)

    async def start(self) -> None:
        """The sandbox lasts as long as the episode."""

    stop = restart = start


def is_done(messages: Sequence[Any]) -> bool:
    """Code that comes with the last word is run first."""
    said = [message.to_text() for message in messages if message.source == "assistant"]
    return any("TERMINATE" in text and "```" not in text for text in said)


async def run(episode: Episode) -> None:
    client = OpenAIChatCompletionClient(
        model=episode.model,
        base_url=episode.gateway.url,
        api_key=episode.gateway.key,
        timeout=CLIENT_SECONDS,
        model_info={**ABILITIES, "family": "unknown"},
    )
    assistant = AssistantAgent("assistant", client, system_message=SYSTEM)
    # Without `sources`, it would run the code fences in the request itself.
    runner = CodeExecutorAgent(
        "runner", Executor(episode), sources=["assistant"], supported_languages=PYTHON + SHELL
    )
    team = RoundRobinGroupChat(
        [assistant, runner], termination_condition=FunctionalTermination(is_done)
    )
    await team.run(task=episode.task_prompt)
