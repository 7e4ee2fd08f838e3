"""mlagentbench tasks check"""

import functools
from typing import Any

import typer

from mlagentbench.cli import options
from mlagentbench.cli.output import show, show_json


@options.with_sandbox_options
def check(
    tasks: options.Tasks = "starter",
    task: options.TaskGlobs = None,
    workers: options.Workers = None,
    as_json: options.AsJson = False,
    **sandboxing: Any,
) -> None:
    """Check that each task's reference and its equivalents pass, and that wrong answers fail."""
    from mlagentbench.authoring.validate import error_rates, validate_task
    from mlagentbench.grading.grader import Grader
    from mlagentbench.host.parallel import map_in_parallel
    from mlagentbench.report.terminal.episodes import check_lines, error_rate_table
    from mlagentbench.suites.open import open_suite

    chosen, grader = open_suite(tasks).select(task or ()), Grader(options.make_factory(sandboxing))
    checks = map_in_parallel(
        functools.partial(validate_task, grader),
        chosen,
        workers,
        grader.factory.scope.cancel,
        lambda _, done: show(check_lines(done), to_stderr=as_json),
    )
    rates = error_rates(checks)
    show_json({"tasks": checks, "protocols": rates}) if as_json else show(
        "", error_rate_table(rates)
    )
    if any(done.status == "broken" for done in checks):
        raise typer.Exit(1)
