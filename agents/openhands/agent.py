import os
from collections.abc import Sequence
from typing import Any

os.environ["OPENHANDS_SUPPRESS_BANNER"] = "1"

from openhands.sdk import LLM, Conversation
from openhands.sdk.event import ActionEvent
from openhands.sdk.tool import ToolExecutor, register_tool
from openhands.tools.file_editor import FileEditorTool
from openhands.tools.file_editor.impl import FileEditorExecutor
from openhands.tools.preset.default import get_default_agent
from openhands.tools.terminal import TerminalObservation, TerminalTool
from openhands.tools.terminal.metadata import CmdOutputMetadata

from mlagentbench import Bash, Episode
from mlagentbench.agent.adapters import litellm_name, remind

NO_INPUT = "No command is running: each one runs until it ends or times out, with no input."


class Terminal(ToolExecutor):
    def __init__(self, episode: Episode) -> None:
        self.episode = episode

    def __call__(self, action: Any, conversation: Any = None) -> Any:
        if action.is_input or not action.command.strip():
            text = "The terminal is ready." if action.reset else NO_INPUT
            seen = self.episode.report("terminal", action.model_dump(exclude={"kind"}), text)
        else:
            seen = self.episode.step(Bash(action.command, action.timeout or None))
        return TerminalObservation.from_text(
            text=seen.text,
            command=action.command,
            exit_code=seen.exit_code,
            timeout=seen.timed_out,
            metadata=CmdOutputMetadata(exit_code=seen.exit_code),
        )


class Editor(FileEditorExecutor):
    """The stock editor. It runs in the sandbox, as all of this does."""

    def __init__(self, episode: Episode) -> None:
        super().__init__(workspace_root=os.path.dirname(episode.script_path))
        self.episode = episode

    def __call__(self, action: Any, conversation: Any = None) -> Any:
        seen = super().__call__(action, conversation)
        arguments = action.model_dump(exclude={"kind"}, exclude_none=True)
        self.episode.report("file_editor", arguments, seen.text)
        return seen


def replace_tools(episode: Episode) -> None:
    class SandboxTerminalTool(TerminalTool):
        name = TerminalTool.name

        @classmethod
        def create(cls, conv_state: Any) -> Sequence[Any]:
            return list(TerminalTool.create(conv_state, executor=Terminal(episode)))

    class SandboxEditorTool(FileEditorTool):
        name = FileEditorTool.name

        @classmethod
        def create(cls, conv_state: Any) -> Sequence[Any]:
            [stock] = FileEditorTool.create(conv_state)
            folders = conv_state.workspace.working_dir, os.path.dirname(episode.script_path)
            changes = {
                "executor": Editor(episode),
                "description": stock.description.replace(*folders),
            }
            return [stock.model_copy(update=changes)]

    register_tool(TerminalTool.name, SandboxTerminalTool)
    register_tool(FileEditorTool.name, SandboxEditorTool)


def run(episode: Episode) -> None:
    llm = LLM(
        model=litellm_name(episode),
        base_url=episode.gateway.url,
        api_key=episode.gateway.key,
        api_mode="chat",
        timeout=None,
    )
    agent = get_default_agent(llm, cli_mode=True)
    replace_tools(episode)
    # Plugins, hooks and skills load from the workspace, so it is an empty folder.
    conversation = Conversation(
        agent,
        workspace=os.path.expanduser("~/workspace"),
        visualizer=None,
        max_iteration_per_run=10**6,
    )
    conversation.send_message(episode.task_prompt)
    while True:
        conversation.run()
        actions = [event for event in conversation.state.events if isinstance(event, ActionEvent)]
        gave_up = conversation.state.execution_status != "finished"
        finished = actions and actions[-1].tool_name == "finish"
        if gave_up or finished or os.path.exists(episode.script_path):
            return
        conversation.send_message(remind(episode))
