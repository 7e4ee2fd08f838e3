"""mlagentbench tasks record"""

import functools
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from mlagentbench.cli import options
from mlagentbench.cli.output import show
from mlagentbench.host.text import plain
from mlagentbench.records.errors import InputError


@options.with_sandbox_options
def record(
    out: Annotated[
        Path,
        Option(metavar="FILE", help="A new YAML file, named as the task; or the --tasks file."),
    ],
    repo: Annotated[str, Option(metavar="FOLDER_OR_URL", help="The repository.")] = ".",
    commit: Annotated[str | None, Option(metavar="HASH", help="Makes --repo a git source.")] = None,
    instruction: Annotated[str, Option(metavar="TEXT", help="The request.")] = "",
    reference: Annotated[str, Option(metavar="CODE", help="A right answer: bash or Python.")] = "",
    setup: Annotated[str, Option(metavar="BASH", help="What the reference needs first.")] = "",
    inputs: Annotated[
        list[str] | None,
        Option(
            "--input", metavar="DESTINATION=SOURCE", help="A file or folder to add. Repeatable."
        ),
    ] = None,
    path: Annotated[str, Option(metavar="FOLDER", help="Where in it run.sh goes.")] = ".",
    seconds: Annotated[float, Option(min=1, help="The time limit for run.sh.")] = 120,
    tasks: Annotated[
        str | None,
        Option(metavar="SUITE", help="Start from a task of this suite, and not from scratch."),
    ] = None,
    task: options.OneTask = None,
    prove: Annotated[bool, Option(help="Then try right and wrong answers on it.")] = True,
    by_result: Annotated[
        list[str] | None,
        Option(
            metavar="FUNCTION",
            help="Check only that this runs, and that the files are the reference's. Repeatable.",
        ),
    ] = None,
    checker: Annotated[
        list[str] | None,
        Option(metavar="FILE=BASH", help="Judge this output by a script. Repeatable."),
    ] = None,
    **sandboxing: Any,
) -> None:
    """Run a reference, write a task with proposed checks, and prove it."""
    from mlagentbench.authoring.record import checkers_of, gaps, record_by_result, record_task
    from mlagentbench.authoring.validate import Validator
    from mlagentbench.grading.grader import Grader
    from mlagentbench.grading.one_shot import language
    from mlagentbench.host.progress import Activity
    from mlagentbench.records.base import validate
    from mlagentbench.records.expect import Properties
    from mlagentbench.records.task import Task
    from mlagentbench.report.terminal.episodes import check_lines, trial_line
    from mlagentbench.suites.open import open_suite
    from mlagentbench.tasks import files

    again = bool(tasks) and out.resolve() == Path(tasks or "").resolve()
    if (out.exists() and not again) or out.suffix.lower() not in files.SUFFIXES:
        problem = "is there already" if out.exists() else "doesn't end in .yaml"
        raise InputError(f"--out: {out} {problem}; name a .yaml file that doesn't exist yet")
    if tasks:
        suite = open_suite(tasks)
        if again and len(suite.tasks) > 1:
            raise InputError(
                f"--out: {out} has other tasks too; name a file that doesn't exist yet"
            )
        draft = suite.one(task)
    elif instruction.strip() and reference.strip():
        added = _pairs("--input", inputs, "DESTINATION=SOURCE")
        if "://" in repo and not commit:
            raise InputError(
                "--repo: a URL needs --commit, the full hash that `git rev-parse` prints"
            )
        where = repo if "://" in repo or "@" in repo else str(Path(repo).expanduser().resolve())
        given = [("--input", source) for source in added.values()] + [("--repo", where)] * (
            not commit
        )
        for option, name in (one for one in given if not Path(one[1]).expanduser().exists()):
            raise InputError(f"{option}: {name} doesn't exist")
        fields = {
            "id": out.stem,
            "repo": {
                "name": Path(where).name.removesuffix(".git"),
                **({"git": where, "commit": commit} if commit else {"path": where}),
            },
            "type": language(reference),
            "inputs": added,
            "limits": {"grade_seconds": seconds},
        }
        texts = {"path": path, "instruction": instruction, "reference": reference, "setup": setup}
        draft = files.anchored(validate(Task, fields | texts, "the task"), Path.cwd(), "the task")
    else:
        raise InputError("give --instruction and --reference, or --tasks and --task")
    checkers = checkers_of(draft)
    for name, code in _pairs("--checker", checker, "FILE=BASH").items():
        checkers[name] = Properties(compare=False, checker=code)
    grader = Grader(options.make_factory(sandboxing))
    with Activity("Running the reference"):
        if by_result:
            recorded = record_by_result(grader, draft, by_result, checkers)
        else:
            recorded = record_task(grader, draft, checkers)
    show(
        files.write_task(recorded, out),
        f"Wrote {out}. Read its `expect`, and edit it as you see fit.",
        *(plain(gap, "yellow") for gap in gaps(grader, recorded)),
    )
    if prove:
        tell = functools.partial(show, to_stderr=True)
        done = Validator(grader, on_trial=lambda *one: tell(trial_line(*one))).validate(recorded)
        show(check_lines(done))
        raise typer.Exit(done.status == "broken")


def _pairs(option: str, given: list[str] | None, form: str) -> dict[str, str]:
    parts = [pair.partition("=") for pair in given or ()]
    for word in (key for key, _, value in parts if not value):
        raise InputError(f"{option}: write '{word}' as {form}")
    return {key: value for key, _, value in parts}
