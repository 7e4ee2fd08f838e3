"""mlagentbench tasks check"""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from mlagentbench.cli import options
from mlagentbench.cli.output import show, show_json

_OWN = "A run.sh, or a YAML table of them, that must {}. Repeatable."


@options.with_sandbox_options
def check(
    tasks: options.Tasks = "starter",
    task: options.TaskGlobs = None,
    right: Annotated[list[Path] | None, Option(metavar="FILE", help=_OWN.format("pass"))] = None,
    wrong: Annotated[list[Path] | None, Option(metavar="FILE", help=_OWN.format("fail"))] = None,
    quick: Annotated[
        bool, Option("--quick", help="Try only the reference, or only --right and --wrong.")
    ] = False,
    fresh: Annotated[
        bool, Option("--fresh", help="Try again what was judged rightly before.")
    ] = False,
    workers: options.Workers = None,
    as_json: options.AsJson = False,
    **sandboxing: Any,
) -> None:
    """Check that each task's reference and its equivalents pass, and that wrong answers fail."""
    from mlagentbench.authoring.answers import read_answers
    from mlagentbench.authoring.validate import Validator, error_rates
    from mlagentbench.grading.grader import Grader
    from mlagentbench.host.parallel import map_in_parallel
    from mlagentbench.report.terminal.episodes import check_lines, error_rate_table, trial_line
    from mlagentbench.suites.open import open_suite

    suite, grader = open_suite(tasks), Grader(options.make_factory(sandboxing))
    chosen = suite.select(task or ())
    own = read_answers(right or (), wrong or (), suite, [one.id for one in chosen])
    chosen = [one for one in chosen if one.id in own or not (quick and own)]
    validator = Validator(
        grader, own, quick, fresh, lambda *one: show(trial_line(*one), to_stderr=True)
    )
    checks = map_in_parallel(
        validator.validate,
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
