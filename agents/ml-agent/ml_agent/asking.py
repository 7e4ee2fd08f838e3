"""Has the model call one of a stage's functions."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

import jinja2
import yaml

from mlagentbench import ContextOverflow, Episode, Reply

STAGES = yaml.safe_load((Path(__file__).parents[1] / "stages.yaml").read_text())
JINJA = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True)
SCHEMAS = {"text": {"type": "string"}, "list": {"type": "array", "items": {"type": "string"}}}
ASSUMED_WINDOW = 8192
TRIES = 2
SHORTENINGS = 4

Call = tuple[str | None, dict[str, Any]]


def ask(
    episode: Episode,
    stage: str,
    documents: dict[str, str],
    without: Collection[str] = (),
    **values: object,
) -> Call:
    """A function's name and its arguments, or None if the model twice makes no usable call."""
    functions = {n: f for n, f in STAGES[stage]["functions"].items() if n not in without}
    complaint = ""
    for _ in range(TRIES):
        reply = _chat(episode, STAGES[stage]["prompt"], functions, documents, values, complaint)
        try:
            return _read(reply, functions)
        except ValueError as error:
            complaint = f"\n\nYour last reply could not be used: {error}"
    return None, {}


def _chat(
    episode: Episode,
    template: str,
    functions: dict[str, Any],
    documents: dict[str, str],
    values: dict[str, object],
    ending: str,
) -> Reply:
    """The documents get two thirds of the window, and less each time that the provider refuses."""
    window = episode.options["context_window"] or episode.context_window or ASSUMED_WINDOW
    room, tools = window * 2 // 3, [_tool(*item) for item in functions.items()]
    for _ in range(SHORTENINGS):
        shown, used = _shared(episode, documents, room)
        prompt = JINJA.from_string(template).render(
            values, instruction=episode.instruction.strip(), documents=shown
        )
        try:
            return episode.chat([{"role": "user", "content": prompt + ending}], tools)
        except ContextOverflow:
            room = used // 2
    raise ContextOverflow("the prompt doesn't fit, however much of its documents is cut")


def _shared(episode: Episode, documents: dict[str, str], room: int) -> tuple[dict[str, str], int]:
    """Each is cut to an equal share of the tokens. What a short one leaves goes to the others."""
    shown, used = dict(documents), 0
    for number, title in enumerate(sorted(documents, key=lambda title: len(documents[title]))):
        share = (room - used) // (len(documents) - number)
        text = documents[title][: 8 * share]
        while (tokens := episode.count_tokens(text)) > share:
            text = text[: len(text) * share // tokens]
        shown[title], used = text + "\n[cut]" * (text != documents[title]), used + tokens
    return shown, used


def _tool(name: str, function: dict[str, Any]) -> dict[str, Any]:
    properties = {key: SCHEMAS[kind] for key, kind in function["arguments"].items()}
    parameters = {"type": "object", "properties": properties, "required": [*properties]}
    described = {"name": name, "description": function["description"], "parameters": parameters}
    return {"type": "function", "function": described}


def _read(reply: Reply, functions: dict[str, Any]) -> Call:
    if not reply.tool_calls and "write_answer" in functions and "```" in reply.text:
        return "write_answer", {"code": reply.text}
    if not reply.tool_calls or (call := reply.tool_calls[0]).name not in functions:
        raise ValueError(f"call one of these functions: {', '.join(functions)}.")
    try:
        given = json.loads(call.arguments or "{}", strict=False)
    except ValueError:
        raise ValueError("the arguments were not valid JSON.") from None
    arguments = {}
    for key, kind in functions[call.name]["arguments"].items():
        value = given.get(key) if isinstance(given, dict) else None
        if kind == "list" and isinstance(value, str):
            value = value.split(",")
        if not isinstance(value, list if kind == "list" else str):
            raise ValueError(
                f"{call.name} needs '{key}', as {'a list' if kind == 'list' else 'text'}."
            )
        arguments[key] = list(map(str, value)) if kind == "list" else value
    return call.name, arguments
