"""Cuts the evidence into invocations: each one run of a goal's entry, with its workers and ranks."""

import ast
import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from mlagentbench.grading import values
from mlagentbench.grading.observe import options
from mlagentbench.grading.observe.events import (
    Called,
    Crash,
    Event,
    Evidence,
    Module,
    ModuleRaised,
    Option,
    Parsed,
    Process,
    Raised,
    Refusal,
    Returned,
    Revised,
    only,
)
from mlagentbench.grading.plan import Goal
from mlagentbench.grading.source import syntax
from mlagentbench.grading.source.index import SourceIndex
from mlagentbench.grading.source.integrity import Integrity, LoadedFile

_KNOWN_PARSER = re.compile(rb"(?m)^\s*(import|from)\s+(argparse|optparse|click|typer|absl)\b")
_HELP = {"-h", "--help", "-help", "--version"}


@dataclass(frozen=True, eq=False)
class Invocation:
    roots: tuple[Process, ...]
    """The process that ran the entry, then its fellow ranks."""
    events: tuple[Event, ...]
    earlier: tuple[Event, ...]
    """What came before it in the same processes, whose options hold until others replace them."""
    modules: dict[str, Module]
    versions: dict[str, LoadedFile]
    """The repository's modules among `modules`."""
    entry: LoadedFile | None
    launch: Event
    """The event whose argv is the entry's."""
    last: bool
    """No other invocation followed it in the same process."""

    @property
    def running(self) -> bool:
        return self.last and any(root.exited is None for root in self.roots)

    def is_ours(self, path: str) -> bool:
        version = self.versions.get(path)
        return path == (self.entry and self.entry.path) or bool(version and version.kept > 0.25)

    @functools.cached_property
    def reports(self) -> list[tuple[Event, Sequence[Option]]]:
        """What the repository's parsers reported. The entry's own process has the last word."""
        found: list[tuple[Event, Sequence[Option]]] = []
        for event in (*self.earlier, *self.events):
            parsed = isinstance(event, Parsed) and any(map(self.is_ours, event.files))
            handed_in = isinstance(event, Called) and not self.is_ours(event.caller)
            if (parsed or handed_in) and (listed := getattr(event, "options", None)):
                found.append((event, listed))
        return sorted(found, key=lambda report: report[0].process == self.roots[0].number)

    @property
    def options_are_new(self) -> bool:
        return any(event in self.events for event, _ in self.reports[-1:])

    def option(self, key: str, expected: Any) -> options.OptionValue | None:
        if found := options.from_parsers(key, self.reports):
            return self._as_revised(found, expected)
        # A program that has a parser and never used it took nothing from its argv.
        if not self.reports and self.entry and _KNOWN_PARSER.search(self.entry.original):
            return None
        return options.from_argv(key, expected, self.launch)

    def _as_revised(self, parsed: options.OptionValue, expected: Any) -> options.OptionValue:
        """A value that the program merged in after parsing, as from a configuration file, counts.

        Where the repository assigns the option by name it may be computing with it, as in
        `args.lr *= gpus`, and then the right value may be the earlier one.
        """
        revisions = [
            options.OptionValue(parsed.name, event.values[parsed.name], event)
            for event in only(Revised, self.events)
            if event.process == parsed.event.process and event.at > parsed.event.at
            if parsed.name in event.values
        ]
        # A switch is judged by its spelling, which a revision doesn't have.
        if not revisions or isinstance(expected, bool):
            return parsed
        assignment = re.compile(
            rb"(?<!self)\.%s\s*([-+*/]*=[^=]|,[^\n(=]*=[^=])" % re.escape(parsed.name.encode())
        )
        sources = (v.original for v in (*self.versions.values(), *filter(None, [self.entry])))
        if any(map(assignment.search, sources)):
            return next((one for one in revisions if values.matches(expected, one.value)), parsed)
        return revisions[-1]

    @functools.cached_property
    def refusal(self) -> Refusal | None:
        """The parser's refusal, if that was its last word."""
        own = [e for e in self.events if e.process == self.roots[0].number]
        said = [
            e for e in own if isinstance(e, Parsed | Refusal) and any(map(self.is_ours, e.files))
        ]
        return said[-1] if said and isinstance(said[-1], Refusal) else None

    @functools.cached_property
    def fault(self) -> str | None:
        """How it ended badly, if it did."""
        if self.refusal and self.refusal.rejected:
            return "rejected its options"
        if self.refusal or (not self.reports and self.entry and _HELP & {*self.launch.argv[1:]}):
            return "only printed its help"
        crashes = only(Crash, self.events)
        cause = f" ({crashes[-1].error}: {crashes[-1].message[:200]})" if crashes else ""
        for root in self.roots:
            if root.exited and root.exited.code:
                return f"ended with status {root.exited.code}{cause}"
            if root.exited and root.exited.interrupted:
                return "was interrupted before it had finished"
        return self._swallowed_error()

    def _swallowed_error(self) -> str | None:
        """An error that escaped the entry and that a driver caught."""
        if not self.entry:
            return None
        for escaped in only(ModuleRaised, self.events):
            if escaped.file == self.entry.path:
                return f"raised {escaped.error}"
        calls = [call for call in only(Called, self.events) if call.file == self.entry.path]
        driven = {call.call for call in calls if not self.is_ours(call.caller)}
        raised = [event for event in only(Raised, self.events) if event.call in driven]
        return f"raised {raised[0].error}" if raised else None


class Invocations:
    def __init__(self, evidence: Evidence, identity: Integrity, repository: SourceIndex) -> None:
        self._evidence, self._identity, self._repository = evidence, identity, repository

    def of(self, goal: Goal) -> list[Invocation]:
        """With no entry to go by, each process that used the repository's code is one."""
        found: list[Invocation] = []
        for process in self._evidence.processes.values():
            modules = only(Module, process.events)
            if goal.entry:
                modules = [m for m in modules if self._identity.is_entry(m, goal.entry)]
            if modules:
                found += self._in_process(process, goal, modules)
        return found

    def _in_process(
        self, process: Process, goal: Goal, loads: list[Module]
    ) -> Iterator[Invocation]:
        roots = (process, *self._ranks(process))
        members = {p.number for root in roots for p in self._evidence.family(root.number)}
        events = [event for event in self._evidence.events if event.process in members]
        # A forked worker has the modules that its parent had loaded.
        kin = members | set(process.start.ancestors)
        modules = [m for m in only(Module, self._evidence.events) if m.process in kin]
        cuts = [0, *(_restarts(process, loads) if goal.entry else ()), len(self._evidence.events)]
        for start, end in itertools.pairwise(cuts):
            part = tuple(event for event in events if start <= event.at < end)
            loaded = {module.file: module for module in modules if module.at < end}
            load = [module for module in loads if module.at < end][-1:]
            entry = self._identity.version(load[0], goal.entry) if goal.entry and load else None
            launch = self._launch(process, part, entry, goal) if goal.entry else loads[0]
            if launch:
                versions = self._identity.ours(loaded.values())
                earlier = tuple(event for event in events if event.at < start)
                yield Invocation(
                    roots, part, earlier, loaded, versions, entry, launch, end == cuts[-1]
                )

    def _launch(
        self, process: Process, events: tuple[Event, ...], entry: LoadedFile | None, goal: Goal
    ) -> Event | None:
        """The event that shows that the entry ran, and wasn't merely imported."""
        if entry is None:
            return None
        # Where calls are checked they vouch for the work, so any way into the file will do.
        main = None if goal.calls or goal.progress else self._main_function(entry.file)
        for event in events:
            if event.process != process.number:
                continue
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

    def _main_function(self, file: str) -> str | None:
        """The last of a script's own functions that its `if __name__` block uses."""
        if (module := self._repository.module(file)) is None:
            return None
        defined = syntax.functions(module.body)
        blocks = [
            n for n in module.body if isinstance(n, ast.If) and "__main__" in ast.dump(n.test)
        ]
        names = [n for block in blocks for n in ast.walk(block) if isinstance(n, ast.Name)]
        used = [(n.lineno, -n.col_offset, n.id) for n in names if n.id in defined]
        return max(used)[2] if used else None

    def _ranks(self, process: Process) -> list[Process]:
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
            for other in self._evidence.processes.values()
            if other is not process
            and other.start.ancestors == start.ancestors
            and command(other.start.argv) == command(start.argv)
            and overlaps(other)
        ]


def _restarts(process: Process, loads: list[Module]) -> Iterator[int]:
    """Where a driver starts the entry again in the same process.

    That is where it runs the file again, or where one call into it has ended and new options follow.
    """
    paths = {module.file for module in loads}
    driven: set[str] = set()
    started = configured = False
    ended: int | None = None
    for event in process.events:
        if isinstance(event, Module) and event.main and event.file in paths:
            if started:
                yield event.at
            started, configured, ended = True, False, None
        elif isinstance(event, Returned | Raised) and event.call in driven and configured:
            ended = event.at + 1
        if isinstance(event, Called) and event.file in paths and event.caller not in paths:
            started = True
            driven.add(event.call)
        if isinstance(event, Parsed | Refusal) or (isinstance(event, Called) and event.options):
            if ended is not None:
                yield ended
            configured, ended = True, None
