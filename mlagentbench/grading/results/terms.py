"""Says what it means that one value of a run is not the reference's, by the terms of the task."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from mlagentbench.grading import values
from mlagentbench.grading.checks.expectation import Expectation
from mlagentbench.grading.observe.options import normal
from mlagentbench.grading.observe.samples import Value
from mlagentbench.grading.results.baseline import Baseline, ObservedRun
from mlagentbench.grading.results.equality import equal, same_size
from mlagentbench.grading.results.harmless import effect_of
from mlagentbench.grading.results.named_files import is_data_file
from mlagentbench.grading.results.uses import GLOBALS, OPTIONS, Use
from mlagentbench.tasks.instruction.mentions import states

Kind = Literal["input", "extra", "value", "checked", "open", "digits"]
"""The first three are faults. `checked` is one too, which the checks of `expect` report.

The request leaves an `open` one to the agent, and `digits` can change a result's numbers a little.
"""

_SET_BY_NAME = re.compile(r"""(?<![\w-])--?([A-Za-z][\w.-]*)|([A-Za-z_]\w*)["']? *[=:](?!=)""")


class Terms:
    def __init__(
        self,
        expectations: Sequence[Expectation],
        options: dict[str, Any],
        baseline: Baseline,
        run: ObservedRun,
    ) -> None:
        """`options` has the checked options' values, under the program's own names for them."""
        self.baseline, self.run, self.task = baseline, run, expectations[0].task
        self._allowed = {normal(k): v for one in expectations for k, v in one.block.allow.items()}
        self._checked = {(kind, k): [v] for k, v in options.items() for kind in (OPTIONS, GLOBALS)}
        for function, arguments in (call for one in expectations for call in one.calls):
            for key, value in arguments.items():
                place = f"{function.file}:{function.name}", key
                self._checked.setdefault(place, []).append(value)
        self.asked: dict[str, list[Any]] = {}
        """By name, at any depth, the values that the checks ask for."""
        for (_, key), expected in self._checked.items():
            for name, value in _named_values([{last_name(key): one} for one in expected]):
                self.asked.setdefault(name, []).append(value)
        self._typed = {last_name(a or b) for a, b in _SET_BY_NAME.findall(self.task.reference)}

    def kind_of(self, key: str, expected: Use, use: Use) -> Kind | None:
        """None if the two are the same, or the difference can't matter."""
        was, now = both(key, expected, use)
        if (was and now and not was.varies and equal(was, now)) or self.is_state(
            key, expected, use
        ):
            return None
        if (effect := self.effect(key, was, now)) == "none":
            return None
        if was and was.digest and not is_data_file(self.task, was.path):
            return "open"
        if "anything" in self._leeway(key) or (was and now and self.equal(key, was, now)):
            return "open"
        if (
            was
            and was.instance
            and any(k.startswith(f"{key}.") and v.digest for k, v in expected.given.items())
        ):
            return None  # One reader of a file is as good as another.
        if was and (was.varies or is_input(was, expected)):
            return "input" if now and _is_other_data(was, now) else None
        if now and now.is_data and self._is_given_elsewhere(now):
            return None
        if last_name(key) in self.asked and now and not (now.instance or now.is_data):
            return self._kind_of_asked(key, now, use)
        if effect:
            return "digits" if effect == "digits" else "open"
        if now and self._is_mentioned(now):
            return "open"
        if was and now:
            return (
                "open" if self.is_free(key, expected) or self._is_no_choice(was, now) else "extra"
            )
        if was:
            return "open" if was.default is False else None
        return "extra" if now and self._is_added(key, now, expected) else None

    def equal(self, key: str, was: Value, now: Value) -> bool:
        leeway = self._leeway(key) - {"anything"}
        return not was.varies and (equal(was, now) or (bool(leeway) and equal(was, now, leeway)))

    def is_free(self, key: str, expected: Use) -> bool:
        """The task allows it, or the reference sets it unasked, so the agent may set it too."""
        chosen = expected.direct and expected.given[key].default is False
        return chosen or last_name(key) in self._typed or "anything" in self._leeway(key)

    def effect(self, key: str, was: Value | None, now: Value | None) -> str | None:
        """What a harmless setting can change."""
        sides = [value for value in (was, now) if value and value.plain is not None]
        if was and was.path in self.baseline.inputs:
            return None
        # An output that a later step reads is judged as an output.
        if any(one.written for one in sides) or (was and was.path in self.baseline.outputs):
            return "none"
        text = all(one.path or isinstance(one.plain, str) for one in sides)
        whole = effect_of(key.partition(".")[0], text=False, existing=False)
        return whole or effect_of(
            last_name(key),
            text=text,
            existing=any(one.path for one in sides),
            value=now and now.plain,
        )

    def is_state(self, key: str, expected: Use, use: Use) -> bool:
        """What the program itself keeps changing, unless the request names it."""
        sides = [value for value in both(key, expected, use) if value]
        if use.name == GLOBALS:
            return key not in self.asked and any(value.default is None for value in sides)
        own = (v.digest or v.default is None for v in sides if v.is_data)
        return key.startswith("self.") and any(own) and sides[0].path not in self.baseline.inputs

    def _is_mentioned(self, now: Value) -> bool:
        """The request may give a value that its `arguments` and its reference both leave out."""
        task, value = self.task, now.plain
        if task.expect or now.default or now.is_data or isinstance(value, bool | None):
            return False
        claimed = states(" ".join(map(str, (task.reference, *task.arguments.values()))), value)
        return not claimed and states(task.instruction, value)

    def _is_no_choice(self, was: Value, now: Value) -> bool:
        """A default that nobody edited, or the reference's value in another form."""
        if now.default:
            return not was.default or self.run.other_release
        made_anyway = now.instance and now.plain in self.baseline.classes
        return was.instance != now.instance and (was.plain is not None or made_anyway)

    def _kind_of_asked(self, key: str, now: Value, use: Use) -> Kind | None:
        if any(values.matches(one, now.plain) for one in self.asked[last_name(key)]):
            return None
        checked = (use.name, key) in self._checked
        # It may yet be set, on the object or in a later call.
        unset = now.default and not checked and not self._was_set(key, use)
        if unset or use.name.endswith(".__init__"):
            return None
        return "checked" if checked and use.name != GLOBALS else "value"

    def _was_set(self, key: str, use: Use) -> bool:
        """Its object was built with another value than this attribute's default."""
        built = (
            u for u in self.run.uses if u.name.endswith(".__init__") and u.subject == use.subject
        )
        given = (one.given.get(key.removeprefix("self.")) for one in built)
        return key.startswith("self.") and any(value and value.default is False for value in given)

    def _is_added(self, key: str, now: Value, expected: Use) -> bool:
        """As against a part of a value that the reference has in another form, or a new option."""
        parent = key.rpartition(".")[0]
        if now.default or any(other.startswith(f"{key}.") for other in expected.given):
            return False
        if not parent:
            return expected.name not in (OPTIONS, GLOBALS) and last_name(key) not in self._typed
        whole = expected.given.get(parent)
        siblings = parent != "self" and any(k.rpartition(".")[0] == parent for k in expected.given)
        unset = whole is not None and not whole.plain
        return not now.is_data and (now.default is False or unset or siblings)

    def _is_given_elsewhere(self, value: Value) -> bool:
        known = (one for use in self.baseline.uses for one in use.given.values())
        return any(one.is_data and not one.varies and equal(one, value) for one in known)

    def _leeway(self, key: str) -> set[str]:
        own = f".{normal(key)}."
        unasked = last_name(key) not in self.asked
        named = (w for n, w in self._allowed.items() if f".{n}." in own or (n == "*" and unasked))
        return {way for ways in named for way in ways}


def both(key: str, expected: Use, use: Use) -> tuple[Value | None, Value | None]:
    """Where one has data and the other an object that wraps some, the data of each."""
    sides = [one.given.get(key) for one in (expected, use)]
    for at, one in enumerate((expected, use)):
        own, other = sides[at], sides[1 - at]
        if own and own.instance and other and other.is_data:
            inner = [v for k, v in one.given.items() if k.startswith(f"{key}.") and v.is_data]
            sides[at] = inner[0] if len(inner) == 1 else own
    return sides[0], sides[1]


def is_input(value: Value, use: Use) -> bool:
    """A long default is a setting, and so is a long text on a command line."""
    settings = use.name in (OPTIONS, GLOBALS)
    return value.is_data and bool(value.digest or not (value.default or settings))


def last_name(key: str) -> str:
    return normal(next((part for part in reversed(key.split(".")) if not part.isdigit()), key))


def _is_other_data(was: Value, now: Value) -> bool:
    if not was.varies:
        return now.plain not in (None, "-") and not now.instance
    blank = was.count > 8 and len(set(was.items)) > 4 and len(set(now.items)) == 1 < now.count
    return blank or not same_size(was, now)


def _named_values(expected: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(expected, dict):
        for key, value in expected.items():
            if not values.is_matcher(expected):
                yield normal(str(key)), value
            yield from _named_values(value)
    elif isinstance(expected, list):
        for item in expected:
            yield from _named_values(item)
