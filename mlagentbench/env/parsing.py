"""Finds the action in a model's text."""

import re
import textwrap
from dataclasses import replace

from mlagentbench.records.actions import Action, Bash, Exit, IPython

_OPENING = re.compile(r"<execute_(bash|ipython)>")
_FENCED = re.compile(r"```[\w-]*\n(.*?)\n?```", re.DOTALL)
_CRLF = re.compile(r"\r(?=\n|\Z)")


def parse_action(text: str) -> Action | None:
    """The first `<execute_bash>` or `<execute_ipython>` action in `text`, if there is one."""
    return next(iter(parse_actions(text)), None)


def parse_actions(text: str) -> list[Action]:
    actions: list[Action] = []
    text, position = _CRLF.sub("", text), 0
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
    """Mends line endings. A bash action that is just `exit` ends the episode, as in the paper."""
    match action:
        case Bash(code) if code.strip() == "exit":
            return Exit()
        case Bash(code):
            return replace(action, command=_without_crlf(code))
        case IPython(code):
            return replace(action, code=_without_crlf(code))
    return action


def _without_crlf(code: str) -> str:
    """The first line decides. If only later ones end in CRLF, they are data, such as a patch."""
    return _CRLF.sub("", code) if code.partition("\n")[0].endswith("\r") else code
