"""Joins the parts of a run or a study, which may hold other tasks or more attempts."""

import itertools
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mlagentbench.host.atomic import explaining
from mlagentbench.host.cache import remove
from mlagentbench.host.download_record import DownloadRecord
from mlagentbench.models.meter import Budget
from mlagentbench.records.base import digest
from mlagentbench.records.errors import InputError
from mlagentbench.records.result import Configuration, Result, Run
from mlagentbench.runs.changes import Listings, find_changes
from mlagentbench.runs.hashes import stored_hashes
from mlagentbench.runs.ledger import Ledger
from mlagentbench.runs.reader import StoredRun, episode_folder, is_run, load_runs
from mlagentbench.runs.resuming import indented
from mlagentbench.runs.sources import SOURCE
from mlagentbench.runs.writer import RunWriter, visible


@dataclass(frozen=True, eq=False)
class _Found:
    part: StoredRun
    result: Result

    @property
    def seed(self) -> int | None:
        return self.part.run.seed_of(self.result)

    @property
    def folder(self) -> Path:
        return episode_folder(self.part.path, self.result.task, self.result.attempt)


def merge(paths: Sequence[Path], out: Path, *, allow_changes: bool = False) -> None:
    """If a path is a study, so is `out`. Nothing is written unless all of it can be."""
    parts, out = load_runs(paths), out.expanduser().resolve()
    if (
        out.is_file()
        or visible(out)
        or any(out.is_relative_to(p.expanduser().resolve()) for p in paths)
    ):
        raise InputError(f"--out: {out} must be a new folder, outside the parts")
    arms: dict[str, list[StoredRun]] = defaultdict(list)
    one_run = all(is_run(path.expanduser()) for path in paths)
    for part in parts:
        arms["" if one_run else part.path.resolve().name].append(part)
    mergers = {name: _Merger(own, allow_changes) for name, own in arms.items()}
    partial = out.with_name(f".{out.name}.partial")
    with explaining(out):
        remove(partial)
        try:
            for name, merger in mergers.items():
                merger.write(partial / name)
            shutil.copytree(partial, out, dirs_exist_ok=True) if out.exists() else partial.rename(
                out
            )
        finally:
            remove(partial)


class _Merger:
    def __init__(self, parts: list[StoredRun], allow_changes: bool) -> None:
        """Raises InputError if the parts are not of one experiment."""
        self._parts = parts
        self._listings = {k: v for part in parts for k, v in stored_hashes(part.path).items()}
        for one, other in itertools.combinations(parts, 2):
            _require_alike(one, other, self._listings, allow_changes)
        self._held: dict[Path, set[tuple[str, int]]] = {part.path: set() for part in parts}
        """Each part's graded episodes, under names that their copies share."""
        self._graded = self._distinct()
        self._ungraded: dict[str, list[_Found]] = defaultdict(list)
        for part in parts:
            for result in (result for result in part.results if result.status != "graded"):
                self._ungraded[result.task].append(_Found(part, result))
        self._repeats = max(*(p.run.repeats for p in parts), *map(len, self._graded.values()), 1)
        seeds = (part.run.settings.seed for part in parts)
        self._seed = min((seed for seed in seeds if seed is not None), default=None)

    def _distinct(self) -> dict[str, list[_Found]]:
        """Each task's graded episodes, with a copy counted once."""
        copies: dict[tuple[str, int], list[_Found]] = defaultdict(list)
        for part in self._parts:
            earlier = Counter[str]()
            for result in part.graded:
                own = part.trajectory(result).get("session_id") or _content(result)
                earlier[name := digest(result.task, own)] += 1
                copies[name, earlier[name]].append(_Found(part, result))
                self._held[part.path].add((name, earlier[name]))
        graded, seeds = defaultdict(list), dict[tuple[str, int | None], _Found]()
        for first, *others in copies.values():
            for other in others:
                if _content(other.result) != _content(first.result):
                    raise _refusal(first, other, "are one episode with two results", "Delete one.")
            sent = first.seed is not None and "seed" not in first.part.run.dropped_settings
            if (
                sent
                and (other := seeds.setdefault((first.result.task, first.seed), first)) != first
            ):
                why = f"both have the seed {first.seed}, so they are not independent attempts"
                raise _refusal(other, first, why, "Run one part again with another --seed.")
            graded[first.result.task].append(first)
        return graded

    def _numbered(self, task: str) -> Iterator[tuple[int, _Found]]:
        """An attempt keeps its number, or the one of its seed, if that is free."""

        def wanted(one: _Found) -> int:
            return one.result.attempt if one.seed is None else one.seed - (self._seed or 0) + 1

        free, waiting = dict.fromkeys(range(1, self._repeats + 1)), []
        for group in (self._graded[task], self._ungraded[task]):
            for one in group:
                if wanted(one) in free:
                    del free[wanted(one)]
                    yield wanted(one), one
                else:
                    waiting.append(one)
            for number, one in zip(list(free), sorted(waiting, key=wanted), strict=False):
                del free[number]
                yield number, one
            waiting.clear()

    def write(self, folder: Path) -> None:
        writer, (run, numbers) = RunWriter(folder), self._run()
        writer.write_record(run, "run.json")
        writer.add_hashes(dict(self._listings))
        ledger = Ledger(folder, Budget(None))
        for task in run.tasks:
            for attempt, one in self._numbered(task):
                shutil.copytree(one.folder, target := episode_folder(folder, task, attempt), True)
                number = numbers[one.part.path, one.result.configuration]
                update = {"attempt": attempt, "seed": one.seed, "configuration": number}
                file = target.relative_to(folder) / "result.json"
                writer.write_record(one.result.model_copy(update=update), file)
        self._write_spending(ledger)
        for part in self._parts:
            DownloadRecord(folder).add_from(part.path)
            for name in ("judgements", SOURCE):
                if (part.path / name).is_dir():
                    shutil.copytree(part.path / name, folder / name, True, dirs_exist_ok=True)

    def _write_spending(self, ledger: Ledger) -> None:
        """Parts that share an episode are copies, so what else they spent is counted once."""
        groups = {part.path: {part.path} for part in self._parts}
        held = self._held
        for one, other in itertools.combinations(held, 2):
            if held[one] & held[other]:
                groups |= dict.fromkeys(joined := groups[one] | groups[other], joined)
        graded = sum(one.result.cost_usd or 0 for own in self._graded.values() for one in own)
        ledger.close_call(ledger.open_call(0), graded)
        for group in {frozenset(group) for group in groups.values()}:
            # What an earlier copy spent on an unfinished episode is in the later one's.
            latest = {path for path in group if not any(held[path] < held[p] for p in group)}
            own = [part for part in self._parts if part.path in latest]
            rest = max(p.spending.known - sum(r.cost_usd or 0 for r in p.graded) for p in own)
            ledger.close_call(ledger.open_call(0), max(0, rest))
            ledger.add_unconfirmed(max(part.spending.estimated for part in own))

    def _run(self) -> tuple[Run, dict[tuple[Path, int], int]]:
        """With the new number of each part's configurations. Alike ones become one."""
        kept, numbers = list[Run](), {}
        for part in self._parts:
            for number in range(1, part.run.configuration + 1):
                one = _with_settings(
                    Run(**dict(part.run) | dict(part.run.under(number))), seed=self._seed
                )
                alike = (n for n, other in enumerate(kept) if not self._changes(other, one))
                if (place := next(alike, len(kept))) == len(kept):
                    kept.append(one)
                kept[place] = _joined(kept[place], one)
                numbers[part.path, number] = place + 1
        earlier = [
            Configuration(**dict(one) | {"changes": self._changes(one, following)})
            for one, following in itertools.pairwise(kept)
        ]
        run = kept[-1]
        for part in self._parts:
            run = _joined(run, part.run)
        runs = [part.run for part in self._parts]
        order = dict.fromkeys(task for one in runs for task in one.tasks)
        update = {
            "created": min(one.created for one in runs),
            "tasks": {task: run.tasks[task] for task in order},
            "repeats": self._repeats,
            "stand_ins": tuple(dict.fromkeys(task for one in runs for task in one.stand_ins)),
            "unenforced": tuple(dict.fromkeys(name for one in runs for name in one.unenforced)),
            "keep_files": all(one.keep_files for one in runs),
            "earlier_configurations": tuple(earlier),
            "merged_from": tuple(str(part.path) for part in self._parts),
        }
        return run.model_copy(update=update), numbers

    def _changes(self, one: Run, other: Run) -> tuple[str, ...]:
        """Each machine may well have a server of its own, so its address is no change."""
        other = _with_settings(other, base_url=one.settings.base_url)
        found = find_changes(one, other, self._listings, recorded=False)
        return (*found.files, *found.recorded)


def _with_settings(run: Run, **settings: object) -> Run:
    return run.model_copy(update={"settings": run.settings.model_copy(update=settings)})


def _joined(run: Run, other: Run) -> Run:
    names = ("tasks", "requests", "images")
    return run.model_copy(update={n: getattr(other, n) | getattr(run, n) for n in names})


def _require_alike(one: StoredRun, other: StoredRun, listings: Listings, allowed: bool) -> None:
    first, second = one.run, other.run
    if None not in (first.settings.seed, second.settings.seed):
        second = _with_settings(second, seed=first.settings.seed)
    found = find_changes(first, second, listings, recorded=False)
    faults = [
        f"{part.path} is part way through `regrade`" for part in (one, other) if part.run.regrading
    ]
    if (old := first.versions.get("grader")) != (new := second.versions.get("grader")):
        faults.append(f"the grader's version was {old}, and is now {new}; `regrade` one of them")
    advice = (
        ""
        if (faults := faults + found.settings)
        else "\nTo merge them anyway, give --allow-changes."
    )
    if faults := faults + ([] if allowed else found.files):
        raise InputError(
            f"can't merge {one.path} and {other.path}. From the first to the second:"
            f"{indented(faults)}{advice}"
        )


def _content(result: Result) -> str:
    return result.model_dump_json(exclude={"attempt", "seed", "configuration"})


def _refusal(one: _Found, other: _Found, why: str, advice: str) -> InputError:
    return InputError(f"can't merge: {one.folder} and {other.folder} {why}. {advice}")
