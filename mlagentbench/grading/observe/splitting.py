"""Finds the invocations in the evidence, even where one process ran a program several times."""

import ast
import itertools
import re
from collections.abc import Iterator

from mlagentbench.grading.observe.events import (
    Called,
    Event,
    Evidence,
    Module,
    Parsed,
    Process,
    Raised,
    Refusal,
    Returned,
    only,
)
from mlagentbench.grading.observe.invocations import Invocation
from mlagentbench.grading.source import syntax
from mlagentbench.grading.source.index import SourceIndex
from mlagentbench.grading.source.integrity import Integrity, LoadedFile


def find_invocations(code: Integrity, entry: str | None, *, as_main: bool) -> list[Invocation]:
    """With no entry to go by, each process that loaded a module is one.

    With `as_main`, the entry must have run as a program. Without, any way into its file will do.
    """
    main = _main_function(code.repository, entry) if entry and as_main else None
    found: list[Invocation] = []
    for process in code.evidence.processes.values():
        if loads := [
            m for m in only(Module, process.events) if not entry or code.is_entry(m, entry)
        ]:
            found += _in_process(code, process, loads, entry, main)
    return found


def _in_process(
    code: Integrity, process: Process, loads: list[Module], entry: str | None, main: str | None
) -> tuple[Invocation, ...]:
    evidence = code.evidence
    roots = (process, *_ranks(evidence, process))
    members = {one.number for root in roots for one in evidence.family(root.number)}
    events = [event for event in evidence.events if event.process in members]
    # A forked worker has the modules that its parent had loaded.
    related = members | set(process.start.ancestors)
    modules = [module for module in only(Module, evidence.events) if module.process in related]
    cuts = [0, *(_restarts(process, loads) if entry else ()), len(evidence.events)]
    found: tuple[Invocation, ...] = ()
    for start, end in reversed(list(itertools.pairwise(cuts))):
        part = tuple(event for event in events if start <= event.at < end)
        so_far = [module for module in loads if module.at < end]
        file = code.version(so_far[-1], entry) if entry and so_far else None
        if launch := (file and _launch(process, part, file, main)) if entry else loads[0]:
            invocation = Invocation(
                code=code,
                roots=roots,
                events=part,
                earlier=tuple(event for event in events if event.at < start),
                later=found,
                modules={module.file: module for module in modules if module.at < end},
                entry=file,
                launch=launch,
                running=end == cuts[-1] and any(root.exited is None for root in roots),
            )
            found = (invocation, *found)
    return found


def _launch(
    process: Process, events: tuple[Event, ...], entry: LoadedFile, main: str | None
) -> Event | None:
    """The event that shows that the entry ran, and wasn't merely imported."""
    for event in (event for event in events if event.process == process.number):
        if isinstance(event, Module) and event.main and event.file == entry.path:
            return event
        if (
            isinstance(event, Called)
            and event.file == entry.path
            and main in (None, event.function)
        ):
            return event if event.argv else process.start
        at_top = isinstance(event, Parsed | Refusal) and entry.path in event.files
        if at_top and (main is None or isinstance(event, Refusal)):
            return event
    return None


def _main_function(repository: SourceIndex, file: str) -> str | None:
    """The last of a script's own functions that its `if __name__` block uses."""
    body = module.body if (module := repository.module(file)) else []
    defined = syntax.functions(body)
    blocks = [
        node for node in body if isinstance(node, ast.If) and "__main__" in ast.dump(node.test)
    ]
    names = [node for block in blocks for node in ast.walk(block) if isinstance(node, ast.Name)]
    used = [(name.lineno, -name.col_offset, name.id) for name in names if name.id in defined]
    return max(used)[2] if used else None


def _ranks(evidence: Evidence, process: Process) -> list[Process]:
    """Those that one launcher started, with the same command, while this one ran."""
    start = process.start
    if not (start.ancestors and start.argv):
        return []

    def command(argv: tuple[str, ...]) -> list[str]:
        return [word for word in argv if not re.match(r"--local[-_]rank", word)]

    def overlaps(other: Process) -> bool:
        pairs = ((process, other), (other, process))
        return all(a.exited is None or a.exited.at > b.start.at for a, b in pairs)

    return [
        other
        for other in evidence.processes.values()
        if other is not process
        and other.start.ancestors == start.ancestors
        and command(other.start.argv) == command(start.argv)
        and overlaps(other)
    ]


def _restarts(process: Process, loads: list[Module]) -> Iterator[int]:
    """Where a wrapper script starts the entry again in the same process.

    That is where it runs the file again, or where one call into it has ended and new options follow.
    """
    paths = {module.file for module in loads}
    wrapper_calls: set[str] = set()
    started = configured = False
    ended: int | None = None
    for event in process.events:
        if isinstance(event, Module) and event.main and event.file in paths:
            if started:
                yield event.at
            started, configured, ended = True, False, None
        elif isinstance(event, Returned | Raised) and event.call in wrapper_calls and configured:
            ended = event.at + 1
        if isinstance(event, Called) and event.file in paths and event.caller not in paths:
            started = True
            wrapper_calls.add(event.call)
        if isinstance(event, Parsed | Refusal) or (isinstance(event, Called) and event.options):
            if ended is not None:
                yield ended
            configured, ended = True, None
