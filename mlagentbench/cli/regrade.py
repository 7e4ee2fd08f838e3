"""mlagentbench regrade"""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from mlagentbench.cli import options
from mlagentbench.records.errors import InfrastructureError, InputError, NotRunnable, SandboxWrecked

if TYPE_CHECKING:
    from mlagentbench.records.result import Result
    from mlagentbench.runs.regrade import Regrader
    from mlagentbench.sandbox.factory import SandboxFactory


def regrade(
    run: Annotated[Path, Argument(metavar="RUN", help="A run or a study made with --keep-files.")],
    tasks: Annotated[
        str | None, Option(metavar="SUITE_OR_PATH", help="Where its tasks are, if they have moved.")
    ] = None,
    sandbox: Annotated[
        str | None, Option(metavar="auto|docker|bwrap", help="Default: the run's own.")
    ] = None,
    repo_mirror: options.RepoMirrors = None,
    workers: options.Workers = None,
    as_json: options.AsJson = False,
) -> None:
    """Grade a run again, with today's grader and checks. No model is called."""
    from mlagentbench.runs.reader import load_run, load_runs
    from mlagentbench.runs.regrade import Regrader, tasks_of
    from mlagentbench.runs.writer import RunWriter

    entries, work = [], []
    with contextlib.ExitStack() as locks:
        # Every run is checked before any is changed.
        for folder in [stored.path for stored in load_runs([run])]:
            locks.enter_context(RunWriter(folder).writing())
            made = (stored := load_run(folder)).run.settings
            where = (sandbox or made.sandbox, made.image, made.network, [*made.allow_hosts])
            factory = options.factory(*where, repo_mirror)
            (regrader := Regrader(stored, tasks_of(stored, tasks), factory)).check()
            work.append((folder, regrader, factory))
        for folder, regrader, factory in work:
            entries.append({"run": str(folder), **_regrade(regrader, factory, workers)})
            if not as_json:
                _show(entries[-1])
    if as_json:
        options.print_json({"runs": entries})
    if any(entry["left"] for entry in entries):
        raise typer.Exit(1)


def _show(entry: dict[str, Any]) -> None:
    from mlagentbench.report.formatting import count
    from mlagentbench.report.terminal.episodes import plain

    lines = [f"{entry['run']}: {count(entry['regraded'], 'episode')} graded again"]
    lines += [f"  {name}: {change}" for name, change in entry["changed"].items()]
    lines += ["  No verdict changed."] * (not entry["changed"])
    lines += [f"  {name} is as it was: {why}" for name, why in entry["left"].items()]
    options.output().print(plain("\n".join(lines)), soft_wrap=True)


def _regrade(
    regrader: "Regrader", factory: "SandboxFactory", workers: int | None
) -> dict[str, Any]:
    from mlagentbench.cli.parallel import mapped
    from mlagentbench.report.terminal.episodes import mark

    def attempt(old: "Result") -> "Result | str":
        try:
            return regrader.regrade(old)
        except (InfrastructureError, InputError, NotRunnable, SandboxWrecked) as error:
            return str(error)

    regrader.begin()
    changed, failed, episodes = {}, {}, regrader.episodes
    outcomes = list(mapped(attempt, episodes, workers, factory, "Grading again"))
    for old, new in zip(episodes, outcomes, strict=True):
        if isinstance(new, str):
            failed[f"{old.task} #{old.attempt}"] = new
        elif (old.label, old.protocols) != (new.label, new.protocols):
            changed[f"{old.task} #{old.attempt}"] = f"{mark(old)} to {mark(new)}: {new.reason}"
    if not failed:
        regrader.finish()
    lacking = {f"{old.task} #{old.attempt}": "its files were not kept" for old in regrader.lacking}
    return {"regraded": len(episodes) - len(failed), "changed": changed, "left": failed | lacking}
