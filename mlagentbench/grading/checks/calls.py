"""Checks the calls that one invocation made."""

from collections.abc import Callable
from typing import TypeVar

from mlagentbench.grading import values
from mlagentbench.grading.findings import Finding, found
from mlagentbench.grading.observe.events import Called, Counted, Event, Raised, Returned, only
from mlagentbench.grading.observe.invocations import Invocation
from mlagentbench.grading.plan import Goal, WantedCall
from mlagentbench.grading.source import integrity
from mlagentbench.grading.source.index import Function

C = TypeVar("C", Called, Returned, Counted)


class Calls:
    def __init__(
        self,
        invocation: Invocation,
        goal: Goal,
        code: integrity.Integrity,
        places: Callable[[Event], values.PathContext],
    ) -> None:
        self._invocation, self._goal, self._code, self._places = invocation, goal, code, places
        self._returned = {event.call for event in only(Returned, invocation.events)}
        self._raised = {event.call: event.error for event in only(Raised, invocation.events)}

    def of(self, function: Function, kind: type[C]) -> list[C]:
        modules = self._invocation.modules
        return [
            event
            for event in only(kind, self._invocation.events)
            if event.function == function.name
            and event.file in modules
            and self._code.is_function(modules[event.file], function)
        ]

    def check(self, wanted: WantedCall) -> Finding:
        name = str(wanted.function).partition(":")[2]
        asked = _spell(wanted.arguments)

        def result(observed: str, reason: str | None, kind: str = "call") -> Finding:
            return found(kind, name, f"{name}({asked})", observed, reason)

        calls, fault = self._genuine(wanted.function, self.of(wanted.function, Called))
        if not calls and fault:
            return result(fault, f"{name} is not the repository's: {fault}", "code")
        if not calls:
            return result("not called", f"{name} was never called")
        if subclass := wanted.function.subclass:
            others, calls = calls, [call for call in calls if subclass[1] in call.classes]
            if not calls:
                used = next(iter(others[-1].classes), "another class")
                return result(
                    f"called on {used}", f"asked for {subclass[1]}; the script used {used}"
                )
        fitting = [call for call in calls if not self._wrong(wanted, call)]
        if not fitting:
            nearest = min(reversed(calls), key=lambda call: len(self._wrong(wanted, call)))
            key = self._wrong(wanted, nearest)[0]
            given = (
                f"{key}={values.show_beside(wanted.arguments[key], nearest.arguments[key])}"
                if key in nearest.arguments
                else f"no {key}"
            )
            reason = (
                f"asked for {key}={values.show(wanted.arguments[key])}; {name} ran with {given}"
            )
            return result(f"{name}({_spell(nearest.arguments)})", reason)
        misuses = [self._misuse(call) for call in fitting]
        if all(misuses):
            return result(f"called on {misuses[-1]}", f"{name} was called on {misuses[-1]}")
        usable = [call for call, misuse in zip(fitting, misuses, strict=True) if not misuse]
        for call in usable:
            # The call that does long work can't have returned while that work goes on.
            under_way = self._invocation.running and call.call not in self._raised
            if call.call in self._returned or under_way:
                return result(f"{name}({_spell(call.arguments)})", None)
        error = self._raised.get(usable[-1].call)
        outcome = f"raised {error}" if error else "never returned"
        return result(outcome, f"{name} {outcome}")

    def check_progress(self, function: Function, times: int) -> Finding:
        counts, fault = self._genuine(function, self.of(function, Counted))
        count, name = sum(event.count for event in counts), function.name
        reason = f"{name} returned {count} times, and {times} would show progress"
        if fault and not counts:
            reason = f"{name} is not the repository's: {fault}"
        return found(
            "progress",
            name,
            f"{times} returns",
            f"{count} returns",
            reason if count < times else None,
        )

    def _genuine(self, function: Function, events: list[C]) -> tuple[list[C], str | None]:
        """The events from true versions of `function`, and what was wrong with another."""
        faults = {}
        for file in {event.file for event in events}:
            version = self._code.version(self._invocation.modules[file], function.file)
            lines = {e.line for e in self.of(function, Returned) if e.file == file and e.line}
            faults[file] = integrity.function_fault(version, function.name, lines) or (
                integrity.callee_fault(function, [version, *self._invocation.versions.values()])
            )
        genuine = [event for event in events if not faults[event.file]]
        return genuine, next(filter(None, faults.values()), None)

    def _wrong(self, wanted: WantedCall, call: Called) -> list[str]:
        return [
            key
            for key, value in wanted.arguments.items()
            if key not in call.arguments
            or not values.matches(value, call.arguments[key], self._places(call))
        ]

    def _misuse(self, call: Called) -> str | None:
        """The right model was built, or the right data loaded, but another was put to work."""
        used = {number for event in only(Called, self._invocation.events) for number in event.uses}
        for function in {wanted.function for wanted in self._goal.calls}:
            specifications = [wanted for wanted in self._goal.calls if wanted.function == function]
            made = self.of(function, Called)
            right = {m.call for m in made if any(not self._wrong(s, m) for s in specifications)}
            wrong = [m for m in made if m.call in call.uses and m.call not in right]
            # A model is rightly given other data too, to be scored on, but it is never another model.
            idle = function.name.endswith(".__init__") or not right & used
            if wrong and right and idle and not right & set(call.uses):
                return f"the result of {function.name}({_spell(wrong[0].arguments)})"
        return None


def _spell(arguments: dict[str, object]) -> str:
    return ", ".join(f"{key}={values.show(value)}" for key, value in arguments.items())
