"""mlagentbench tasks generate"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from mlagentbench.cli import options
from mlagentbench.records.errors import InputError, suggestion


def generate(
    templates: Annotated[Path, Argument(help="A YAML file of templates, or a folder of them.")],
    out: options.NewSuite,
    count: Annotated[
        int | None, Option(min=1, help="Combinations a template, in place of its own count.")
    ] = None,
    seed: Annotated[int, Option(help="Picks the combinations and their wordings.")] = 0,
    exclude: Annotated[
        list[str] | None, Option(metavar="SUITE", help="Share no task with this. Repeatable.")
    ] = None,
    hold_out: Annotated[
        list[str] | None,
        Option(metavar="REPO", help="Its tasks go to DIR/test, the rest to DIR/train. Repeatable."),
    ] = None,
    prove: Annotated[bool, Option(help="Run each reference, and drop those that fail.")] = True,
    model: Annotated[str | None, Option(help="A litellm name; it rewords each request.")] = None,
    model_arg: options.ModelArgs = None,
    base_url: options.BaseUrl = None,
    price: options.PriceText = None,
    sandbox: options.SandboxName = "auto",
    image: options.ImageName = None,
    network: options.Network = "public",
    allow_host: options.AllowHosts = None,
    repo_mirror: options.RepoMirrors = None,
    workers: options.Workers = None,
    as_json: options.AsJson = False,
) -> None:
    """Make a suite from templates, as the paper did."""
    from mlagentbench.authoring.generate import Prover, reworded
    from mlagentbench.cli.parallel import mapped
    from mlagentbench.models.meter import Budget, Meter
    from mlagentbench.report.formatting import dollars
    from mlagentbench.report.terminal.episodes import plain
    from mlagentbench.suites.open import open_suite
    from mlagentbench.tasks import files
    from mlagentbench.tasks.templates import load_templates, sift

    files.check_free(out)
    drafts = [draft for one in load_templates(templates) for draft in one.drafts(seed, count)]
    repos = {draft.task.repo.name for draft in drafts}
    for name in set(hold_out or ()) - repos:
        raise InputError(f"--hold-out: no template uses '{name}'. {suggestion(name, repos)}")
    others = [task for name in exclude or () for task in open_suite(name).tasks.values()]
    llm, meter = (
        options.make_model(model, model_arg, base_url, price) if model else None,
        Meter(None, Budget(None)),
    )
    factory = options.factory(sandbox, image, network, allow_host, repo_mirror)

    drafts, dropped = sift(drafts, others)
    if prove:
        tasks = [draft.task for draft in drafts]
        faults = mapped(Prover(factory).fault, tasks, workers, factory, "Running the references")
        dropped |= {task.id: fault for task, fault in zip(tasks, faults, strict=True) if fault}
        drafts = [draft for draft in drafts if draft.task.id not in dropped]
    if llm:
        anew = mapped(
            lambda d: reworded(d, llm, meter, seed), drafts, workers, factory, "Rewording"
        )
        drafts, lost = sift(list(anew), others)
        dropped |= lost

    tasks = [draft.task for draft in drafts]
    suites = {out: tasks}
    if hold_out:
        suites = {
            out / "train": [task for task in tasks if task.repo.name not in hold_out],
            out / "test": [task for task in tasks if task.repo.name in hold_out],
        }
    for folder in filter(suites.get, suites):
        files.write_suite(suites[folder], folder)
    cost = meter.cost_usd if llm else 0.0
    if as_json:
        options.print_json({"tasks": [t.id for t in tasks], "dropped": dropped, "cost_usd": cost})
    else:
        lines = [f"dropped {name}: {why}" for name, why in dropped.items()]
        lines += [f"{len(kept)} tasks are in {folder}" for folder, kept in suites.items() if kept]
        lines += [f"{len(dropped)} were dropped." + f" The model cost {dollars(cost)}." * bool(llm)]
        options.output().print(plain("\n".join(lines)), soft_wrap=True)
    if not all(suites.values()):
        raise typer.Exit(1)
