"""mlagentbench tasks export"""

from pathlib import Path
from typing import Annotated

from typer import Option

from mlagentbench.cli import options
from mlagentbench.cli.output import show, show_json
from mlagentbench.records.errors import InputError, check_choice


def export(
    out: Annotated[Path, Option(metavar="FILE", help="Chat-format JSON Lines.")],
    tasks: Annotated[
        str | None, Option(metavar="SUITE_OR_PATH", help="Default: lite-train, or a run's own.")
    ] = None,
    task: options.TaskGlobs = None,
    run: Annotated[
        list[Path] | None,
        Option("--run", metavar="RUN", help="Its solved episodes, and not tasks. Repeatable."),
    ] = None,
    context: Annotated[
        str | None,
        Option(
            metavar="oracle|readme|retrieval|code", help="What a prompt shows. Default: readme."
        ),
    ] = None,
    agent_option: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUE", help="Another of one-shot's, such as context_window=2048."),
    ] = None,
    test: Annotated[
        list[str] | None,
        Option(metavar="SUITE|none", help="What to keep out. Default: lite, or ml-bench:full."),
    ] = None,
    distribution: Annotated[
        str, Option(metavar="all|in|out", help="Only the test's repositories, or only others.")
    ] = "all",
    text_arguments: Annotated[
        bool, Option("--text-arguments", help="Keep a tool call's arguments as JSON text.")
    ] = False,
    repo_mirror: options.RepoMirrors = None,
    as_json: options.AsJson = False,
) -> None:
    """Write conversations to fine-tune on, with no test task among them."""
    from mlagentbench.authoring.export import DISTRIBUTIONS, export_examples
    from mlagentbench.report.formatting import count
    from mlagentbench.runs.options import pairs

    check_choice("distribution", distribution, DISTRIBUTIONS)
    if run and (task or context or agent_option):
        raise InputError(
            "--run exports episodes as they were, with no --task, --context or --agent-option"
        )
    if test == ["none"] and distribution != "all":
        raise InputError("--distribution goes by the test's repositories; name one with --test")
    done = export_examples(
        out,
        suite=tasks,
        patterns=task or (),
        runs=run or (),
        agent_options=pairs("--agent-option", agent_option)
        | ({"context": context} if context else {}),
        tests=test or (),
        distribution=distribution,
        mirrors=repo_mirror or (),
        text_arguments=text_arguments,
    )
    if as_json:
        show_json(done)
    else:
        said = f"Wrote {count(done.examples, 'example')} to {out}. The test is {' and '.join(done.test)}."
        show(said + done.reasons)
