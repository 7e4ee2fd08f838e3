"""Lists the public surface, a line for each thing that a user's program may rest on.

`python -m tests.surface` adds what is new to the pinned list, tests/released/surface.txt.
"""

import inspect
import typing
from pathlib import Path

import typer
from pydantic import BaseModel

import mlagentbench
from mlagentbench.agent.episode import Gateway, Reference
from mlagentbench.agent.manifest import Manifest
from mlagentbench.cli.main import app
from mlagentbench.env.environment import Environment
from mlagentbench.env.vector import Vector
from mlagentbench.models.gateway.routes import ModelRoutes
from mlagentbench.records.result import Result, Run
from mlagentbench.report import rows
from mlagentbench.report.comparison import Comparison
from mlagentbench.report.summary import Summary
from mlagentbench.runs.study.file import StudyFile
from mlagentbench.tasks.templates import Choices

RECORDS = (Result, Run, Summary, Comparison, Manifest, StudyFile, Choices)
RELEASED_AS = {"AgentEnvironment": "Environment"}
"""Private classes whose fields were pinned under another name."""
METHODS = {
    Environment: ("__init__", "reset", "step", "fork", "grade", "trajectory", "close"),
    Vector: ("__init__", "reset", "step", "call"),
}


def surface():
    lines = {f"route {route}" for route in ModelRoutes(None, None).table()}
    lines |= {f"column {column}" for column in rows.COLUMNS}
    lines |= set(_commands(typer.main.get_command(app), "command"))
    for thing in (*(getattr(mlagentbench, n) for n in mlagentbench.__all__), Gateway, Reference):
        lines |= set(_python(thing))
    for record in RECORDS:
        lines |= set(_fields(record))
    for kind, names in METHODS.items():
        for name in names:
            lines |= set(_parameters(f"{kind.__name__}.{name}", getattr(kind, name)))
    return sorted(lines)


def _commands(command, path):
    yield path
    for number, parameter in enumerate(command.params):
        default = "" if parameter.default is None else f" = {parameter.default!r}"
        for name in (*parameter.opts, *parameter.secondary_opts):
            yield f"{path} {name if name.startswith('-') else f'argument {number}'}{default}"
    for name, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{path} {name}")


def _python(thing):
    name = thing.__name__
    yield f"python {name}"
    if not inspect.isclass(thing):
        yield from _parameters(name, thing)
    elif issubclass(thing, BaseException):
        yield f"python {name} is a {thing.__base__.__name__}"
    elif issubclass(thing, BaseModel):
        yield from _fields(thing)
    else:
        names = {*vars(thing), *inspect.get_annotations(thing)}
        for member in (member for member in names if not member.startswith("_")):
            yield f"python {name}.{member}"
            if inspect.isfunction(method := vars(thing).get(member)):
                yield from _parameters(f"{name}.{member}", method)
        if name in ("Bash", "IPython"):
            yield from _parameters(name, thing)


def _parameters(name, function):
    yield f"python {name}"
    for number, one in enumerate(inspect.signature(function).parameters.values()):
        place = "" if one.kind is one.KEYWORD_ONLY else f"{number}: "
        for keywords in typing.get_args(one.annotation) if one.kind is one.VAR_KEYWORD else ():
            yield from (f"python {name}({keyword}=)" for keyword in keywords.__annotations__)
        if one.name != "self":
            yield f"python {name}({place}{one.replace(annotation=one.empty)})"


def _fields(kind):
    if inspect.isclass(kind) and not typing.get_origin(kind) and issubclass(kind, BaseModel):
        for name, field in kind.model_fields.items():
            yield f"field {RELEASED_AS.get(kind.__name__, kind.__name__)}.{field.alias or name}"
            yield from _fields(field.annotation)
    for inner in typing.get_args(kind):
        yield from _fields(inner)


if __name__ == "__main__":
    pinned = Path(__file__).parent / "released/surface.txt"
    lines = {*pinned.read_text().splitlines(), *surface()}
    pinned.write_text("".join(f"{line}\n" for line in sorted(lines)))
