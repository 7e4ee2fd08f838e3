"""Finds, in the evidence, what the repository's functions and programs were given and made."""

import functools
from collections.abc import Callable, Collection

from mlagentbench.grading.observe.events import (
    Globals,
    Made,
    Module,
    Parsed,
    Revised,
    Sampled,
    only,
)
from mlagentbench.grading.observe.samples import Value
from mlagentbench.grading.source.integrity import Integrity
from mlagentbench.records.base import Record

OPTIONS, GLOBALS = "options", "globals"


class Use(Record):
    """One call of a watched function, or one program's settings."""

    name: str
    """`file:function`, OPTIONS or GLOBALS."""
    title: str
    """What a reason calls it."""
    direct: bool
    """Its values came from the script, and not by way of the repository's code."""
    given: dict[str, Value]
    made: dict[str, Value] = {}
    spellings: dict[str, str] = {}
    """How each option is typed."""
    subject: str = ""
    """For a method, which object it was called on."""
    process: int = 0
    at: int = 0
    ended: int = 0
    last: bool = False
    """More calls may have followed, which were not sampled."""


def find_uses(code: Integrity, entries: Collection[str]) -> list[Use]:
    home, events = home_finder(code, entries), code.evidence.events
    made = {event.use: event for event in only(Made, events)}
    found: dict[object, Use] = {}
    latest: dict[int, int] = {}
    # Those that may run the repository as a framework's plug-in.
    hosts = () if entries else {one.process for one in only(Module, events) if home(one.file)}
    for event in events:
        about = {"process": event.process, "at": event.at}
        if isinstance(event, Sampled) and (file := home(event.file)):
            end = made.get(event.use)
            found[event.at] = Use(
                **about,
                name=f"{file}:{event.function}",
                title=event.function,
                direct=not home(event.caller) and "-packages/" not in event.caller,
                given=event.given,
                made=end.made if end else {},
                ended=end.at if end else 0,
                last=event.last,
                subject=event.subject,
            )
        elif isinstance(event, Parsed):
            latest[event.process] = event.at
            files = list(filter(None, map(home, event.files)))
            if files or (event.by_package and event.process in hosts):
                spellings = {name: max(typed, key=len) for name, _, typed in event.options if typed}
                found[event.at] = Use(
                    **about,
                    name=OPTIONS,
                    title=files[0] if files else "the program",
                    direct=True,
                    given=event.given,
                    spellings=spellings,
                )
        elif isinstance(event, Revised) and (use := found.get(latest.get(event.process))):
            found[use.at] = use.model_copy(update={"given": _revised(use.given, event.given)})
        elif isinstance(event, Globals) and (file := home(event.file)):
            given = {
                name: value.model_copy(
                    update={
                        "default": None if constant.reassigned else value.plain == constant.value
                    }
                )
                for name, constant in code.repository.constants(file).items()
                if (value := event.given.get(name))
            }
            # They were set before the work, though they are reported later.
            start = code.evidence.processes[event.process].start.at
            found[event.process, file] = Use(
                process=event.process, at=start, name=GLOBALS, title=file, direct=False, given=given
            )
    return list(found.values())


def home_finder(code: Integrity, entries: Collection[str]) -> Callable[[str], str | None]:
    """Gives the repository's file that a loaded one is a version of."""
    modules = {module.file: module for module in only(Module, code.evidence.events)}

    @functools.cache
    def home(path: str) -> str | None:
        if not (module := modules.get(path)):
            return None
        version = code.ours([module]).get(path)
        if version and version.is_related:
            return version.file
        return next((entry for entry in entries if code.is_entry(module, entry)), None)

    return home


def _revised(parsed: dict[str, Value], revisions: dict[str, Value]) -> dict[str, Value]:
    """An option that the script set is still the script's, and one that it left is no default now."""
    flags = {
        key: False if key in parsed and parsed[key].default is False else None for key in revisions
    }
    return parsed | {
        key: v.model_copy(update={"default": flags[key]}) for key, v in revisions.items()
    }
