"""Paired tests, for the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import Group

from mlagentbench.host.text import plain
from mlagentbench.report import formatting
from mlagentbench.report.comparison import Comparison, Comparisons, Flip
from mlagentbench.report.formatting import count, dollars, percent, points, some
from mlagentbench.report.terminal.display import table


def comparison_table(found: Comparison) -> Group:
    made = table("", f"A: {found.a.title}", f"B: {found.b.title}")
    sides = (found.a, found.b)
    made.add_row(found.protocol, *(percent(side.success_rate) for side in sides))
    made.add_row("cost an episode", *(dollars(side.cost_per_episode_usd) for side in sides))
    low, high = map(points, found.interval)
    verdict = (
        f"B - A is {points(found.difference)} points on {count(found.shared_tasks, 'shared task')} "
        f"(95% interval {low} to {high}; p = {formatting.p_value(found.p_value)}, {found.test})."
    )
    verdict += f"\nAn episode's cost, B - A, is {_cost(found)}."
    flips = table("", "task", "A", "B")
    for word, changed in (("gained", found.gained), ("lost", found.lost)):
        for flip in changed:
            flips.add_row(word, plain(flip.task), *_tallies(flip))
    shown = flips if found.gained or found.lost else "No task flipped."
    notes = "".join(f"\n{note}" for note in _comparison_notes(found))
    return Group(made, "", plain(verdict, "bold"), "", shown, *[plain(notes, "dim")] * bool(notes))


def pairs_table(found: Comparisons) -> Group:
    made = table("A", "B", "tasks", "B - A, points", "p", "adjusted p", "B - A, an episode's cost")
    notes = [
        f"Under {found.protocol}, with 95% intervals. The adjusted p is corrected by Holm's method "
        f"for {count(len(found.pairs), 'test')}; the intervals are not.",
        *(f"Not tested: {why}." for why in found.left_out),
    ]
    for pair in found.pairs:
        difference = f"{points(pair.difference)} ({' to '.join(map(points, pair.interval))})"
        tests = map(formatting.p_value, (pair.p_value, pair.adjusted_p_value))
        cells = (pair.a.title, pair.b.title, pair.shared_tasks, difference, *tests, _cost(pair))
        made.add_row(*map(plain, cells))
        notes += _comparison_notes(pair, (pair.a.title, pair.b.title))
    return Group(made, "", plain("\n".join(dict.fromkeys(notes)), "dim"))


def _cost(found: Comparison) -> str:
    return formatting.cost_change(found.cost_difference_usd, found.cost_interval)


def _tallies(flip: Flip) -> Iterator[str]:
    for solved, attempts in (flip.a, flip.b):
        yield f"{solved}/{attempts}" if attempts > 1 else "pass" if solved else "fail"


def _comparison_notes(found: Comparison, names: Sequence[str] = "AB") -> Iterator[str]:
    for letter, side in zip(names, (found.a, found.b), strict=True):
        if side.privileges:
            yield f"{letter} was given the {' and the '.join(side.privileges)}."
        if not side.complete:
            yield f"{letter} is INCOMPLETE, so these figures can change."
        yield from formatting.mix(letter, side.configurations)
        yield from formatting.stand_ins(letter, side.stand_ins)
        if side.crashed:
            yield f"{letter}'s agent crashed in {count(side.crashed, 'episode')}."
        if alone := [task for task in side.unpaired if task not in found.other_requests]:
            yield f"Left out, as only {letter} has graded them: {some(alone)}."
    if found.other_requests:
        yield f"Left out, as their requests or repositories differ: {some(found.other_requests)}."
    if found.other_checks:
        yield f"Paired, though their checks or limits differ: {some(found.other_checks)}."
    if found.other_images:
        yield f"{names[0]} and {names[1]} had different versions of an image: {some(found.other_images)}."
