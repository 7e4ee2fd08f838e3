"""mlagentbench score"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from mlagentbench.cli import options

if TYPE_CHECKING:
    from mlagentbench.runs.predictions import Mismatches


def score(
    file: Annotated[Path, Argument(metavar="FILE", help="Rows of github_id, id and output.")],
    tasks: options.Tasks = "ml-bench:full",
    task: options.TaskGlobs = None,
    repeats: Annotated[int, Option(min=1, help="Answers that each task should have.")] = 5,
    static: Annotated[
        bool, Option("--static", help="Only the tests that need no sandbox.")
    ] = False,
    gpus: options.Gpus = None,
    sandbox: options.SandboxName = "auto",
    image: options.ImageName = None,
    network: options.Network = "public",
    allow_host: options.AllowHosts = None,
    repo_mirror: options.RepoMirrors = None,
    workers: options.Workers = None,
    keep_files: options.KeepFiles = False,
    out: options.RunFolder = None,
    as_json: options.AsJson = False,
) -> None:
    """Grade ML-LLM-Bench predictions that were made elsewhere."""
    from mlagentbench.cli import playing
    from mlagentbench.host.progress import console
    from mlagentbench.report.static import score as score_text
    from mlagentbench.report.terminal.episodes import plain
    from mlagentbench.report.terminal.runs import static_table
    from mlagentbench.runs.options import RunOptions
    from mlagentbench.runs.plan import make_plan
    from mlagentbench.runs.predictions import read_predictions
    from mlagentbench.suites.open import open_suite

    suite = open_suite(tasks)
    chosen = suite.select(task or ())
    given = read_predictions(file.expanduser(), suite, chosen, repeats)
    for line in _described(given.mismatches, repeats):
        (console if as_json else options.output()).print(plain(line, "yellow"), soft_wrap=True)
    json: dict[str, object] = {"mismatches": given.mismatches.model_dump(mode="json")}
    if static:
        found = score_text(given.answers, chosen, repeats)
        if as_json:
            options.print_json(found.model_dump(mode="json") | json)
        else:
            options.output().print(static_table(found))
        return
    where = options.sandboxing(sandbox, image, network, allow_host, repo_mirror)
    asked = RunOptions(
        task=(*(task or ()),), repeats=repeats, gpus=gpus, keep_files=keep_files, **where
    )
    folder = out or options.new_run_folder(file.stem)
    arm = make_plan(asked, folder, suite, given.agent(file.stem))
    played = playing.play([arm], playing.make_executor(None, workers), None)
    again = f"give the same command with --out {folder}"
    playing.conclude(played, folder, again, json if as_json else None)


def _described(found: "Mismatches", repeats: int) -> Iterator[str]:
    from mlagentbench.report.formatting import count, some

    kinds = (
        (found.unknown, "row", "Not scored, for an unknown id"),
        (found.repeated, "row", "Not scored, since an earlier row has the same id"),
        (found.unselected, "task", "Left out by --task"),
        (found.missing, "task", "Missing from the file, and so failed"),
        (found.short, "task", f"Short of {repeats} answers (see --repeats), so the rest fail"),
        (found.long, "task", f"Over {repeats} answers (see --repeats), so the rest aren't scored"),
    )
    for names, noun, what in kinds:
        if names:
            yield f"{what}: {count(len(names), noun)}: {some(list(names), 5)}"
