"""An invocation is one run of a program, with its workers and ranks. Checks are made on these."""

import functools
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from mlagentbench.grading import values
from mlagentbench.grading.observe import options
from mlagentbench.grading.observe.events import (
    Called,
    Counted,
    Crash,
    Event,
    Evidence,
    Globals,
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
from mlagentbench.grading.source import integrity
from mlagentbench.grading.source.index import Function
from mlagentbench.grading.source.integrity import Integrity, LoadedFile

_KNOWN_PARSER = re.compile(rb"(?m)^\s*(import|from)\s+(argparse|optparse|click|typer|absl)\b")
_HELP = {"-h", "--help", "-help", "--version"}
LEFT_BEHIND = "was still running in the background when run.sh ended"

FunctionEvent = TypeVar("FunctionEvent", Called, Returned, Counted)


@dataclass(frozen=True, eq=False)
class Invocation:
    code: Integrity
    roots: tuple[Process, ...]
    """The process that ran the entry, then its fellow ranks."""
    events: tuple[Event, ...]
    earlier: tuple[Event, ...]
    """What came before it in the same processes, whose options hold until others replace them."""
    later: tuple["Invocation", ...]
    """Those that followed it in the same process."""
    modules: dict[str, Module]
    entry: LoadedFile | None
    launch: Event
    """The event whose argv is the entry's."""
    running: bool
    """It had not ended when run.sh did, or at the time limit."""

    @property
    def evidence(self) -> Evidence:
        return self.code.evidence

    @functools.cached_property
    def claimed_files(self) -> dict[str, LoadedFile]:
        """By path, the modules that are, or claim to be, the repository's."""
        return self.code.ours(self.modules.values())

    @functools.cached_property
    def our_files(self) -> dict[str, LoadedFile]:
        """The entry, and those of `claimed_files` that have enough of the repository's text."""
        kept = {path: file for path, file in self.claimed_files.items() if file.is_related}
        return kept | ({self.entry.path: self.entry} if self.entry else {})

    def is_ours(self, path: str) -> bool:
        return path in self.our_files

    def events_of(self, function: Function, kind: type[FunctionEvent]) -> list[FunctionEvent]:
        """From any version of `function`, however it was changed."""
        return [
            event
            for event in only(kind, self.events)
            if event.function == function.name
            and event.file in self.modules
            and self.code.is_function(self.modules[event.file], function)
        ]

    def genuine_events(
        self, function: Function, kind: type[FunctionEvent]
    ) -> tuple[list[FunctionEvent], str | None]:
        """The events from true versions of `function`, and what was wrong with another."""
        events, faults = self.events_of(function, kind), {}
        for file in {event.file for event in events}:
            loaded = self.code.version(self.modules[file], function.file)
            lines = {
                e.line for e in self.events_of(function, Returned) if e.file == file and e.line
            }
            faults[file] = integrity.function_fault(loaded, function.name, lines) or (
                integrity.callee_fault(function, [loaded, *self.claimed_files.values()])
            )
        genuine = [event for event in events if not faults[event.file]]
        return genuine, next(filter(None, faults.values()), None)

    @functools.cached_property
    def reports(self) -> list[tuple[Event, Sequence[Option]]]:
        """What the repository's parsers reported. The entry's own process has the last word."""
        found: list[tuple[Event, Sequence[Option]]] = []
        for event in (*self.earlier, *self.events):
            parsed = isinstance(event, Parsed) and any(map(self.is_ours, event.files))
            handed_in = isinstance(event, Called) and not self.is_ours(event.caller)
            if (parsed or handed_in) and (listed := getattr(event, "options", None)):
                found.append((event, listed))
        # A framework that loads the repository as a plug-in, as fairseq does, parses for it.
        if not (found or self.entry) and self.our_files:
            found = [(one, one.options) for one in only(Parsed, self.events) if one.by_package]
        return sorted(found, key=lambda report: report[0].process == self.roots[0].number)

    @property
    def options_are_new(self) -> bool:
        return any(event in self.events for event, _ in self.reports[-1:])

    def option(self, key: str, expected: Any) -> options.OptionValue | None:
        if found := options.from_parsers(key, self.reports):
            return self._as_revised(found, expected)
        if found := self._from_globals(key, expected):
            return found
        # A program that has a parser and never used it took nothing from its argv.
        if not self.reports and self.entry and _KNOWN_PARSER.search(self.entry.original):
            return None
        return options.from_argv(key, expected, self.launch)

    def _from_globals(self, key: str, expected: Any) -> options.OptionValue | None:
        """A setting at the top of a script, as it was last reported."""
        name = options.normal(key)
        for event in reversed(only(Globals, self.events)):
            file = self.our_files.get(event.file)
            constant = file and self.code.repository.constants(file.file).get(name)
            if constant and name in event.values:
                found = options.OptionValue(name, event.values[name], event)
                # The script computes with it, so the value that it was told may be the right one.
                doubt = constant.reassigned and not values.matches(expected, found.value)
                return (doubt and options.from_argv(key, expected, self.launch)) or found
        return None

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
        sources = (v.original for v in (*self.claimed_files.values(), *filter(None, [self.entry])))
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

    @functools.cached_property
    def failure(self) -> str | None:
        """Its `fault`, or what else keeps its work from counting as done or under way."""
        return self.fault or self._failed_command() or (LEFT_BEHIND if self.left_behind else None)

    @property
    def left_behind(self) -> bool:
        return self.running and self.evidence.script.exit_code is not None

    def _failed_command(self) -> str | None:
        """A shell script goes on after one of its programs fails, and may well end with 0."""
        for module in () if self.roots[0].start.python else only(Module, self.events):
            exited = self.evidence.processes[module.process].exited
            if module.main and self.is_ours(module.file) and exited and exited.code:
                return (
                    f"ran {posixpath.basename(module.file)}, which ended with status {exited.code}"
                )
        return None

    def _swallowed_error(self) -> str | None:
        """An error that escaped the entry and that a wrapper script caught."""
        if not self.entry:
            return None
        for escaped in only(ModuleRaised, self.events):
            if escaped.file == self.entry.path:
                return f"raised {escaped.error}"
        calls = [call for call in only(Called, self.events) if call.file == self.entry.path]
        wrapper_calls = {call.call for call in calls if not self.is_ours(call.caller)}
        raised = [event for event in only(Raised, self.events) if event.call in wrapper_calls]
        return f"raised {raised[0].error}" if raised else None
