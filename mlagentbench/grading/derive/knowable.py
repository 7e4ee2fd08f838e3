"""Whether an agent could know a requested value. One that it couldn't is never checked."""

import posixpath
import re
from typing import Any

from mlagentbench.grading import values
from mlagentbench.grading.derive.argument_sites import Argument
from mlagentbench.grading.source.index import SourceIndex
from mlagentbench.records.task import Task
from mlagentbench.tasks.instruction.mentions import other_number, states, words

CONTRADICTED = "the instruction gives"
_UNTOLD = "neither the instruction nor the repository tells it"


def objection(task: Task, key: str, argument: Argument, repository: SourceIndex) -> str | None:
    """Why the value of `key`, which `argument` carries, can't be held against an agent."""
    value, request = task.arguments[key], f"{task.instruction}\n{task.prefix_code}"
    others = task.arguments.keys() - {key}
    for name in (key, argument.name):
        if (number := other_number(task.instruction, name, value, others)) is not None:
            return f"{CONTRADICTED} {number.normalize():f}"
    last = posixpath.basename(value.rstrip("/")) if isinstance(value, str) else value
    if states(request, value):
        return None
    if last != value and states(request, last):
        paths = re.findall(rf"[\w./~-]+/{re.escape(last)}\b", task.instruction)
        elsewhere = [path for path in paths if not value.rstrip("/").endswith(path.lstrip("./"))]
        return f"{CONTRADICTED} {elsewhere[0]}" if elsewhere else None
    unclaimed = [task.arguments[other] for other in others]
    if ending := re.search(r"(?<=\w)\.[A-Za-z]\w{0,9}$", str(last)):
        rivals = re.findall(rf"[\w./-]+{re.escape(ending[0])}\b", task.instruction)
        told = bool(repository.named(str(last)))
    else:
        shown = _shown_values(task, argument, repository)
        alternatives = [one for one in shown if not values.matches(one, value)]
        rivals = [one for one in alternatives if _is_named(one, task.instruction, value)]
        hinted = _is_hinted(value, request) and _is_written(str(last), task, repository)
        told = hinted or (bool(shown) and not alternatives)
    rivals = [rival for rival in rivals if not any(states(str(one), rival) for one in unclaimed)]
    return f"{CONTRADICTED} {rivals[0]}" if rivals else None if told else _UNTOLD


def _shown_values(task: Task, argument: Argument, repository: SourceIndex) -> list[str]:
    """The values that the repository's examples, defaults and choices give the same name."""
    if argument.name.isdigit() or argument.kind == "output":
        return []
    name = re.escape(argument.name)
    gap = r"[ =]+" if argument.name.startswith("-") else r" *= *(?=['\"\d.\[(])"
    used = re.compile(rf"""(?<![\w-]){name}{gap}['"]?(-?[\w./][\w./+,-]*(?<!,))""")
    declared = re.compile(rf"""["']{name}["']((?:[^()]|\([^()]*\))*)""")
    near = "" if task.path == "." else f"{posixpath.normpath(task.path)}/"
    found = []
    for text in (task.oracle, *repository.texts_with(argument.name, near)):
        found += used.findall(text)
        for declaration in declared.findall(text):
            given = re.findall(
                r"(?:default|choices) *= *([\[(].*?[\])]|[^,\s]+)", declaration, re.S
            )
            found += [one for group in given for one in re.findall(r"[\w./+-]+", group)]
    return [one for one in dict.fromkeys(found) if one != "None"]


def _is_named(rival: str, instruction: str, value: Any) -> bool:
    """Numbers coincide, so they are judged by their clause and not here."""
    plain = values.as_number(rival) is None and rival.lower() not in ("true", "false")
    return plain and len(rival) > 2 and states(instruction, rival) and not states(str(value), rival)


def _is_hinted(value: Any, request: str) -> bool:
    """As "Image Captioning" hints at blip_caption, and "mean squared error" at mse."""
    spoken = words(request)
    initials = "".join(word[0] for word in spoken)
    return isinstance(value, str) and any(
        word in initials
        or any(len(o) > 2 and (o.startswith(word) or word.startswith(o)) for o in spoken)
        for word in words(value)
        if len(word) > 2 and word.isalpha()
    )


def _is_written(text: str, task: Task, repository: SourceIndex) -> bool:
    in_a_name = any(text in file for file in repository.sizes)
    return text in task.oracle or in_a_name or any(repository.texts_with(text, ""))
