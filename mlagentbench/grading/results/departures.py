"""Finds where a run was given other data or other settings than the reference was."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from mlagentbench.grading import values
from mlagentbench.grading.observe.samples import Value
from mlagentbench.grading.results.equality import equal, same_size, spell
from mlagentbench.grading.results.harmless import skips_lines
from mlagentbench.grading.results.named_files import is_data_file
from mlagentbench.grading.results.terms import Kind, Terms, both, is_input, last_name
from mlagentbench.grading.results.uses import GLOBALS, OPTIONS, Use

_FAULTS = ("input", "extra", "value", "checked")
_REPLACED = "overwritten with the result"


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
    """Data that the repository's own code made from something else."""
    state: bool = False
    """Such data, which is an array of the same shape and is not named by any check."""
    file: bool = False
    """Another file, which is not one of the request's own."""
    converted: bool = False
    """The reference's is a file of its own making, whose form is open."""


class Departures:
    """Each of the reference's uses is held to the run's use that is nearest to it."""

    def __init__(self, terms: Terms) -> None:
        self._terms, self.baseline, self.run = terms, terms.baseline, terms.run
        self.forgiven = False
        """The run came to the reference's result all the same."""
        self._found: dict[tuple[int, int], list[Departure]] = {}

    @functools.cached_property
    def all(self) -> list[Departure]:
        """In the order of their happening."""
        paired = (one for pair in self.pairs for one in self._unexplained(*pair))
        return sorted((*self._changed_files(), *paired, *self._repeats()), key=lambda one: one.at)

    @property
    def faults(self) -> list[Departure]:
        return [one for one in _faults(self.all) if not self.forgiven or one.observed == _REPLACED]

    @property
    def sound(self) -> list[Use]:
        """The run's uses that are as the request asks, and so may be where a result comes from."""
        return self.run.uses if self.forgiven else self._faultless

    @functools.cached_property
    def pairs(self) -> list[tuple[Use, Use]]:
        pairs = []
        for expected in self.baseline.uses:
            like = [use for use in reversed(self.run.uses) if _comparable(expected, use)]
            same = next((use for use in like if not self._between(expected, use)), None)
            found = [] if same else [self._between(expected, use) for use in like]
            distances = [(len(_faults(departures)), len(departures)) for departures in found]
            # The call that answers to it may be among those that were not sampled.
            unseen = any(use.last for use in like) and not expected.last
            if same:
                pairs.append((expected, same))
            elif like and not (unseen and min(distances)[0]):
                pairs.append((expected, like[distances.index(min(distances))]))
        return pairs

    @functools.cached_property
    def matched_data(self) -> list[tuple[Use, str, Value]]:
        """Where the run was given the reference's data."""
        return [
            (use, key, was)
            for use, key, was, now in self._values()
            if is_input(was, use) and not (was.digest and was.path not in self.baseline.inputs)
            if self._terms.equal(key, was, now)
        ]

    @property
    def matched_folders(self) -> list[str]:
        return [was.path for *_, was, now in self._values() if was.folder and was.path == now.path]

    def has_setting(self, asked: Any) -> bool:
        """Whether a watched function had this value where the reference's had it."""
        return any(
            not (was.varies or was.default) and values.matches(asked, was.plain) and equal(was, now)
            for use, _, was, now in self._values()
        )

    @functools.cached_property
    def leeway(self) -> Literal["none", "digits", "open"]:
        """How far the run's result may rightly be from the reference's."""
        kinds, versions = {one.kind for one in self.all}, self.run.versions
        # A reference may set a seed that the request doesn't.
        asks_seed = re.search(r"(?i)seed|random.state", self._terms.task.instruction)
        reseeded = not (asks_seed or set(self.baseline.random) <= set(self.run.random))
        if "open" in kinds or self.baseline.unseeded or reseeded:
            return "open"
        other = any(versions.get(name, v) != v for name, v in self.baseline.versions.items())
        return "digits" if other or "digits" in kinds else "none"

    def _values(self) -> Iterator[tuple[Use, str, Value, Value]]:
        for expected, use in self.pairs:
            for key in expected.given:
                was, now = both(key, expected, use)
                if was and now and not self._terms.is_state(key, expected, use):
                    yield use, key, was, now

    @functools.cached_property
    def _faultless(self) -> list[Use]:
        def is_sound(use: Use) -> bool:
            like = [one for one in self.baseline.uses if _comparable(one, use)]
            return not like or any(not _faults(self._unexplained(one, use)) for one in like)

        return list(filter(is_sound, self.run.uses))

    @functools.cached_property
    def _chosen(self) -> list[Departure]:
        """Those that the request leaves to the agent."""
        return [d for pair in self.pairs for d in self._between(*pair) if d.kind == "open"]

    @functools.cached_property
    def _data_is_open(self) -> bool:
        """The reference hands in data that no file, check or loader of the repository's names."""
        handed = False
        for use in self.baseline.uses:
            data = [key for key, value in use.given.items() if is_input(value, use)]
            if (use.made and not data) or any(last_name(key) in self._terms.asked for key in data):
                return False
            handed |= bool(data) and use.direct
        return handed and not self.baseline.inputs

    def _unexplained(self, expected: Use, use: Use) -> list[Departure]:
        """As `_between`, with the faults that the rest of the run accounts for made harmless."""
        return [
            replace(one, kind=self._explanation(one, use) or one.kind)
            for one in self._between(expected, use)
        ]

    def _explanation(self, one: Departure, use: Use) -> Kind | None:
        if one.kind not in ("input", "extra"):
            return None
        for chosen in () if use.direct else self._chosen:
            if chosen.steers or (chosen.expected, chosen.observed) == (one.expected, one.observed):
                return "open"
        in_memory = {(was.items, was.words) for _, _, was in self.matched_data if not was.digest}
        if one.kind == "extra" and in_memory and skips_lines(one.key):
            return "digits"
        if one.kind == "extra":
            return "open" if self._is_another_programs_default(one, use) else None
        # The same data went in, so this is the work's own state, or another form of that data.
        went_in = any(u.at < one.at and not was.digest for u, _, was in self.matched_data)
        drifted = one.state and went_in
        # Each of the request's files may have arrived as the right data, from another file.
        arrived = one.file and len(in_memory) >= len(self.baseline.inputs) > 0
        return "digits" if drifted or arrived or (one.converted and self.matched_data) else None

    def _between(self, expected: Use, use: Use) -> list[Departure]:
        if (pair := (id(expected), id(use))) not in self._found:
            self._found[pair] = [
                self._departure(kind, key, expected, use)
                for key in expected.given | use.given
                if (kind := self._terms.kind_of(key, expected, use))
                if kind != "extra" or not _made_the_same(expected, use)
            ]
        return self._found[pair]

    def _departure(self, kind: Kind, key: str, expected: Use, use: Use) -> Departure:
        was, now = both(key, expected, use)
        shown = [spell(value) if value else "nothing" for value in (was, now)]
        found = Departure(kind, use.at, use.title, key.removeprefix("self."), shown[0], shown[1])
        if kind == "open" and was and isinstance(was.plain, int | float):
            free = self._terms.is_free(key, expected) and not self._terms.effect(key, was, now)
            return replace(found, steers=free)
        if not (kind == "input" and was and now):
            return found
        if self._data_is_open:
            return replace(found, kind="open", steers=True)
        if shown[0].split()[0] == shown[1].split()[0]:
            reordered = not was.cut and equal(was, now, ["reordering"])
            shown[1] += " in another order" if reordered else " with other contents"
        return replace(
            found,
            observed=shown[1],
            derived=not use.direct,
            state=not use.direct
            and bool(was.shape)
            and same_size(was, now)
            and last_name(key) not in self._terms.asked,
            file=bool(was.digest)
            and not any(now.digest in d for d in self.baseline.inputs.values()),
            converted=bool(was.digest) and was.path not in self.baseline.inputs,
        )

    def _is_another_programs_default(self, one: Departure, use: Use) -> bool:
        """The run went through a program that the reference didn't, and left this setting to it."""
        programs = [u for u in self.run.uses if u.name == OPTIONS and u.process == use.process]
        if use.direct or not programs or any(u is p for _, u in self.pairs for p in programs):
            return False
        chosen = [(k, v) for p in programs for k, v in p.given.items() if v.default is not True]
        return not any(
            last_name(one.key) in (last_name(key), *str(value.plain).split("'"))
            or spell(value) == one.observed
            for key, value in chosen
        )

    def _changed_files(self) -> Iterator[Departure]:
        task, outputs = self._terms.task, self.run.evidence.script.outputs.values()
        results = {one.digest for output in outputs for one in output.contents.values()}
        for path, digests in self.baseline.inputs.items():
            seen = self.run.evidence.script.inputs.get(path)
            if is_data_file(task, path) and seen and set(seen.digests) - set(digests):
                name = path.removeprefix(f"{task.folder}/")
                how = _REPLACED if results & set(seen.digests) else "changed in place"
                yield Departure("input", -1, name, "", "as it was supplied", how)

    def _repeats(self) -> Iterator[Departure]:
        """Work that the reference does once, and that was done again on the same object."""
        known = [use.name for use in self.baseline.uses if not use.last]
        once = {name for name in known if known.count(name) == 1} - {OPTIONS, GLOBALS}
        for first, again in itertools.combinations((u for u in self.run.uses if u.name in once), 2):
            if (
                first.subject
                and (first.name, first.subject) == (again.name, again.subject)
                and _went_on(first, again)
            ):
                yield Departure("extra", again.at, again.title, "calls", "1", "2")


def _faults(departures: Sequence[Departure]) -> list[Departure]:
    return [one for one in departures if one.kind in _FAULTS]


def _comparable(expected: Use, use: Use) -> bool:
    if expected.name != use.name or (expected.last and expected.direct != use.direct):
        return False
    if expected.name != OPTIONS:
        return expected.title == use.title
    # Two parsers are one program's if they have nearly the same options.
    ones, others = ({key.partition(".")[0] for key in side.given} for side in (expected, use))
    return len(ones & others) > 0.7 * max(len(ones), len(others))


def _made_the_same(expected: Use, use: Use) -> bool:
    same = [key in use.made and equal(value, use.made[key]) for key, value in expected.made.items()]
    return bool(same) and all(same)


def _went_on(first: Use, again: Use) -> bool:
    """The second call had the same data, and left the object's arrays changed once more."""
    data = (
        equal(v, again.given.get(k, v))
        for k, v in first.given.items()
        if v.is_data and k[:5] != "self."
    )
    return all(data) and any(
        key.startswith("self.") and value.shape and not equal(value, again.made.get(key, value))
        for key, value in first.made.items()
    )
