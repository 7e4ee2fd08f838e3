"""A baseline is what two runs of a task's reference agree on."""

import statistics
from collections.abc import Iterator, Sequence, Sized
from dataclasses import dataclass

from mlagentbench.grading.observe.events import Evidence, Finished, only
from mlagentbench.grading.observe.samples import Content, Scalar, Value
from mlagentbench.grading.results import tokens
from mlagentbench.grading.results.contents import alike, holds, is_plot
from mlagentbench.grading.results.equality import equal, same_size
from mlagentbench.grading.results.uses import GLOBALS, OPTIONS, Use
from mlagentbench.records.base import Record
from mlagentbench.records.expect import STDOUT

_SHORT_REPORT = 150
"""In a file of at most this many tokens, one number may be the whole result."""


class Source(Record):
    """A result of a watched function that an output holds."""

    use: str
    key: str
    calls: int = 1
    """The output joins the results of this many calls."""
    mean: bool = False
    """It holds their mean."""
    value: Value = Value()
    minor: bool = False
    """It is too little of the output to stand for it, unless the task says so."""
    part: int = 0
    """Sources with the same number are ways to the same part of the output."""

    @property
    def label(self) -> str:
        return f"{self.use.partition(':')[2]}.{self.key}"

    @property
    def private(self) -> bool:
        return self.key.startswith("self._")

    def found_in(self, uses: Sequence[Use]) -> list[Value]:
        """What it could be, in another run."""
        each = [use.made[self.key] for use in uses if use.name == self.use and self.key in use.made]
        groups = [each, each[: self.calls], each[-self.calls :]] if each[1:] else []
        if self.mean:
            series = (tokens.numbers(tokens.of_items(_joined(group).items)) for group in groups)
            return [Value(items=(statistics.fmean(one),)) for one in series if one]
        return list(map(_joined, groups)) + (each if self.calls == 1 or not groups else [])


class ExpectedFile(Record):
    content: Content
    stable: bool
    any_order: bool
    """The two runs agree on its lines, and not on their order."""
    same_shape: bool
    sources: tuple[Source, ...]
    computed: bool
    """The reference's own script adds numbers that no source gives."""
    drawn: bool
    """It is a plot that no program of the repository's wrote, so its looks are open."""
    named: bool
    """A program of the repository's was told its path, and wrote it."""
    by_program: bool = False
    """One wrote it, whether it was told its path or not."""


class Baseline(Record):
    problem: str = ""
    """Why there is none."""
    uses: tuple[Use, ...] = ()
    outputs: dict[str, dict[str, ExpectedFile]] = {}
    """By the path, folder or glob that was requested, and then by file."""
    result: tuple[Source, ...] = ()
    """What the last of the watched functions made, if that is always the same."""
    inputs: dict[str, tuple[str, ...]] = {}
    """The request's files that were opened, with the checksums that each had."""
    versions: dict[str, str] = {}
    classes: tuple[Scalar, ...] = ()
    """Of the objects that the watched functions made for themselves."""
    random: tuple[int, ...] = ()
    """Where its global random generators ended."""
    unseeded: bool = False
    finished: bool = False

    @property
    def final(self) -> bool:
        return not self.problem


@dataclass(frozen=True)
class ObservedRun:
    evidence: Evidence
    uses: list[Use]
    programs: set[int]
    """The processes whose main script is the repository's."""
    other_release: bool
    """Some of that code is from another release, whose defaults may differ."""

    def contents(self, pattern: str) -> dict[str, Content]:
        if pattern == STDOUT:
            return {STDOUT: Content(kind="text", text=self.evidence.log)}
        output = self.evidence.script.outputs.get(pattern)
        return output.contents if output else {}

    @property
    def random(self) -> tuple[int, ...]:
        return tuple(word for end in only(Finished, self.evidence.events) for word in end.random)

    @property
    def versions(self) -> dict[str, str]:
        ends = only(Finished, self.evidence.events)
        return {name: version for end in ends for name, version in end.versions.items()}


def make_baseline(
    first: ObservedRun, second: ObservedRun, outputs: Sequence[str], script: str = ""
) -> Baseline:
    """`script` is where run.sh is, which is no input even if the request names its folder."""
    unseeded = first.random != second.random
    products = list(_products(first.uses, second.uses))
    return Baseline(
        uses=tuple(_shared_uses(first.uses, second.uses, unseeded)),
        outputs={
            pattern: {
                path: _expected(content, other, products, first, second)
                for path, content in first.contents(pattern).items()
                if (other := counterpart(path, second.contents(pattern), first.contents(pattern)))
            }
            for pattern in outputs
        },
        result=_last_result(first.uses, products),
        inputs={
            path: file.digests
            for path, file in first.evidence.script.inputs.items()
            if file.opened is not False and path not in (*first.evidence.script.outputs, script)
        },
        versions=first.versions,
        classes=tuple(
            dict.fromkeys(v.items[0] for u in first.uses for v in u.made.values() if v.instance)
        ),
        random=first.random,
        unseeded=unseeded,
        finished=first.evidence.script.exit_code is not None,
    )


def counterpart(path: str, found: dict[str, Content], beside: Sized) -> Content | None:
    """A glob's only file may go by another name."""
    return found.get(path) or (found[max(found)] if found and len(beside) == 1 else None)


def is_telling(value: Value) -> bool:
    """A wrong result is unlikely to be the same by chance."""
    found = tokens.of_items(value.items)
    return bool(value.digest or tokens.fractions(found) or len(found) > 2)


def _by_name(uses: Sequence[Use], *, by_caller: bool = False) -> dict[str, list[Use]]:
    found: dict[str, list[Use]] = {}
    for use in uses:
        found.setdefault(use.name + " direct" * (by_caller and use.direct), []).append(use)
    return found


def _shared_uses(firsts: list[Use], seconds: list[Use], unseeded: bool) -> Iterator[Use]:
    """Calls that go on and on become one, with only the values that all of them share."""
    others = _by_name(seconds, by_caller=True)
    for name, uses in _by_name(firsts, by_caller=True).items():
        again = others.get(name, [])
        endless = any(use.last for use in uses) or len(uses) != len(again)
        groups = [[*uses, *again]] if endless else map(list, zip(uses, again, strict=True))
        # A random search can try the same bound twice by chance, while its other numbers differ.
        drawn = not (endless or uses[0].direct) and any(
            _is_drawn(value) and not equal(value, other.given.get(key, value))
            for use, other in zip(uses, again, strict=True)
            for key, value in use.given.items()
        )
        for use, *rest in groups:
            # What a random step made can be the same twice by chance.
            random = [
                v for u in firsts if unseeded and 0 < u.ended < use.at for v in u.made.values()
            ]
            given = {
                key: _agreed(
                    value,
                    [None]
                    if drawn and _is_drawn(value)
                    else [one.given.get(key) for one in (use, *rest)],
                    random,
                )
                for other in (*rest, use)
                for key, value in other.given.items()
            }
            made = {
                key: _agreed(value, [one.made.get(key) for one in rest])
                for key, value in use.made.items()
                if key.startswith("return") and not endless
            }
            sure = any(v.is_data and not v.digest for v in made.values()) and not any(
                v.varies for v in made.values()
            )
            yield use.model_copy(
                update={"given": given, "made": made if sure else {}, "last": endless}
            )


def _is_drawn(value: Value) -> bool:
    return isinstance(value.plain, float) and value.default is False and not value.is_data


def _agreed(value: Value, others: Sequence[Value | None], random: Sequence[Value] = ()) -> Value:
    labels = value.shape and len(set(value.items)) < 10
    leeway = ["reordering"] * value.labelled
    if all(other and equal(value, other, leeway) for other in others) and not (
        labels and any(equal(value, one) for one in random)
    ):
        return value
    sized = all(other and same_size(value, other) for other in others)
    kept = {"rows": value.rows, "shape": value.shape} if sized else {}
    return Value(items=value.items[:16], count=value.count, varies=True, **kept)


def _products(firsts: list[Use], seconds: list[Use]) -> Iterator[tuple[Source, Value, Value]]:
    """Each result that an output might hold, with its value in either run."""
    settings = [value.items for use in firsts for value in use.given.values() if not value.is_data]
    others = _by_name(seconds)
    for name, uses in _by_name(firsts).items():
        again = others.get(name, [])
        if name in (OPTIONS, GLOBALS) or len(uses) != len(again) or any(use.last for use in uses):
            continue
        for key in dict.fromkeys(key for use in uses for key in use.made):
            pairs = [
                (use.made[key], other.made[key])
                for use, other in zip(uses, again, strict=True)
                if key in use.made and key in other.made
                # What merely repeats an input is no result.
                if not any(equal(use.made[key], v) for v in use.given.values() if v.is_data)
            ]
            for value, other in pairs:
                echo = key != "return" and value.items in settings
                if key.startswith("return") or not echo or value.digest:
                    yield Source(use=name, key=key, minor=echo), value, other
            if len(pairs) == len(uses) > 1 and not key.startswith("wrote."):
                for mean in (False, True)[: 1 + (pairs[0][0].count == 1)]:
                    source = Source(use=name, key=key, calls=len(pairs), mean=mean)
                    if (ones := source.found_in(uses)) and (twos := source.found_in(again)):
                        yield source, ones[0], twos[0]


def _expected(
    content: Content,
    other: Content,
    products: Sequence[tuple[Source, Value, Value]],
    first: ObservedRun,
    second: ObservedRun,
) -> ExpectedFile:
    def agree(any_order: bool) -> bool:
        pairs = ((content, other), (other, content))
        return all(alike(*pair, any_order=any_order) for pair in pairs)

    held = [
        (source.model_copy(update={"value": _agreed(value, [again])}), value)
        for source, value, again in products
        # An object's private arrays are its result only where the object itself is saved.
        if content.kind == "binary" or not source.private
        if holds(content, value) and holds(other, again)
    ]
    # One of the calls' results is only a part of what the file must hold.
    joined = {(source.use, source.key) for source, _ in held if source.calls > 1}
    held = [(s, value) for s, value in held if s.calls > 1 or (s.use, s.key) not in joined]
    drafts = (one for one in first.evidence.script.drafts if one.process in first.programs)
    by_program = [one for one in drafts if one.digest == content.digest]
    named = any(one.named for one in by_program)
    main = _main_sources([source for source, _ in held], content)
    # A program's own short report says more than anyone asks for.
    found = tokens.of_text(content.text)
    whole = not (named and _is_short(content)) or 4 * len(tokens.numbers(found)) > 3 * len(found)
    parts = _parts([pair for pair in held if pair[0] in main and not pair[1].digest] * whole)
    sources = [
        source.model_copy(
            update={"minor": source not in main, "part": _part_of(source, value, parts)}
        )
        for source, value in held
    ]
    columns = any(value.labelled and source.key.count(".") for source, value in parts)
    explained = sum(value.count for _, value in parts)
    numbers = len(tokens.fractions(found))
    rows = tokens.rows(content.text)
    labelled = len(set(rows)) == len(rows) and all(
        any(isinstance(t, str) for t in row) for row in rows
    )
    return ExpectedFile(
        content=content.model_copy(update={"data": "", "whole": ""}),
        stable=(ordered := agree(False)) or (labelled and agree(True)),
        any_order=labelled and not ordered,
        same_shape=content.shape == other.shape,
        sources=tuple(sources),
        computed=bool(parts) and not (named or columns) and numbers > 1.2 * explained,
        drawn=content.kind == "picture" and is_plot(content) and not by_program,
        named=named,
        by_program=bool(by_program),
    )


def _main_sources(held: Sequence[Source], content: Content) -> list[Source]:
    """Those that can stand for the whole output."""
    checksums = [one for one in held if one.key.startswith("wrote.")]
    found, lines = tokens.of_text(content.text), len(tokens.rows(content.text))
    short = _is_short(content)
    data = [
        one
        for one in held
        if not (one.minor or one in checksums) and (is_telling(one.value) or one.value.varies)
        if len(set(one.value.items)) > 1
        or (one.value.varies and one.value.count > len(one.value.items))
        or (one.value.count == 1 and one.key.startswith("return"))
    ]
    most = max([lines, *(one.value.count for one in data if not short)])

    def is_much(value: Value) -> bool:
        own = tokens.of_items(value.items)
        return (
            2 * value.count >= max(most, 3)
            or 2 * len(own) > len(found)
            or (short and bool(tokens.fractions(own)))
        )

    data = [] if checksums and content.kind == "binary" else [s for s in data if is_much(s.value)]
    data = [one for one in data if not one.private or one.value.count == most]
    # What stays the same while the rest changes is a setting, an input or a first step.
    return checksums + ([one for one in data if one.value.varies] or data)


def _is_short(content: Content) -> bool:
    """What was printed counts as short, since a result is a small part of any log."""
    few = len(tokens.of_text(content.text)) <= _SHORT_REPORT
    return content.kind == "text" and (few or not content.digest)


def _parts(held: Sequence[tuple[Source, Value]]) -> list[tuple[Source, Value]]:
    """One source for each different result."""
    parts: list[tuple[Source, Value]] = []
    for source, value in held:
        if not _part_of(source, value, parts):
            parts.append((source, value))
    return parts


def _part_of(source: Source, value: Value, parts: Sequence[tuple[Source, Value]]) -> int:
    for number, (other, same) in enumerate(parts, 1):
        series = source.calls > 1 and (source.use, source.key) == (other.use, other.key)
        # Any column stands for a labelled table.
        tables = {(one.use, one.key.rpartition(".")[0]) for one in (source, other)}
        if (
            series
            or (value.labelled and same.labelled and len(tables) == 1)
            or sorted(map(str, value.items)) == sorted(map(str, same.items))
        ):
            return number
    return 0


def _last_result(
    uses: list[Use], products: Sequence[tuple[Source, Value, Value]]
) -> tuple[Source, ...]:
    """The numbers that the last call returned, or the arrays that it left in its object."""
    last = max(uses, key=lambda use: use.ended, default=None)
    made = [
        source.model_copy(update={"value": _agreed(value, [again])})
        for source, value, again in products
        if last and source.use == last.name and source.calls == 1
        if not (value.digest or source.private)
        if source.key.startswith("return") or (value.shape and source.key.count(".") == 1)
        if is_telling(value) and not any(isinstance(item, str) for item in value.items)
    ]
    return () if any(source.value.varies for source in made) else tuple(made)


def _joined(parts: Sequence[Value]) -> Value:
    items = tuple(item for part in parts for item in part.items)
    return Value(items=items, count=sum(part.count for part in parts))
