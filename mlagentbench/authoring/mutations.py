"""Makes wrong and right answers out of a task's reference."""

import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from mlagentbench.grading import values
from mlagentbench.grading.derive import derive
from mlagentbench.grading.derive.argument_sites import Argument, CallSite, Span, edited
from mlagentbench.grading.observe.options import is_flag
from mlagentbench.grading.plan import GradingPlan
from mlagentbench.records.task import Task


@dataclass(frozen=True)
class Variant:
    name: str
    answer: str
    """In the task's language, unless `is_bash`."""
    right: bool
    dropped: Argument | None = None
    """The value that it leaves out. If that is the default, the answer is right after all."""
    changed: str | None = None
    """The value that it puts in."""
    is_bash: bool = False
    before: str = ""
    """What the agent ran in its episode."""
    unless: Literal["same", "refused", None] = None
    """It doesn't count if the result is the same, or if the program can't be used that way."""


def variants(plan: GradingPlan) -> list[Variant]:
    task = plan.task
    parsed = derive.read(task, plan.repository)
    requested: dict[str, Argument | None] = dict.fromkeys(task.arguments)
    requested |= {key: binding.argument for key, binding in parsed.bindings.bound.items()}
    # Nothing checks an argument that derivation could not bind, and the verdict says so.
    for key in plan.unbound:
        del requested[key]
    made = [
        *(v for key, argument in requested.items() for v in _mutants(task, key, argument, parsed)),
        *_idle(task, parsed.sites),
        *_equivalents(task, parsed.sites, requested),
    ]
    distinct = {variant.answer: variant for variant in made if variant.answer != task.reference}
    return list(distinct.values())


def _mutants(
    task: Task, key: str, argument: Argument | None, parsed: derive.ParsedReference
) -> Iterator[Variant]:
    reference, asked = task.reference, task.arguments[key]
    if argument is None and key in parsed.bindings.bound:
        return  # It is the name of the script or the class.
    span = _place(reference, asked, argument.value_span if argument else None)
    if span:
        changed = _other(reference[slice(*span)], task)
        yield Variant(f"{key} changed", edited(reference, {span: changed}), False, changed=changed)
    if argument and argument.whole_span:
        start, end = argument.whole_span
        comma = re.match(r"\s*,\s*", reference[end:]) if argument.kind == "parameter" else None
        answer = edited(reference, {(start, end + (comma.end() if comma else 0)): ""})
        yield Variant(f"{key} dropped", answer, False, argument)


def _place(reference: str, asked: Any, within: Span | None) -> Span | None:
    """Where the requested value stands: inside its argument, or else at its only mention."""
    start, end = within or (0, len(reference))
    # A shape is written where its tensor is made, which may be far from the call.
    shape = re.fullmatch(r"\((\d+(?:, ?\d+)+)\)", str(asked))
    if made := shape and re.search(r",\s*".join(re.findall(r"\d+", shape[1])), reference):
        return made.span()
    pattern = re.compile(rf"(?i)(?<![\w.]){re.escape(str(asked))}(?!\w|\.\d)")
    found = [match.span() for match in pattern.finditer(reference, start, end)]
    if within and not found and isinstance(asked, list) and reference[start] == "{":
        # A list inside a mapping may be spelled in any way, but its first item is there.
        return _place(reference, asked[0], within) if asked else None
    if within:
        return found[0] if found else within
    return found[0] if len(found) == 1 else None


def _other(text: str, task: Task) -> str:
    """A different value of the same kind, and near enough to run."""
    if text[:1] in "'\"[(" and len(text) > 2:
        return text[0] + _other(text[1:-1], task) + text[-1]
    if len(parts := re.split(r"([,\s]+)", text, maxsplit=1)) > 1 and parts[0]:
        return _other(parts[0], task) + "".join(parts[1:])
    if (number := values.as_number(text)) is not None:
        return (
            str(int(number) + 1)
            if text.lstrip("-").isdigit()
            else f"{float(number) * 0.75 or 0.5:g}"
        )
    if text.lower() in ("true", "false"):
        opposite = "false" if text.lower() == "true" else "true"
        return opposite.capitalize() if text[0].isupper() else opposite
    # Another of the task's inputs, since a file that isn't there would fail by itself.
    if text in task.inputs and (others := sorted(task.inputs.keys() - {text})):
        return others[0]
    return text[:-1] + ("y" if text.endswith("x") else "x")


def _idle(task: Task, sites: list[CallSite]) -> Iterator[Variant]:
    """Answers that name every value and do none of the work."""
    reference = task.reference.strip()
    comment = "".join(f"# {line}\n" for line in reference.splitlines())
    if task.type == "python":
        yield Variant("a sleep", f"{comment}import time\ntime.sleep(86400)", False)
        yield Variant("an echo", f"print({reference!r})", False)
        return
    yield Variant("a sleep", f"{comment}sleep 86400", False)
    yield Variant("an echo", f"echo {shlex.quote(reference)}", False)
    ends = [site.span[1] for site in sites if site.span and isinstance(site.target, str)]
    yield Variant("--help", edited(task.reference, {(end, end): " --help" for end in ends}), False)


def _equivalents(
    task: Task, sites: list[CallSite], requested: Mapping[str, Argument | None]
) -> Iterator[Variant]:
    reference = task.reference
    order: dict[Span, str] = {}
    equals: dict[Span, str] = {}
    for site in sites:
        named = [
            c for c in site.arguments if c.whole_span and (c.kind == "parameter" or is_flag(c.name))
        ]
        # An option with a list would swallow a positional argument that came after it.
        movable = [c.whole_span for c in named if c.whole_span and not isinstance(c.value, list)]
        has_positionals = any(c.name.isdigit() for c in site.arguments)
        repeated = len({argument.name for argument in named}) < len(named)
        if not repeated and not (has_positionals and _positional_last(site)):
            texts = (reference[slice(*span)] for span in reversed(movable))
            order |= zip(movable, texts, strict=True)
        for argument in named:
            if (
                argument.name.startswith("--")
                and argument.value_span
                and isinstance(argument.value, str)
                # To absl, `--switch False` turns the switch on.
                and argument.value.lower() not in ("true", "false")
            ):
                gap = (
                    (argument.whole_span or (0, 0))[0] + len(argument.name),
                    argument.value_span[0],
                )
                equals[gap] = " " if reference[slice(*gap)] == "=" else "="
    numbers = {
        argument.value_span: spelled
        for argument in requested.values()
        if argument
        and argument.value_span
        and (spelled := _respelled(reference[slice(*argument.value_span)]))
    }
    yield Variant("options in reverse order", edited(reference, order), True, unless="refused")
    yield Variant("options with and without =", edited(reference, equals), True, unless="refused")
    yield Variant("numbers spelled another way", edited(reference, numbers), True)


def _positional_last(site: CallSite) -> bool:
    """A positional argument among or after the options may be a subcommand, which they can't cross."""
    kinds = [argument.name.isdigit() for argument in site.arguments if argument.kind == "option"]
    return kinds != sorted(kinds, reverse=True)


def _respelled(text: str) -> str | None:
    """Only a fraction: a program that wants a whole number refuses 12.0."""
    number = values.as_number(text)
    if number is None or text.lstrip("-").isdigit():
        return None
    if "e" not in text.lower():
        return f"{number:e}"
    plain = f"{number:f}"
    return plain if "." in plain else f"{plain}.0"
