import json
from pathlib import Path

import yaml

from mlagentbench import Bash, Episode, Exit, IPython, ToolCall

from .memory import Memory

HERE = Path(__file__).parent
SYSTEM = (HERE / "system.md").read_text()
TOOLS = yaml.safe_load((HERE / "tools.yaml").read_text())


def run(episode: Episode) -> None:
    """Goes on until a step or a model call raises EpisodeOver, or a step ends the episode."""
    window = episode.options["context_window"] or episode.context_window
    memory = Memory(SYSTEM, episode.prompt, window)
    while True:
        reply = memory.ask(episode, TOOLS if episode.options["tools"] else None)
        answers = []
        for call in reply.tool_calls or [None]:
            try:
                action = read_call(call) if call else reply.text
            except ValueError as error:
                # It still uses a step, so that a model that never gets it right runs out of them.
                episode.step("")
                text = f"That call was not run: {error}"
            else:
                observation = episode.step(action)
                if observation.done:
                    return
                text = observation.text
                if reply.finish_reason == "length":
                    text += "\n[Your reply was cut off at its length limit. Keep it shorter.]"
            sender = {"role": "tool", "tool_call_id": call.id} if call else {"role": "user"}
            answers.append({**sender, "content": text})
        memory.add(reply, answers)


def read_call(call: ToolCall) -> Bash | IPython | Exit:
    name = call.name.removeprefix("execute_")
    if name in ("finish", "exit"):
        return Exit()
    if name not in ("bash", "ipython"):
        raise ValueError(f"there is no tool '{call.name}'. The tools are bash, ipython and finish.")
    key = "command" if name == "bash" else "code"
    try:
        arguments = json.loads(call.arguments, strict=False)
        code, timeout = arguments[key], float(arguments.get("timeout") or 0) or None
    except (KeyError, TypeError, ValueError):
        raise ValueError(
            f'its arguments must be a JSON object, such as {{"{key}": "..."}}.'
        ) from None
    return Bash(code, timeout) if name == "bash" else IPython(code, timeout)
