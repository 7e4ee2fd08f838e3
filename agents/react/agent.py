import contextlib
import json
from pathlib import Path

import yaml

from mlagentbench import Bash, Episode, Exit, IPython, Reply, ToolCall, parse_action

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
        for call in moves(reply):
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
        # Providers want the answers to tool calls straight after the reply.
        memory.add(reply, sorted(answers, key=lambda answer: answer["role"] != "tool"))


def moves(reply: Reply) -> list[ToolCall | None]:
    """The reply's tool calls, with None standing for the action in its text."""
    tagged, called = parse_action(reply.text), []
    for call in reply.tool_calls:
        with contextlib.suppress(ValueError):
            called.append(read_call(call))
    if reply.tool_calls and (tagged is None or tagged in called):
        return [*reply.tool_calls]
    return [*reply.tool_calls, None] if tagged == Exit() else [None, *reply.tool_calls]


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
            f'its arguments must be a JSON object with the key "{key}", such as {{"{key}": "..."}}.'
        ) from None
    return Bash(code, timeout) if name == "bash" else IPython(code, timeout)
