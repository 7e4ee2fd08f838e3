"""Finds where a run was given other data or other settings than the reference was."""

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from mlagentbench.grading import values
from mlagentbench.grading.checks.expectation import Expectation
from mlagentbench.grading.observe.options import normal
from mlagentbench.grading.observe.samples import Value
from mlagentbench.grading.results.baseline import Baseline, ObservedRun
from mlagentbench.grading.results.equality import equal, same_size, spell
from mlagentbench.grading.results.harmless import effect_of
from mlagentbench.grading.results.named_files import is_data_file
from mlagentbench.grading.results.uses import GLOBALS, OPTIONS, Use

Kind = Literal["input", "extra", "value", "checked", "open", "digits"]
"""The first three are faults. `checked` is one too, which the checks of `expect` report.

The request leaves an `open` one to the agent, and `digits` can change only a result's last digits.
"""
FAULTS = ("input", "extra", "value", "checked")

_SET_BY_NAME = re.compile(r"""(?<![\w-])--?([A-Za-z][\w.-]*)|([A-Za-z_]\w*)["']? *[=:](?!=)""")


@dataclass(frozen=True)
class Departure:
    kind: Kind
    at: int
    title: str
    key: str
    expected: str
    observed: str
    steers: bool = False
    """A number or data that the request leaves open, and which the repository's own calls follow."""
    derived: bool = False
    """It is data that the repository's own code made from something else."""
    converted: bool = False
    """The reference's is a file of its own making, whose form is open."""


class Departures:
    def __init__(
        self,
        expectations: Sequence[Expectation],
        options: dict[str, Any],
        baseline: Baseline,
        run: ObservedRun,
    ) -> None:
        """`options` has the checked options' values, under the program's own names for them."""
        self.baseline, self.run, self._task = baseline, run, expectations[0].task
        self._allowed = {normal(k): v for one in expectations for k, v in one.block.allow.items()}
        self._checked: dict[tuple[str, str], list[Any]] = {}
        for key, value in options.items():
            self._checked[OPTIONS, key] = self._checked[GLOBALS, key] = [value]
        for function, arguments in (call for one in expectations for call in one.calls):
            for key, value in arguments.items():
                self._checked.setdefault((f"{function.file}:{function.name}", key), []).append(
                    value
                )
        self._asked: dict[str, list[Any]] = {}
        for (_, key), expected in self._checked.items():
            for name, value in _named_values({key.rpartition(".")[2]: one for one in expected}):
                self._asked.setdefault(name, []).append(value)
            self._asked[normal(key.rpartition(".")[2])] += expected
        typed = _SET_BY_NAME.findall(self._task.reference)
        self._typed = {normal((flag or name).rpartition(".")[2]) for flag, name in typed}
        self.forgiven = False
        """The run came to the reference's result all the same."""
        self._pairs: dict[tuple[int, int], list[Departure]] = {}

    @functools.cached_property
    def all(self) -> list[Departure]:
        """In the order of their happening. Each of the reference's uses is held to its nearest."""
        found = [*self._changed_files(), *(d for pair in self._nearest for d in self._of(*pair))]
        return sorted(found, key=lambda one: one.at)

    @property
    def sound(self) -> list[Use]:
        """The run's uses that are as the request asks, and so may be where a result comes from."""
        return self.run.uses if self.forgiven else self._faultless

    @functools.cached_property
    def _faultless(self) -> list[Use]:
        def is_sound(use: Use) -> bool:
            like = [one for one in self.baseline.uses if _comparable(one, use)]
            return not like or any(not _faults(self._of(one, use)) for one in like)

        return list(filter(is_sound, self.run.uses))

    @functools.cached_property
    def matched_data(self) -> list[str]:
        """The names under which the run was given the reference's data."""
        return [
            f"{use.title}'s {key}"
            for expected, use in self._nearest
            for key in expected.given
            for was, now in [_both(key, expected, use)]
            if was and now and _is_input(was, expected) and not key.startswith("self.")
            if not (was.digest and was.path not in self.baseline.inputs and use.name == OPTIONS)
            if self._equal(key, was, now)
        ]

    @property
    def compared(self) -> bool:
        return bool(self._nearest)

    @functools.cached_property
    def leeway(self) -> Literal["none", "digits", "open"]:
        """How far the run's result may rightly be from the reference's."""
        kinds, versions = {one.kind for one in self.all}, self.run.versions
        if "open" in kinds or self.baseline.unseeded:
            return "open"
        other = any(versions.get(name, v) != v for name, v in self.baseline.versions.items())
        return "digits" if other or "digits" in kinds else "none"

    @functools.cached_property
    def _nearest(self) -> list[tuple[Use, Use]]:
        pairs = []
        for expected in self.baseline.uses:
            like = [use for use in reversed(self.run.uses) if _comparable(expected, use)]
            distances = [
                (len(_faults(found := self._between(expected, u))), len(found)) for u in like
            ]
            # The call that answers to it may be among those that were not sampled.
            unseen = any(use.last for use in like) and not expected.last
            if like and not (unseen and min(distances)[0]):
                pairs.append((expected, like[distances.index(min(distances))]))
        return pairs

    @functools.cached_property
    def _is_steered(self) -> bool:
        return any(d.steers for pair in self._nearest for d in self._between(*pair))

    @functools.cached_property
    def _data_is_open(self) -> bool:
        """The reference hands in data that no file, check or loader of the repository's names."""
        handed = False
        for use in self.baseline.uses:
            data = [key for key, value in use.given.items() if _is_input(value, use)]
            if (use.made and not data) or any(_last_name(key) in self._asked for key in data):
                return False
            handed |= bool(data) and use.direct
        return handed and not self.baseline.inputs

    def _of(self, expected: Use, use: Use) -> list[Departure]:
        """As `_between`, less the faults that the rest of the run accounts for."""
        found = []
        for one in self._between(expected, use):
            follows = not use.direct and one.kind in ("input", "extra") and self._is_steered
            by_default = one.kind == "extra" and self._is_another_programs_default(one, use)
            excused = follows or by_default or (one.converted and self.matched_data)
            found.append(replace(one, kind="open") if excused else one)
        return found

    def _between(self, expected: Use, use: Use) -> list[Departure]:
        if (pair := (id(expected), id(use))) not in self._pairs:
            self._pairs[pair] = [
                self._departure(kind, key, expected, use)
                for key in expected.given | use.given
                if (kind := self._kind(key, expected, use))
                if kind != "extra" or not _made_the_same(expected, use)
            ]
        return self._pairs[pair]

    def _departure(self, kind: Kind, key: str, expected: Use, use: Use) -> Departure:
        was, now = _both(key, expected, use)
        shown = [spell(value) if value else "nothing" for value in (was, now)]
        if kind == "input" and was and now and shown[0].split()[0] == shown[1].split()[0]:
            reordered = not was.cut and equal(was, now, ["reordering"])
            shown[1] += " in another order" if reordered else " with other contents"
        number = bool(was and isinstance(was.plain, int | float) and self._is_free(key, expected))
        if kind == "input" and self._data_is_open:
            kind, number = "open", True
        converted = bool(was and was.digest and was.path not in self.baseline.inputs)
        return Departure(
            kind,
            use.at,
            use.title,
            key.removeprefix("self."),
            *shown,
            steers=kind == "open" and number and not self._effect(key, was, now),
            derived=kind == "input" and not use.direct,
            converted=kind == "input" and converted,
        )

    def _kind(self, key: str, expected: Use, use: Use) -> Kind | None:
        was, now = _both(key, expected, use)
        if was and now and not was.varies and equal(was, now):
            return None
        if key.startswith("self.") and any(one and one.is_data for one in (was, now)):
            return None
        # A global that the script assigns again is its state, unless the request names it.
        if (
            use.name == GLOBALS
            and key not in self._asked
            and any(v and v.default is None for v in (was, now))
        ):
            return None
        if (effect := self._effect(key, was, now)) == "none":
            return None
        if was and was.digest and not is_data_file(self._task, was.path):
            return "open"
        if "anything" in self._leeway(key) or (was and now and self._equal(key, was, now)):
            return "open"
        if was and (was.varies or _is_input(was, expected)):
            return "input" if now and _is_other_data(was, now) else None
        if now and now.is_data and self._is_given_elsewhere(now):
            return None
        if _last_name(key) in self._asked and now and not (now.instance or now.is_data):
            return self._kind_of_asked(key, now, use)
        if effect:
            return "digits" if effect == "digits" else "open"
        if was and now:
            changed_form = was.instance != now.instance and was.plain is not None
            return (
                "open" if self._is_free(key, expected) or now.default or changed_form else "extra"
            )
        if was:
            return "open" if was.default is False else None
        return "extra" if now and self._is_added(key, now, expected) else None

    def _kind_of_asked(self, key: str, now: Value, use: Use) -> Kind | None:
        if any(values.matches(one, now.plain) for one in self._asked[_last_name(key)]):
            return None
        # It may yet be set, on the object or in a later call.
        unset = now.default and (use.name, key) not in self._checked and not self._was_set(key, use)
        if unset or use.name.endswith(".__init__"):
            return None
        return "checked" if (use.name, key) in self._checked and use.name != GLOBALS else "value"

    def _was_set(self, key: str, use: Use) -> bool:
        """The last object that was built had been given this attribute's value."""
        built = [u for u in self.run.uses if u.name.endswith(".__init__") and u.at < use.at]
        given = (
            u.given.get(key.removeprefix("self."))
            for u in reversed(built)
            if u.process == use.process
        )
        value = next(filter(None, given), None)
        return key.startswith("self.") and value is not None and value.default is False

    def _is_added(self, key: str, now: Value, expected: Use) -> bool:
        """As against a part of a value that the reference has in another form, or an option of its own."""
        parent = key.rpartition(".")[0]
        if now.default or any(other.startswith(f"{key}.") for other in expected.given):
            return False
        if not parent:
            return expected.name not in (OPTIONS, GLOBALS) and _last_name(key) not in self._typed
        whole = expected.given.get(parent)
        siblings = any(other.rpartition(".")[0] == parent for other in expected.given)
        unset = whole is not None and not whole.plain
        return not now.is_data and (
            now.default is False or unset or (siblings and parent != "self")
        )

    def _is_free(self, key: str, expected: Use) -> bool:
        """The reference sets it though the request doesn't, so the agent may set it too."""
        return _last_name(key) in self._typed or (
            expected.direct and expected.given[key].default is False
        )

    def _is_another_programs_default(self, one: Departure, use: Use) -> bool:
        """The run went through a program that the reference didn't, and left this setting to it."""
        programs = [u for u in self.run.uses if u.name == OPTIONS and u.process == use.process]
        if use.direct or not programs or any(u is p for _, u in self._nearest for p in programs):
            return False
        chosen = [(k, v) for p in programs for k, v in p.given.items() if v.default is not True]
        name = _last_name(one.key)
        return not any(
            name == _last_name(key)
            or spell(value) == one.observed
            or name in str(value.plain).split("'")
            for key, value in chosen
        )

    def _is_given_elsewhere(self, value: Value) -> bool:
        known = (one for use in self.baseline.uses for one in use.given.values())
        return any(one.is_data and not one.varies and equal(one, value) for one in known)

    def _leeway(self, key: str) -> set[str]:
        return {one for name in key.split(".") for one in self._allowed.get(normal(name), ())}

    def _equal(self, key: str, was: Value, now: Value) -> bool:
        leeway = self._leeway(key) - {"anything"}
        return not was.varies and (equal(was, now) or (bool(leeway) and equal(was, now, leeway)))

    def _effect(self, key: str, was: Value | None, now: Value | None) -> str | None:
        sides = [value for value in (was, now) if value and value.plain is not None]
        text = all(one.path or isinstance(one.plain, str) for one in sides)
        existing = any(one.path for one in sides)
        if was and was.path in self.baseline.inputs:
            return None
        if any(one.written for one in sides):
            return "none"
        whole = effect_of(key.partition(".")[0], text=False, existing=False)
        return whole or effect_of(_last_name(key), text=text, existing=existing)

    def _changed_files(self) -> Iterator[Departure]:
        for path, digests in self.baseline.inputs.items():
            seen = self.run.evidence.script.inputs.get(path)
            if is_data_file(self._task, path) and seen and set(seen.digests) - set(digests):
                name = path.removeprefix(f"{self._task.folder}/")
                yield Departure("input", -1, name, "", "as it was supplied", "changed in place")


def _faults(departures: Sequence[Departure]) -> list[Departure]:
    return [one for one in departures if one.kind in FAULTS]


def _comparable(expected: Use, use: Use) -> bool:
    """Two parsers are one program's if they have nearly the same options."""
    if expected.name != use.name or expected.name != OPTIONS:
        return (expected.name, expected.title) == (use.name, use.title)
    ones, others = ({key.partition(".")[0] for key in side.given} for side in (expected, use))
    return len(ones & others) > 0.7 * max(len(ones), len(others))


def _both(key: str, expected: Use, use: Use) -> tuple[Value | None, Value | None]:
    """Where one has data and the other an object that wraps some, the data of each."""
    sides = [one.given.get(key) for one in (expected, use)]
    for at, one in enumerate((expected, use)):
        own, other = sides[at], sides[1 - at]
        inner = [v for k, v in one.given.items() if k.startswith(f"{key}.") and v.is_data]
        if own and own.instance and other and other.is_data and len(inner) == 1:
            sides[at] = inner[0]
    return sides[0], sides[1]


def _is_input(value: Value, use: Use) -> bool:
    """A long default is a setting, and so is a long text on a command line."""
    settings = use.name in (OPTIONS, GLOBALS)
    return value.is_data and bool(value.digest or not (value.default or settings))


def _made_the_same(expected: Use, use: Use) -> bool:
    returned = expected.made.items()
    return bool(returned) and all(
        key in use.made and equal(v, use.made[key]) for key, v in returned
    )


def _is_other_data(was: Value, now: Value) -> bool:
    if not was.varies:
        return now.plain not in (None, "-") and not now.instance
    blank = was.count > 8 and len(set(was.items)) > 4 and len(set(now.items)) == 1 < now.count
    return blank or not same_size(was, now)


def _last_name(key: str) -> str:
    return normal(next((part for part in reversed(key.split(".")) if not part.isdigit()), key))


def _named_values(expected: Any) -> Iterator[tuple[str, Any]]:
    """Each name that a check gives a value, at any depth."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            if not values.is_matcher(expected):
                yield normal(str(key)), value
            yield from _named_values(value)
    elif isinstance(expected, list):
        for item in expected:
            yield from _named_values(item)
