"""mlagentbench tasks export"""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from mlagentbench.cli import options
from mlagentbench.records.errors import InputError, suggestion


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
    repo_mirror: options.RepoMirrors = None,
    as_json: options.AsJson = False,
) -> None:
    """Write conversations to fine-tune on, with no test task among them."""
    from mlagentbench.authoring import export
    from mlagentbench.host.atomic import output_file
    from mlagentbench.report.formatting import count
    from mlagentbench.report.terminal.episodes import plain
    from mlagentbench.runs.reader import load_runs
    from mlagentbench.runs.regrade import tasks_of
    from mlagentbench.suites.open import open_suite

    if distribution not in (known := export.DISTRIBUTIONS):
        raise InputError(
            f"unknown distribution '{distribution}'. {suggestion(distribution, known)}"
        )
    if run and (task or context or agent_option):
        raise InputError(
            "--run exports episodes as they were, with no --task, --context or --agent-option"
        )
    if test == ["none"] and distribution != "all":
        raise InputError("--distribution goes by the test's repositories; name one with --test")
    runs = [(stored, tasks_of(stored, tasks)) for stored in load_runs(run or ())]
    chosen = [] if runs else open_suite(tasks or "lite-train").select(task or ())
    sources = [*chosen, *(one for _, own in runs for one in own.values())]
    tests = test or sorted({"ml-bench:full" if one.published else "lite" for one in sources})
    held = (one for name in tests if name != "none" for one in open_suite(name).tasks.values())
    leak_filter, written = export.LeakFilter(held, distribution), 0
    asked = options.pairs("--agent-option", agent_option) | (
        {"context": context} if context else {}
    )
    fetch = options.factory("auto", None, "none", None, repo_mirror).repository
    parts = [export.from_episodes(stored, own, leak_filter) for stored, own in runs]
    with output_file(out, "--out") as stream:
        for part in parts or [export.from_tasks(chosen, asked, fetch, leak_filter)]:
            for example in part:
                stream.write(json.dumps(example) + "\n")
                written += 1
        reasons = "".join(f"\n  {n} left out: {why}" for why, n in leak_filter.left_out.items())
        if not written:
            raise InputError(
                f"there is nothing to export, with {' and '.join(tests)} as the test (see --test)"
                f"{reasons or ': no episode was solved'}"
            )
    if as_json:
        options.print_json({"examples": written, "test": tests, "left_out": leak_filter.left_out})
    else:
        said = f"Wrote {count(written, 'example')} to {out}. The test is {' and '.join(tests)}."
        options.output().print(plain(said + reasons), soft_wrap=True)
