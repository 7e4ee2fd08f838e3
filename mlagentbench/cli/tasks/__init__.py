"""mlagentbench tasks"""

import textwrap
from typing import Annotated

import typer

from mlagentbench.cli import options
from mlagentbench.cli.tasks.check import check
from mlagentbench.cli.tasks.export import export
from mlagentbench.cli.tasks.generate import generate
from mlagentbench.cli.tasks.import_ import import_tasks

app = typer.Typer(help="Look at suites, check them, and make new ones.", no_args_is_help=True)
app.command()(check)
app.command("import")(import_tasks)
app.command()(generate)
app.command()(export)


@app.command("list")
def list_tasks(
    tasks: options.Tasks = "starter",
    task: options.TaskGlobs = None,
    as_json: options.AsJson = False,
) -> None:
    """List a suite's tasks."""
    from mlagentbench.report.terminal.episodes import plain, table
    from mlagentbench.suites.open import open_suite

    chosen = open_suite(tasks).select(task or ())
    if as_json:
        options.print_json(
            {"tasks": [one.model_dump(mode="json", by_alias=True) for one in chosen]}
        )
        return
    listing = table("id", "repository", "type", "request")
    for one in chosen:
        request = textwrap.shorten(one.instruction, 90, placeholder="...")
        listing.add_row(*map(plain, (one.id, one.repo.name, one.type, request)))
    options.output().print(listing)


@app.command()
def show(
    name: Annotated[str | None, typer.Argument(metavar="[ID]")] = None,
    tasks: options.Tasks = "starter",
    task: options.OneTask = None,
    trace: Annotated[
        bool, typer.Option("--trace", help="Run the reference, to derive all that grading would.")
    ] = False,
    sandbox: options.SandboxName = "auto",
    network: options.Network = "public",
    repo_mirror: options.RepoMirrors = None,
    as_json: options.AsJson = False,
) -> None:
    """Show a task with its checks, written or derived."""
    from mlagentbench.grading.planner import Planner, derive_from_text
    from mlagentbench.grading.source.index import open_index
    from mlagentbench.report.terminal.episodes import plain
    from mlagentbench.suites.open import open_suite
    from mlagentbench.tasks.files import as_yaml
    from mlagentbench.tasks.sources import check_out

    chosen = open_suite(tasks).one(name or task)
    fields = chosen.model_dump(mode="json", by_alias=True, exclude_defaults=not as_json)
    fields.update(checks_source="written", unbound={})
    if chosen.expect is None:
        factory = options.factory(sandbox, None, network, None, repo_mirror)
        if trace:
            derived = Planner(factory).derived(chosen)
        else:
            derived = derive_from_text(chosen, open_index(check_out(chosen, factory.mirrors).tree))
        blocks = derived.model_dump(mode="json", by_alias=True, exclude_defaults=True)["blocks"]
        fields.update(expect=blocks, checks_source="derived", unbound=derived.unbound)
        fields["traced"] = derived.traced
    if as_json:
        options.print_json(fields)
        return
    shown = {key: value for key, value in fields.items() if value != {}}
    print(plain(as_yaml(shown)).plain, end="")
    if chosen.expect is None and not trace:
        print(
            "# Grading also runs the reference, to learn which functions do the work; see --trace."
        )
