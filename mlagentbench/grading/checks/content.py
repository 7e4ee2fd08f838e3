"""Checks that an output holds the requested result of this run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mlagentbench.grading.checks.expectation import make_check, not_made
from mlagentbench.grading.observe.samples import Content, Draft, Value
from mlagentbench.grading.results import contents, equality, tokens
from mlagentbench.grading.results.baseline import ExpectedFile, Source, is_telling
from mlagentbench.grading.results.departures import Departures
from mlagentbench.grading.results.tables import same_numbers
from mlagentbench.grading.results.uses import Use
from mlagentbench.records.errors import suggestion
from mlagentbench.records.expect import STDOUT, Properties
from mlagentbench.records.verdict import Check

SWAPPED = "holds what belongs in"


@dataclass(frozen=True)
class Output:
    name: str
    content: Content
    stated: Properties
    expected: ExpectedFile | None
    departures: Departures

    def check(self, others: Sequence["Output"]) -> Check:
        if problem := next(self._broken_properties(), None):
            return self._fails(problem)
        if unknown := [n for n, g in zip(self.stated.holds, self._groups, strict=False) if not g]:
            sources = self.expected.sources if self.expected else ()
            known = suggestion(unknown[0], {source.label for source in sources})
            why = f"the reference's own holds no result named '{unknown[0]}'. {known}"
            return not_made("output", self.name, "the result", why.strip())
        if self._is_references() and not self._holds_a_longer_result():
            return self._passes("the same result as the reference's")
        for other in others if self.name != STDOUT and self.stated.compare is not False else ():
            if other is not self and other._comparable and other._matches(self.content):
                return self._fails(f"{SWAPPED} {other.name}")
        own, written = self._holds_own(self.departures.sound), self._was_written()
        if own is False or self._holds_a_longer_result():
            return self._fails(f"{contents.spell(self.content)}; {self._spell_own()}")
        near = (own or written) and not self.stated.compare
        if self._comparable and not (self._may_differ or (near and self._is_near)):
            return self._fails(f"{contents.spell(self.content)}, {self._spell_expected()}")
        if own or written:
            return self._passes("this run's result")
        if problem := self._lost_draft(written) or self._wrong_form():
            return self._fails(problem)
        if self.name in self.departures.run.evidence.objections or self.stated.contains:
            return self._passes("as the task describes it")
        why = self.departures.baseline.problem or "nothing shows what it should hold"
        why = "the task's checker can't be run" if self.stated.checker else why
        return not_made("output", self.name, "the result", why)

    @property
    def proves_sameness(self) -> bool | None:
        """Whether this very run came to the reference's result. None if the output can't tell."""
        roughly = (
            self.expected
            and self.content.kind == "picture"
            and self.content.items != self.expected.content.items
        )
        if roughly or not self._comparable:
            return None
        if not self._is_references():
            return None if self.content.kind == "binary" and self._is_near else False
        if self._holds_own(self.departures.run.uses) is False:
            return False
        sources = [source.value for group in self._groups for source in group]
        telling = any(map(is_telling, sources or [Value(items=(self.content.text,))]))
        return True if telling or self.content.kind != "text" else None

    @property
    def _groups(self) -> list[list[Source]]:
        """The output must hold one result of each group."""
        sources = self.expected.sources if self.expected else ()
        if self.stated.holds and self.expected:
            named = (
                [s for s in sources if f".{s.label}".endswith(f".{n}")] for n in self.stated.holds
            )
            return [[one for one in group if one.value.varies] or group for group in named]
        main = [source for source in sources if not (source.minor or self.stated.compare)]
        # A checksum, in part 0, vouches for every part.
        parts = sorted({source.part for source in main} - {0} or {source.part for source in main})
        return [[source for source in main if source.part in (0, part)] for part in parts]

    @property
    def _stable_groups(self) -> list[list[Source]]:
        groups = [[one for one in group if not one.value.varies] for group in self._groups]
        return groups if all(groups) else []

    @property
    def _comparable(self) -> bool:
        whole = self.expected is not None and self.expected.stable and self.name != STDOUT
        if self.expected and self.expected.drawn and self.stated.compare is None:
            return False
        return self.stated.compare is not False and (whole or bool(self._stable_groups))

    @property
    def _may_differ(self) -> bool:
        if self.stated.compare or self.departures.leeway == "none":
            return False
        made = [
            any(
                equality.equal(s.value, value)
                for s in group
                for value in s.found_in(self.departures.sound)
            )
            for group in self._stable_groups
        ]
        # Whatever differed made no difference to the results.
        if made and all(made):
            return False
        if self.departures.leeway == "open" or self._groups or not self.expected:
            return True
        # Other digits make neither other words nor more lines.
        like = self.expected.content.text
        numeric = len(tokens.of_text(like)) <= 4 * len(tokens.numbers(tokens.of_text(like)))
        return numeric and abs(len(tokens.rows(like)) - len(tokens.rows(self.content.text))) < 2

    @property
    def _is_near(self) -> bool:
        """Programs put their paths and harmless settings in what they write."""
        assert self.expected
        if self.content.kind == "binary":
            return not self._stable_groups or all(s.value.digest for g in self._groups for s in g)
        wanted, given = (
            Counter(tokens.rows(one.text)) for one in (self.expected.content, self.content)
        )
        return 10 * ((wanted - given) + (given - wanted)).total() < wanted.total()

    def _is_references(self) -> bool:
        return self._comparable and self._matches(self.content)

    def _matches(self, content: Content) -> bool:
        assert self.expected
        any_order = self.stated.any_order or self.expected.any_order
        if self.expected.stable and contents.alike(
            self.expected.content, content, any_order=any_order
        ):
            return True
        if not (self.stated.holds or self.stated.compare or self.name == STDOUT):
            like, printed = self.expected.content, self.expected.named
            if self.expected.stable and same_numbers(like, content, printed=printed):
                return True
            if self.expected.stable and self.expected.computed:
                return False
        groups = self._stable_groups
        return bool(groups) and all(any(self._holds(s.value, content) for s in g) for g in groups)

    def _holds(self, value: Value, content: Content | None = None) -> bool:
        return contents.holds(content or self.content, value, any_order=self.stated.any_order)

    def _holds_own(self, uses: Sequence[Use]) -> bool | None:
        """Whether it holds what the watched functions made in this run. None if that is not known."""
        groups = [
            [value for source in group for value in source.found_in(uses)] for group in self._groups
        ]
        if (
            not (groups := list(filter(None, groups)))
            or self.content.cut
            or self.content.kind == "unread"
        ):
            return None
        if all(any(map(self._holds, group)) for group in groups) and not self._lacks_a_call(uses):
            return True
        # A checksum can't tell a text that was tidied from one that was replaced.
        checksums = all(value.digest for group in groups for value in group)
        tidied = self.content.kind == "text" and (self._comparable or self._was_written())
        return None if checksums and tidied else False

    def _lacks_a_call(self, uses: Sequence[Use]) -> bool:
        """Where the reference's output has what several calls returned, one call's won't do."""
        returned = [s for group in self._groups for s in group if s.key.startswith("return")]
        for source in () if self.stated.holds else returned:
            wanted = {one.part for one in returned if one.label == source.label} - {0}
            found = {value.items: value for value in source.found_in(uses)}
            if 0 < sum(map(self._holds, found.values())) < min(len(wanted), len(found)):
                return True
        return False

    def _holds_a_longer_result(self) -> bool:
        """The best 20 of another call include the best 9 that were asked for."""
        sound = self.departures.sound
        wrong = [use for use in self.departures.run.uses if all(use is not one for one in sound)]
        return self.name != STDOUT and any(
            value.count > source.value.count and self._holds(value)
            for group in self._groups
            for source in group
            for value in source.found_in(wrong)
        )

    def _drafts(self) -> list[Draft]:
        """What the repository's programs wrote, where they ran as the request asks."""
        run, sound = self.departures.run, self.departures.sound
        wrong = {use.process for use in run.uses if all(use is not one for one in sound)}
        return [
            one
            for one in run.evidence.script.drafts
            if one.process in run.programs - wrong
            # What changed while it ran may be the work of the other end of its pipe.
            if one.named or not run.evidence.processes[one.process].start.piped
        ]

    def _was_written(self) -> bool:
        outputs = self.departures.run.evidence.script.outputs.values()
        final = {one.digest for output in outputs for one in output.contents.values()}
        if self.name == STDOUT or self._wrong_form():
            return False
        return any(
            draft.digest == self.content.digest
            if draft.digest in final
            else contents.alike(draft, self.content, any_order=self.stated.any_order)
            or same_numbers(draft, self.content, printed=True)
            for draft in self._drafts()
        )

    def _lost_draft(self, written: bool) -> str | None:
        """The program writes this file itself, and here it wrote something else, or nothing."""
        run = self.departures.run
        piped = any(run.evidence.processes[number].start.piped for number in run.programs)
        own_script = any(use.direct and use.process not in run.programs for use in run.uses)
        # A program that chooses the path itself is held to it only if it wrote an output there.
        its_own = self.expected and (
            self.expected.named
            or (self.expected.by_program and any(not one.named for one in self._drafts()))
        )
        if written or piped or own_script or not (its_own and run.programs):
            return None
        return f"{contents.spell(self.content)}, which is not what the program wrote"

    def _wrong_form(self) -> str | None:
        if not self.expected or self.name == STDOUT or self.content.kind == "unread":
            return None
        like, found = self.expected.content, self.content
        wanted, given = tokens.of_text(like.text), tokens.of_text(found.text)
        if "text" in (like.kind, found.kind):
            numeric = 2 * len(tokens.numbers(wanted)) > len(wanted) or like.kind == "array"
            wrong = found.kind == "text" and (
                like.kind in ("binary", "picture")
                or 10 * len(given) < len(wanted) - 20
                or (numeric and not tokens.numbers(given))
            )
        else:
            fixed = self.expected.same_shape and self.departures.leeway != "open"
            other_shape = contents.squeezed(like.shape) != contents.squeezed(found.shape)
            wrong = like.kind == found.kind == "array" and fixed and other_shape
            wrong |= like.kind == "picture" and len(set(found.items)) == 1 < len(set(like.items))
        return f"{contents.spell(found)}, {self._spell_expected()}" if wrong else None

    def _broken_properties(self) -> Iterator[str]:
        stated, content = self.stated, self.content
        rows = tokens.rows(content.text)
        for text in stated.contains:
            if not tokens.side_by_side(tokens.of_text(text), tokens.of_text(content.text)):
                yield f"doesn't contain '{text}'"
        if stated.lines is not None and len(rows) != stated.lines:
            yield f"has {len(rows)} line{'s' * (len(rows) != 1)}, and should have {stated.lines}"
        widths = [len(numbers) for numbers in map(tokens.numbers, rows) if numbers]
        shape = content.shape or (len(widths), max(widths, default=0))
        if stated.shape and not (
            len(shape) == len(stated.shape)
            and all(size in (-1, actual) for size, actual in zip(stated.shape, shape, strict=True))
        ):
            yield f"is {contents.spell_shape(shape)}, and should be {contents.spell_shape(stated.shape)}"
        if objection := self.departures.run.evidence.objections.get(self.name):
            yield f"fails the task's checker: {objection}"

    def _spell_own(self) -> str:
        for group in self._groups:
            found = [(s, v) for s in group for v in s.found_in(self.departures.sound)]
            if found and not any(self._holds(value) for _, value in found):
                source, value = max(found, key=lambda pair: pair[1].count)
                if value.digest:
                    return f"that is not what {source.label.partition('.wrote.')[0]} wrote"
                return f"this run's {source.label.replace('.self.', ' left ')} is {equality.spell(value)}"
        return "that is not the whole result of the calls that were asked for"

    def _spell_expected(self) -> str:
        assert self.expected
        like = contents.spell(self.expected.content)
        if like == contents.spell(self.content) or self.name == STDOUT:
            return "and is not the result that the request leads to"
        return f"and the right result {like}"

    def _passes(self, observed: str) -> Check:
        return make_check("output", self.name, "the result", observed, None)

    def _fails(self, problem: str) -> Check:
        subject = "what run.sh printed" if self.name == STDOUT else self.name
        return make_check("output", self.name, "the result", problem, f"{subject} {problem}")
