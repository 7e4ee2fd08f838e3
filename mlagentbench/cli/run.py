"""mlagentbench run"""

from typing import Annotated, Any

from typer import Option

import mlagentbench
from mlagentbench.cli import options
from mlagentbench.cli.output import run_and_show


@options.with_sandbox_options
def run(
    agent: Annotated[
        str,
        Option(
            metavar="NAME_OR_FOLDER",
            help="react, openhands, oracle..., a folder, or module:function.",
        ),
    ] = "react",
    tasks: options.Tasks = "starter",
    task: options.TaskGlobs = None,
    model: Annotated[str | None, Option(help="A litellm name, such as openai/gpt-6.2-sol.")] = None,
    model_arg: options.ModelArgs = None,
    agent_option: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="Changes one of agent.yaml's options.")
    ] = None,
    context: Annotated[
        str | None,
        Option(metavar="oracle|readme|retrieval|code", help="What the one-shot agent is shown."),
    ] = None,
    seed: Annotated[int | None, Option(help="The model's seed; each repeat adds one.")] = None,
    base_url: options.BaseUrl = None,
    price: options.PriceText = None,
    gateway_allow: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A field or kind of tool for the gateway to pass. Repeatable."),
    ] = None,
    workers: options.Workers = None,
    repeats: Annotated[int, Option(min=1, help="Attempts at each task.")] = 1,
    preset: Annotated[
        str | None,
        Option(metavar="paper", help="10 steps, 120 s for run.sh, and the paper's rule first."),
    ] = None,
    max_steps: Annotated[
        int | None, Option(min=1, help="Steps in an episode. Default: the suite's, or 30.")
    ] = None,
    gpus: options.Gpus = None,
    wait_for_gpus: options.WaitForGpus = False,
    max_cost: Annotated[float | None, Option(min=0, help="Dollars for an episode.")] = None,
    budget: options.RunBudget = None,
    executor: options.ExecutorName = None,
    keep_files: options.KeepFiles = False,
    out: options.RunFolder = None,
    allow_changes: options.AllowChanges = False,
    as_json: options.AsJson = False,
    **sandboxing: Any,
) -> None:
    """Run an agent on a suite, and grade each episode."""
    keywords = dict(locals())
    keywords |= keywords.pop("sandboxing")
    del keywords["as_json"]
    run_and_show(lambda: mlagentbench.run(**keywords), json_keys={} if as_json else None)
