"""mlagentbench tasks prove"""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from mlagentbench.cli import options
from mlagentbench.cli.output import show
from mlagentbench.host.text import plain
from mlagentbench.records.errors import InputError


@options.with_sandbox_options
def prove(
    tasks: options.Tasks = "ml-bench:full",
    task: options.TaskGlobs = None,
    sample: Annotated[
        int, Option(min=0, help="Try all of `tasks check` on this many rows of each repository.")
    ] = 3,
    table: Annotated[
        Path | None, Option(metavar="FILE", help="A Markdown page to write the statuses in.")
    ] = None,
    fresh: Annotated[
        bool, Option("--fresh", help="Try again what was judged rightly before.")
    ] = False,
    workers: options.Workers = None,
    **sandboxing: Any,
) -> None:
    """Prove the corrected rows of ML-Bench, and record those that pass as verified."""
    from mlagentbench.authoring import prove as proving
    from mlagentbench.authoring.validate import TaskCheck, Validator
    from mlagentbench.grading.grader import Grader
    from mlagentbench.host.parallel import map_in_parallel
    from mlagentbench.records.task import Task
    from mlagentbench.report.terminal.episodes import check_lines, trial_line
    from mlagentbench.suites.open import open_suite
    from mlagentbench.tasks.ml_bench.corrections import Corrections

    suite, corrections = open_suite(tasks), Corrections()
    if not all(one.published and not one.expect for one in suite.tasks.values()):
        raise InputError(f"--tasks: name a split or a file of ML-Bench as published, not {tasks}")
    rows = {key: row for key, one in suite.tasks.items() if (row := corrections.of(one))}
    corrected = {
        key: row.laid_over(suite.tasks[key])
        for key, row in rows.items()
        if not row.correction.status
    }
    whole = proving.sample_of(list(corrected.values()), sample)
    grader = Grader(options.make_factory(sandboxing))
    validator = Validator(
        grader, fresh=fresh, on_trial=lambda *one: show(trial_line(*one), to_stderr=True)
    )

    def record(one: Task, done: TaskCheck) -> None:
        corrections.record(rows[one.id], proved=done.status == "ok")
        show(check_lines(done))

    checks = map_in_parallel(
        lambda one: proving.prove(validator, one, whole=one.id in whole),
        [corrected[one.id] for one in suite.select(task or ()) if one.id in corrected],
        workers,
        grader.factory.scope.cancel,
        record,
    )
    text = proving.status_table(list(map(corrections.with_status, suite.tasks.values())))
    show("", plain(text))
    if table:
        proving.write_table(text, table)
    raise typer.Exit(any(done.status != "ok" for done in checks))
