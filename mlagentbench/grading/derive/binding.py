"""Binds each requested value to the place in the reference that carries it."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mlagentbench.grading import values
from mlagentbench.grading.derive.argument_sites import Argument, CallSite
from mlagentbench.grading.derive.knowable import objection
from mlagentbench.grading.source.index import Function, SourceIndex
from mlagentbench.records.task import Task
from mlagentbench.tasks.instruction.mentions import squashed, states, words

CONTRADICTS = "the reference has"
NOT_CARRIED = "no option, script name or call of the repository's carries it"
_FREE_FORM = re.compile(
    r"((run|exp|experiment|job|model|project|wandb|log)_?)?(id|tag)|((run|exp|experiment|job|project)_?)?name"
    r"|des|desc|description|comment|notes?|title|prefix|suffix|exp|experiment"
)
_LOOSE_KEY = re.compile(r"(arg|argument|param|parameter)s?\d*")
_EXACT, _NAMED, _PART = 3, 2, 1
_NO = object()


@dataclass(frozen=True)
class Binding:
    """Where `argument` is None, the value is the name of the script, the class or the function."""

    site: CallSite
    argument: Argument | None = None
    expected: Any = None


@dataclass(frozen=True)
class Bindings:
    bound: dict[str, Binding]
    unbound: dict[str, str]
    """Each key that can't be checked, with the reason."""


def bind(task: Task, sites: list[CallSite], repository: SourceIndex) -> Bindings:
    context = values.PathContext(task.folder, task.folder, {}, repository.hasher(task.root))
    bound: dict[str, Binding] = {}
    unbound: dict[str, str] = {}
    arguments = [(site, argument) for site in sites for argument in site.arguments]
    # Keys that say what they mean choose first.
    for key in sorted(task.arguments, key=lambda key: bool(_LOOSE_KEY.fullmatch(key))):
        value = task.arguments[key]
        taken = [binding.argument for binding in bound.values()]
        ranked = sorted(
            (
                ((fit, _likeness(key, b.argument), b.argument not in taken, *_merits(b, task)), b)
                for fit, b in _candidates(key, value, task.instruction, sites, context)
            ),
            key=lambda pair: pair[0],
            reverse=True,
        )
        namesake = next(
            (c for _, c in arguments if _likeness(key, c) == 1 and c.kind != "default"), None
        )
        best = [b.argument for rank, b in ranked if rank == ranked[0][0] and rank[0] == _EXACT]
        rivals = sorted({argument.name for argument in best if argument})
        # Numbers coincide, as words seldom do.
        number = values.as_number(value) is not None
        if number and namesake and not (ranked and ranked[0][0][1]):
            unbound[key] = f"{CONTRADICTS} {namesake.name} {values.show(namesake.value)}"
        elif number and len(rivals) > 1:
            unbound[key] = f"it could be either of {rivals[0]} and {rivals[1]}"
        elif not ranked and (name := _free_form_holder(value, [c for _, c in arguments])):
            unbound[key] = f"it is only part of {name}, which is a free-form name"
        elif not ranked:
            unbound[key] = NOT_CARRIED
        elif (argument := ranked[0][1].argument) and (
            why := objection(task, key, argument, repository)
        ):
            unbound[key] = why
        else:
            bound[key] = ranked[0][1]
    return Bindings(bound, {key: unbound[key] for key in task.arguments if key in unbound})


def _candidates(
    key: str, value: Any, instruction: str, sites: list[CallSite], context: values.PathContext
) -> Iterator[tuple[int, Binding]]:
    for site in reversed(sites):
        if isinstance(value, str) and squashed(value) in _names_of(site):
            yield _NAMED, Binding(site)
        elif isinstance(site.target, str) and _is_part(value, site.target):
            yield _PART, Binding(site)
        for argument in site.arguments:
            given = argument.value
            # A default is no sign of what was meant, unless the names agree or it is a file.
            if argument.kind == "default" and not (
                _likeness(key, argument) or _is_file_name(value)
            ):
                continue
            if (expected := _exactly(value, given, context)) is not _NO:
                # Any switch may be on, and any number may be 1, so the names must agree too.
                switch = str(value).lower() in ("true", "false") and str(given) in ("0", "1")
                if not (switch or isinstance(given, bool)) or _likeness(key, argument):
                    yield _EXACT, Binding(site, argument, expected)
            elif argument.kind == "default":
                continue
            elif given is True and squashed(str(value)) == squashed(argument.name):
                yield _NAMED, Binding(site, argument, True)
            elif squashed(str(value)) == squashed(argument.name) and _is_stated(given, instruction):
                yield _NAMED, Binding(site, argument, given)
            elif not _is_free_form(argument) and (expected := _partly(value, given, context)):
                yield _PART, Binding(site, argument, expected)


def _exactly(value: Any, given: Any, context: values.PathContext) -> Any:
    """What to expect, if `given` is the requested value."""
    if isinstance(given, dict) and "$shape" in given:
        shape = {"shape": given["$shape"]}
        sizes = values.as_list(value.replace("x", ",") if isinstance(value, str) else value)
        if len(sizes) > 1 and values.matches({"shape": sizes}, given):
            return shape
    if _is_file_name(value) and "/" not in value:
        if not values.matches({"basename": value}, given):
            return _NO
        # The request doesn't say which folder, so any will do unless the file itself is known.
        known = isinstance(given, str) and context.original(
            posixpath.normpath(f"{context.folder}/{given}")
        )
        return given if known else {"basename": value}
    if values.matches(value, given, context):
        return given if isinstance(given, str) and isinstance(value, str) else value
    if isinstance(value, str) and isinstance(given, str) and squashed(value) == squashed(given):
        same_number = values.as_number(value) is None and values.as_number(given) is None
        return {"one_of": [given, value]} if same_number and squashed(value) else _NO
    return _NO


def _partly(value: Any, given: Any, context: values.PathContext) -> Any:
    """What to expect, if the requested value is an item or a piece of `given`."""
    if isinstance(given, list):
        for item in given:
            inner = _exactly(value, item, context)
            if inner is not _NO or (inner := _partly(value, item, context)):
                return {"contains": inner}
    elif isinstance(given, dict) and not any(key.startswith("$") for key in given):
        for key, item in given.items():
            if (inner := _exactly(value, item, context)) is not _NO:
                return {"contains": {key: inner}}
    elif isinstance(given, str) and isinstance(value, str) and values.as_number(value) is None:
        if "/" in value and _is_part(last := posixpath.basename(value.rstrip("/")), given):
            return {"one_of": [given, {"contains": f"/{last}"}]}
        if _is_part(value, given):
            start = given.lower().index(value.lower())
            spellings = dict.fromkeys((given[start : start + len(value)], value))
            pieces = [{"contains": spelling} for spelling in spellings]
            return pieces[0] if len(pieces) == 1 else {"one_of": pieces}
    return None


def _merits(binding: Binding, task: Task) -> tuple[bool, bool, bool]:
    """Tie-breaks: typed in the reference, not a free-form name, and spoken of in the instruction."""
    if (argument := binding.argument) is None:
        # A class is named by building it, whichever of its methods is then used.
        return True, True, str(binding.site.target).endswith("__init__")
    spoken = {word.rstrip("s") for word in words(task.instruction)}
    mentioned = any(word.rstrip("s") in spoken for word in words(argument.name) if len(word) > 1)
    return argument.kind != "default", not _is_free_form(argument), mentioned


def _likeness(key: str, argument: Argument | None) -> float:
    """From 0 to 1: how well a loose key such as "learning rate" names an argument such as --lr."""
    if argument is None or _LOOSE_KEY.fullmatch(key):
        return 0
    asked, named = words(key), words(argument.name)
    spellings = {"".join(asked), "".join(word[0] for word in asked) if len(asked) > 1 else ""}
    initials = "".join(word[0] for word in named) if len(named) > 1 else None
    if named and ("".join(named) in spellings or initials == "".join(asked)):
        return 1
    shared = sum(
        any(a.startswith(n) or n.startswith(a) for n in named if len(n) > 2) for a in asked
    )
    return 0.9 * shared / max(len(asked), len(named), 1)


def _names_of(site: CallSite) -> set[str]:
    file = site.target.file if isinstance(site.target, Function) else site.target
    base = posixpath.basename(file)
    inner = str(site.target).partition(":")[2].split(".")
    return set(map(squashed, (file, base, base.rpartition(".")[0], *inner))) - {"", "init"}


def _is_free_form(argument: Argument) -> bool:
    return argument.kind != "parameter" and bool(
        _FREE_FORM.fullmatch("_".join(words(argument.name)))
    )


def _free_form_holder(value: Any, arguments: list[Argument]) -> str | None:
    holders = (one for one in arguments if str(value).lower() in str(one.value).lower())
    return next((argument.name for argument in holders if _is_free_form(argument)), None)


def _is_file_name(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[^\s]*\w\.[A-Za-z]\w{0,9}", value))


def _is_part(value: Any, text: str) -> bool:
    """As whole words, so that "cat" is not found in "category"."""
    if not isinstance(value, str) or len(value) < 2 or values.as_number(value) is not None:
        return False
    return bool(re.search(rf"(?i)(?<![a-z0-9]){re.escape(value)}(?![a-z0-9])", text))


def _is_stated(given: Any, instruction: str) -> bool:
    return isinstance(given, str | int | float) and states(instruction, given)
