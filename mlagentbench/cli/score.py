"""mlagentbench score"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from mlagentbench.cli import options
from mlagentbench.cli.output import run_and_show, show, show_json
from mlagentbench.host.text import plain

if TYPE_CHECKING:
    from mlagentbench.runs.predictions import Mismatches


@options.with_sandbox_options
def score(
    file: Annotated[Path, Argument(metavar="FILE", help="Rows of github_id, id and output.")],
    tasks: options.Tasks = "ml-bench:full",
    task: options.TaskGlobs = None,
    repeats: Annotated[int, Option(min=1, help="Answers that each task should have.")] = 5,
    static: Annotated[
        bool, Option("--static", help="Only the tests that need no sandbox.")
    ] = False,
    gpus: options.Gpus = None,
    workers: options.Workers = None,
    keep_files: options.KeepFiles = False,
    out: options.RunFolder = None,
    allow_changes: options.AllowChanges = False,
    as_json: options.AsJson = False,
    **sandboxing: Any,
) -> None:
    """Grade ML-LLM-Bench predictions that were made elsewhere."""
    from mlagentbench.api import execute
    from mlagentbench.report.static import score as score_text
    from mlagentbench.report.terminal.runs import static_table
    from mlagentbench.runs.options import RunRequest
    from mlagentbench.runs.plan import new_run_folder, plan_run
    from mlagentbench.runs.predictions import read_predictions
    from mlagentbench.suites.open import open_suite

    suite = open_suite(tasks)
    chosen = suite.select(task or ())
    given = read_predictions(file.expanduser(), suite, chosen, repeats)
    show(
        *(plain(line, "yellow") for line in _described(given.mismatches, repeats)),
        to_stderr=as_json,
    )
    json_keys = {"mismatches": given.mismatches}
    if static:
        found = score_text(given.answers, chosen, repeats)
        show_json(dict(found) | json_keys) if as_json else show(static_table(found))
        return
    asked = RunRequest(
        task=(*(task or ()),),
        repeats=repeats,
        gpus=gpus,
        keep_files=keep_files,
        workers=workers,
        allow_changes=allow_changes,
        **sandboxing,
    )
    plan = plan_run(asked, out or new_run_folder(file.stem), suite, given.agent(file.stem))
    run_and_show(lambda: execute([plan], asked)[0], json_keys=json_keys if as_json else None)


def _described(found: "Mismatches", repeats: int) -> Iterator[str]:
    from mlagentbench.report.formatting import count, some

    kinds = (
        (found.unknown, "row", "Not scored, since the suite has no such task"),
        (found.repeated, "row", "Not scored, since an earlier row has the same id"),
        (found.unselected, "task", "Left out by --task"),
        (found.missing, "task", "Missing from the file, and so failed"),
        (found.short, "task", f"Short of {repeats} answers (see --repeats), so the rest fail"),
        (found.long, "task", f"Over {repeats} answers (see --repeats), so the rest aren't scored"),
    )
    for names, noun, what in kinds:
        if names:
            yield f"{what}: {count(len(names), noun)}: {some(list(names), 5)}"
