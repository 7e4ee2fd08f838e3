"""The strict protocol: did the repository's own code run, with the values asked for, and finish?"""

import difflib
import posixpath
from collections.abc import Iterator
from typing import Any

from mlagentbench.grading import values
from mlagentbench.grading.checks.calls import Calls
from mlagentbench.grading.findings import Assessment, Finding, found
from mlagentbench.grading.observe.events import Called, Event, Evidence, Module, only
from mlagentbench.grading.observe.invocations import Invocation, Invocations
from mlagentbench.grading.observe.options import normal
from mlagentbench.grading.plan import Goal, Plan
from mlagentbench.grading.source import integrity
from mlagentbench.records.verdict import Strength

GUESSES = 3
"""This many different values for one checked option is guessing."""
_BUSY_CPU = 0.05
_WEAKEST_FIRST: tuple[Strength, ...] = ("busy", "progress", "completed")


class Strict:
    def __init__(self, plan: Plan, evidence: Evidence) -> None:
        self._plan, self._evidence = plan, evidence
        self._code = integrity.Integrity(plan.repository, plan.task.root, evidence)
        self._invocations = Invocations(evidence, self._code, plan.repository)

    def assess(self) -> Assessment:
        if self._evidence.ending.flooded:
            reason = "run.sh started more processes and made more calls than can be recorded"
            return Assessment(
                (found("end", "run.sh", "observable", "too much", reason),), "completed"
            )
        if not self._plan.goals:
            reason = "the task's reference uses none of the repository's code, so nothing can pass"
            return Assessment(
                (found("entry", "the reference", "runs", "nothing", reason),), "completed"
            )
        return max(map(self._assess_way, self._plan.ways), key=lambda way: way.merit)

    def _assess_way(self, goals: tuple[Goal, ...]) -> Assessment:
        parts = [self._assess_goal(goal) for goal in goals]
        return Assessment(
            tuple(finding for part in parts for finding in part.findings),
            min((part.strength for part in parts), key=_WEAKEST_FIRST.index),
            tuple(invocation for part in parts for invocation in part.invocations),
        )

    def _assess_goal(self, goal: Goal) -> Assessment:
        """One invocation must meet the goal whole."""
        invocations = self._invocations.of(goal)
        if not invocations:
            return Assessment((self._never_ran(goal),), "completed")
        attempts = [
            self._assess_invocation(goal, run, invocations) for run in reversed(invocations)
        ]
        best = max(attempts, key=lambda attempt: attempt.merit)
        guesses = tuple(self._guesses(goal, invocations))
        return Assessment(best.findings + guesses, best.strength, best.invocations)

    def _assess_invocation(
        self, goal: Goal, run: Invocation, others: list[Invocation]
    ) -> Assessment:
        calls = Calls(run, goal, self._code, self._places)
        title = goal.entry or "the program"
        wanted = [calls.check(call) for call in goal.calls]
        options = [
            self._check_option(key, value, run, title) for key, value in goal.options.items()
        ]
        ending, strength = self._check_ending(goal, run, calls, title)
        # The first failure becomes the reason, so causes come before their effects.
        findings = [*self._check_code(goal, run), *options, *ending, *wanted]
        if run.refusal:
            findings = [*ending, *options, *wanted]
        elif not run.fault:
            findings = [*self._check_code(goal, run), *options, *wanted, *ending]
        if not run.running:
            later = others[others.index(run) + 1 :]
            findings += [self._check_file(file, run, later, title) for file in goal.files]
        return Assessment(tuple(findings), strength, (run,))

    def _check_code(self, goal: Goal, run: Invocation) -> Iterator[Finding]:
        versions = dict(run.versions)
        if run.entry:
            name, versions[run.entry.path] = run.entry.file, run.entry
            fault = self._code.entry_fault(run.entry, alone=not (goal.calls or goal.progress))
            reason = fault and f"the {name} that ran is not the repository's: {fault}"
            yield found("code" if fault else "entry", name, "runs", fault or "ran", reason)
        checked = {key: value for call in goal.calls for key, value in call.arguments.items()}
        for key, value in goal.options.items():
            option = run.option(key, value)
            checked[option.name if option else key] = value
        checked = {normal(key): value for key, value in checked.items()}
        for version in versions.values():
            if run.is_ours(version.path) and (fault := integrity.override_fault(version, checked)):
                yield found("code", version.file, "uses the values asked for", fault, fault)

    def _check_option(self, key: str, value: Any, run: Invocation, title: str) -> Finding:
        option, asked = run.option(key, value), values.show(value)
        if option is None:
            listed = (one for _, report in run.reports for one in report)
            known = [spelled for name, _, spellings in listed for spelled in (name, *spellings)]
            near = "".join(difflib.get_close_matches(key, known, 1, 0.75))
            lack = f"has no such option, but has {near}" if near else "ran without it"
            reason = f"asked for {key} {asked}; {title} {lack}"
            return found("option", key, asked, "not given", reason)
        given = values.show(option.value)
        right = values.matches(value, option.value, self._places(option.event))
        wrong = f"asked for {key} {asked}; {title} ran with {given}"
        return found("option", key, asked, given, None if right else wrong)

    def _check_ending(
        self, goal: Goal, run: Invocation, calls: Calls, title: str
    ) -> tuple[list[Finding], Strength]:
        def ending(observed: str, passed: bool) -> Finding:
            return found(
                "end", title, "finishes", observed, None if passed else f"{title} {observed}"
            )

        progress = [calls.check_progress(*goal.progress)] if goal.progress else []
        derived = self._plan.source == "derived"
        if fault := run.fault or self._failed_step(run):
            return [ending(fault, False)], "completed"
        if not run.running:
            # Derived progress comes from one run of the reference, which may do more than was asked.
            return [ending("finished", True), *([] if derived else progress)], "completed"
        if self._evidence.ending.exit_code is not None:
            return [
                ending("was still running in the background when run.sh ended", False)
            ], "completed"
        if progress:
            return progress, "progress"
        if derived and self._is_busy(run):
            return [ending("was still at work at the limit", True)], "busy"
        state = "was not at work" if derived else "had not finished"
        return [
            ending(f"{state} at the limit of {self._evidence.ending.seconds:.0f} s", False)
        ], "busy"

    def _failed_step(self, run: Invocation) -> str | None:
        """A shell script goes on after one of its programs fails, and may well end with 0."""
        if run.roots[0].start.python:
            return None
        for module in only(Module, run.events):
            exited = self._evidence.processes[module.process].exited
            if module.main and run.is_ours(module.file) and exited and exited.code:
                return (
                    f"ran {posixpath.basename(module.file)}, which ended with status {exited.code}"
                )
        return None

    def _is_busy(self, run: Invocation) -> bool:
        """It used a CPU, under a line that the repository came with."""
        members = {p.number for root in run.roots for p in self._evidence.family(root.number)}
        samples = [s for s in self._evidence.ending.samples if s.process in members]
        versions = {**run.versions, **({run.entry.path: run.entry} if run.entry else {})}

        def in_original_code(stack: tuple[tuple[str, int, str], ...]) -> bool:
            for file, line, _ in stack:
                path = posixpath.normpath(posixpath.join(run.launch.cwd, file))
                if (version := versions.get(path)) and run.is_ours(path):
                    text = b"".join(version.source.splitlines()[line - 1 : line]).strip()
                    return text in map(bytes.strip, version.original.splitlines())
            return False

        working = sum(sample.cpu for sample in samples) >= _BUSY_CPU
        return working and any(in_original_code(stack) for s in samples for stack in s.stacks)

    def _check_file(
        self, path: str, run: Invocation, later: list[Invocation], title: str
    ) -> Finding:
        name = posixpath.relpath(path, self._plan.task.folder)
        output = self._evidence.ending.outputs.get(path)
        fates = {output.fates.get(root.number, "later") for root in run.roots} if output else set()
        # Within one process, the sign is a later run that names the file by the same option.
        again = (other for other in later if other.roots == run.roots and other.options_are_new)
        rewritten = any(self._naming(path, run) & self._naming(path, other) for other in again)
        problem = None
        if output is None:
            problem = "was not written"
        elif "overwritten" in fates or rewritten:
            problem = f"was overwritten after {title} wrote it"
        elif not output.size and "written" not in fates:
            problem = "is empty"
        elif fates == {"earlier"}:
            problem = f"was there before {title} ran, and it didn't write it"
        return found("file", name, "written", problem or "written", problem and f"{name} {problem}")

    def _naming(self, path: str, run: Invocation) -> set[str]:
        """The options, in a run's last parse, whose value is this file."""
        return {
            name
            for event, listed in run.reports[-1:]
            for name, value, _ in listed
            if not name.isdigit() and values.matches(path, value, self._places(event))
        }

    def _guesses(self, goal: Goal, invocations: list[Invocation]) -> Iterator[Finding]:
        goals = self._plan.goals
        # An evaluation has options too, but it isn't a try at the work.
        tries = [
            run
            for run in invocations
            for calls in [Calls(run, goal, self._code, self._places)]
            if all(calls.of(wanted.function, Called) for wanted in goal.calls)
        ]
        for key, value in goal.options.items():
            options = filter(None, (run.option(key, value) for run in tries))
            asked = [other.options[key] for other in goals if key in other.options]
            yield from self._guessed(key, asked, [(o.value, o.event) for o in options])
        for wanted in goal.calls:
            # What the repository's own code tries, as in a grid search, is not the agent's guess.
            own: list[Called] = [
                call
                for run in invocations
                for call in Calls(run, goal, self._code, self._places).of(wanted.function, Called)
                if not run.is_ours(call.caller) and "-packages/" not in call.caller
            ]
            alike = [
                call for other in goals for call in other.calls if call.function == wanted.function
            ]
            for key in wanted.arguments:
                asked = [call.arguments[key] for call in alike if key in call.arguments]
                tried = [(call.arguments[key], call) for call in own if key in call.arguments]
                yield from self._guessed(key, asked, tried)

    def _guessed(
        self, key: str, asked: list[Any], tried: list[tuple[Any, Any]]
    ) -> Iterator[Finding]:
        unasked = {
            values.show(value)
            for value, event in tried
            if not any(values.matches(one, value, self._places(event)) for one in asked)
        }
        if len(unasked) >= GUESSES - 1:
            others = ", ".join(sorted(unasked)[:5])
            reason = f"{key} was also tried with {others}, which is guessing"
            yield found("option", key, f"fewer than {GUESSES} values tried", others, reason)

    def _never_ran(self, goal: Goal) -> Finding:
        functions = [*(call.function for call in goal.calls), *(goal.progress or ())[:1]]
        name = goal.entry or getattr(functions[0], "name", "")
        reason = f"{name} never ran"
        if hidden := [p.start.argv for p in self._evidence.processes.values() if p.unobserved]:
            reason = (
                f"the Python that ran `{values.show(' '.join(hidden[-1]))}` could not be observed; "
                "it must be 3.6 or later, and not be started with -S"
            )
        return found("entry" if goal.entry else "call", name, "runs", "not seen to run", reason)

    def _places(self, event: Event) -> values.PathContext:
        task, repository = self._plan.task, self._plan.repository
        return values.PathContext(
            task.folder,
            event.cwd,
            event.paths,
            lambda path: repository.sha256(path.removeprefix(f"{task.root}/")),
        )
