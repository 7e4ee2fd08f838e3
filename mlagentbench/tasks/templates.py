"""Makes tasks from a template: a task with slots, their candidate values, and ways to ask."""

import functools
import math
import random
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import SandboxedEnvironment
from pydantic import Field

from mlagentbench.records.base import Written, digest, validate
from mlagentbench.records.errors import InputError
from mlagentbench.records.task import FileName, Task
from mlagentbench.tasks import files
from mlagentbench.tasks.instruction.mentions import other_number, states, times_stated
from mlagentbench.tasks.instruction.numerals import NUMBER
from mlagentbench.tasks.overlap import likenesses

_JINJA = SandboxedEnvironment(
    undefined=jinja2.StrictUndefined,
    keep_trailing_newline=True,
    # Bash has "${#name}".
    comment_start_string="{##",
)
_FILLED = ("reference", "expect", "arguments", "prefix_code", "inputs", "tags")
_MOST_DRAWS = 100_000


class Choices(Written):
    """The keys that a template has beyond a task's."""

    id: FileName
    slots: dict[str, list[Any]] = Field(min_length=1)
    instructions: list[str] = Field(min_length=1)
    where: str = "true"
    count: int = Field(default=100, gt=0)


@dataclass(frozen=True)
class GeneratedTask:
    task: Task
    slots: list[Any]
    asked: dict[str, Any]
    """The values of its slots, and of any `arguments` that the template gives."""

    def missing(self, instruction: str) -> list[str]:
        """The slots and arguments whose values `instruction` leaves out, or gets wrong."""
        return [
            name
            for name, value in self.asked.items()
            # Of values that go together, such as a flag and its description, one is enough.
            if not any(states(instruction, one) for one in _ways(value))
            or other_number(instruction, name, value, self.asked) is not None
            or 0 < times_stated(instruction, value) < self.slots.count(value)
        ]


@dataclass(frozen=True)
class Template:
    choices: Choices
    fields: dict[str, Any]
    file: Path

    def generate(self, seed: int, count: int | None = None) -> list[GeneratedTask]:
        """Different combinations, in an order that depends only on the template's id and `seed`."""
        generator = random.Random(f"{seed} {self.choices.id}")
        tasks: dict[str, GeneratedTask] = {}
        try:
            allowed = _expression(self.choices.where)
            for values in self._combinations(generator):
                if not allowed(_as_numbers(values)):
                    continue
                generated = self._fill_in(values, generator.choice(self.choices.instructions))
                tasks.setdefault(generated.task.reference, generated)
                if len(tasks) == (count or self.choices.count):
                    break
        except (jinja2.TemplateError, TypeError, ArithmeticError) as error:
            slots = ", ".join(self.choices.slots)
            raise InputError(f"{self._where}: {error}. Its slots are: {slots}") from None
        return list(tasks.values())

    @property
    def _where(self) -> str:
        return f"{self.file}: template {self.choices.id}"

    def _combinations(self, generator: random.Random) -> Iterator[dict[str, Any]]:
        slots = self.choices.slots
        total = math.prod(map(len, slots.values()))
        numbers = list(range(total)) if total <= _MOST_DRAWS else []
        generator.shuffle(numbers)
        for number in numbers or (generator.randrange(total) for _ in range(_MOST_DRAWS)):
            values = {}
            for name, candidates in slots.items():
                number, position = divmod(number, len(candidates))
                values[name] = candidates[position]
            yield values

    def _fill_in(self, values: dict[str, Any], pattern: str) -> GeneratedTask:
        plain = {name: value for name, value in values.items() if not isinstance(value, dict)}
        # Derived checks look only for `arguments`, so they need the reference's part of a group.
        reference = "" if self.fields.get("expect") else str(self.fields.get("reference"))
        for name, key in re.findall(r"\b(\w+)\.(\w+)", reference):
            if isinstance(values.get(name), dict) and values[name].get(key) not in (None, ""):
                plain[f"{name} {key}"] = values[name][key]
        fields = {
            "arguments": plain,
            **{k: fill(v, values) if k in _FILLED else v for k, v in self.fields.items()},
            "id": f"{self.choices.id}-{digest(values)[:8]}",
            "instruction": _template(pattern).render(values),
        }
        task = files.anchored(validate(Task, fields, self._where), self.file.parent, self._where)
        metadata = {**task.metadata, "template": self.choices.id}
        asked = values | (task.arguments if "arguments" in self.fields else {})
        return GeneratedTask(
            task.model_copy(update={"metadata": metadata}), list(values.values()), asked
        )


def load_templates(path: Path) -> list[Template]:
    """From a YAML file, or a folder of them."""
    templates: dict[str, Template] = {}
    for file in files.listed(path):
        for number, entry in enumerate(files.entries(file), 1):
            if not isinstance(entry, dict):
                raise InputError(
                    f"{file}: template {number}: should be a mapping of keys to values"
                )
            where = f"{file}: template {entry.get('id', number)}"
            own = {key: value for key, value in entry.items() if key in Choices.model_fields}
            choices = validate(Choices, own, where)
            for name in (name for name, candidates in choices.slots.items() if not candidates):
                raise InputError(f"{where}: slots.{name}: list at least one value")
            for name in (name for name in choices.slots if not name.isidentifier()):
                raise InputError(
                    f"{where}: slots.{name}: use only letters, digits and '_' in its name"
                )
            if choices.id in templates:
                raise InputError(f"{where}: {templates[choices.id].file} has that id too")
            rest = {key: value for key, value in entry.items() if key not in own}
            templates[choices.id] = Template(choices, rest, file)
    if not templates:
        raise InputError(f"{path} holds no templates")
    return list(templates.values())


def keep_sound(
    tasks: Iterable[GeneratedTask], others: Iterable[Task]
) -> tuple[list[GeneratedTask], dict[str, str]]:
    """The tasks that state their values and are new, and why each of the rest was dropped."""
    taken = {likeness: task.id for task in others for likeness in likenesses(task)}
    kept, dropped = [], {}
    for generated in tasks:
        task, own = generated.task, likenesses(generated.task)
        if missing := generated.missing(task.instruction):
            dropped[task.id] = f"its instruction lacks the value of {', '.join(missing)}"
        elif shared := sorted(own & taken.keys()):
            dropped[task.id] = f"it is the same task as {taken[shared[0]]}"
        else:
            kept.append(generated)
            # Two tasks may well be checked alike, where a slot is beyond what checks can see.
            taken |= {likeness: task.id for likeness in own if likeness[1] != "expect"}
    return kept, dropped


def _as_numbers(value: Any) -> Any:
    """YAML reads 1e-3 as text, which keeps its spelling for the instruction."""
    if isinstance(value, dict):
        return {key: _as_numbers(item) for key, item in value.items()}
    return float(value) if isinstance(value, str) and re.fullmatch(f"-?{NUMBER}", value) else value


def _ways(value: Any) -> list[Any]:
    return (
        [one for one in value.values() if one is not None] if isinstance(value, dict) else [value]
    )


def fill(data: Any, values: dict[str, Any], *, typed: bool = False) -> Any:
    """A text that is only a slot, or with `typed` any one expression, takes its value's type."""
    if isinstance(data, dict):
        return {fill(key, values): fill(item, values, typed=typed) for key, item in data.items()}
    if isinstance(data, list):
        return [fill(item, values, typed=typed) for item in data]
    if not isinstance(data, str) or "{" not in data:
        return data
    text = _template(data).render(values)
    alone = re.fullmatch(r"(?s)\{\{((?:(?!\{\{).)+)}}", data) if typed else None
    alone = alone or re.fullmatch(r"\{\{\s*([\w.]+)\s*}}", data)
    return _expression(alone[1])(values) if alone else text


@functools.lru_cache(maxsize=1000)
def _expression(text: str) -> Callable[..., Any]:
    return _JINJA.compile_expression(text, undefined_to_none=False)


@functools.lru_cache(maxsize=1000)
def _template(text: str) -> jinja2.Template:
    return _JINJA.from_string(text)
