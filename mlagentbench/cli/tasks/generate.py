"""mlagentbench tasks generate"""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from mlagentbench.cli import options
from mlagentbench.cli.output import show, show_json


@options.with_sandbox_options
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
    workers: options.Workers = None,
    as_json: options.AsJson = False,
    **sandboxing: Any,
) -> None:
    """Make a suite from templates, as the paper did."""
    from mlagentbench.authoring.generate import generate_suite
    from mlagentbench.report.formatting import dollars
    from mlagentbench.suites.open import open_suite

    made = generate_suite(
        templates,
        out,
        options.make_factory(sandboxing),
        count=count,
        seed=seed,
        excluded=[task for name in exclude or () for task in open_suite(name).tasks.values()],
        held_out=hold_out or (),
        prove=prove,
        model=options.make_model(model, model_arg, base_url, price) if model else None,
        workers=workers,
    )
    if as_json:
        show_json({"tasks": made.ids, "dropped": made.dropped, "cost_usd": made.cost_usd})
    else:
        show(*(f"dropped {name}: {why}" for name, why in made.dropped.items()))
        show(*(f"{size} tasks are in {folder}" for folder, size in made.sizes.items() if size))
        show(
            f"{len(made.dropped)} were dropped."
            + f" The model cost {dollars(made.cost_usd)}." * bool(model)
        )
    if not all(made.sizes.values()):
        raise typer.Exit(1)
