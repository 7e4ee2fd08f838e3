"""Finds the action in a model's text."""

import re
import textwrap

from mlagentbench.records.actions import Action, Bash, Exit, IPython

_OPENING = re.compile(r"<execute_(bash|ipython)>")
_FENCED = re.compile(r"```[\w-]*\n(.*?)\n?```", re.DOTALL)


def parse_action(text: str) -> Action | None:
    """The first `<execute_bash>` or `<execute_ipython>` action in `text`, if there is one."""
    return next(iter(parse_actions(text)), None)


def parse_actions(text: str) -> list[Action]:
    actions: list[Action] = []
    position = 0
    while opening := _OPENING.search(text, position):
        # A stop sequence leaves the closing tag out.
        end = text.find(f"</execute_{opening[1]}>", opening.end())
        position = len(text) if end < 0 else end
        # "I'll use <execute_bash> for this: <execute_bash>ls</execute_bash>"
        code = text[opening.end() : position].rpartition(opening[0])[2]
        if fenced := _FENCED.fullmatch(code.strip()):
            code = fenced[1]
        if opening[1] == "bash":
            actions.append(normalise(Bash(code.strip())))
        else:
            actions.append(IPython(textwrap.dedent(code).strip()))
    return actions


def normalise(action: Action) -> Action:
    """A bash action that is just `exit` ends the episode, as in the paper."""
    return Exit() if isinstance(action, Bash) and action.command.strip() == "exit" else action
