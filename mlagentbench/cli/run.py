"""mlagentbench run"""

from typing import Annotated

from typer import Option

from mlagentbench.cli import options
from mlagentbench.records.errors import InputError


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
    model: Annotated[str | None, Option(help="A litellm name, such as openai/gpt-4o.")] = None,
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
    sandbox: options.SandboxName = "auto",
    image: options.ImageName = None,
    network: options.Network = "public",
    allow_host: options.AllowHosts = None,
    repo_mirror: options.RepoMirrors = None,
    workers: options.Workers = None,
    repeats: Annotated[int, Option(min=1, help="Attempts at each task.")] = 1,
    preset: Annotated[
        str | None,
        Option(metavar="paper", help="10 steps, 120 s for run.sh, and the paper's rule first."),
    ] = None,
    max_steps: Annotated[
        int | None, Option(min=1, help="Steps in an episode. Default: 30.")
    ] = None,
    gpus: options.Gpus = None,
    max_cost: Annotated[float | None, Option(min=0, help="Dollars for an episode.")] = None,
    budget: options.RunBudget = None,
    executor: options.ExecutorName = None,
    keep_files: options.KeepFiles = False,
    out: options.RunFolder = None,
) -> None:
    """Run an agent on a suite, and grade each episode."""
    from mlagentbench.cli import playing
    from mlagentbench.models.prices import parse_price
    from mlagentbench.records.base import validate
    from mlagentbench.runs.options import RunOptions
    from mlagentbench.runs.plan import make_plan
    from mlagentbench.suites.open import open_suite

    if context and agent == "react":
        raise InputError("--context is for one-shot answers; add --agent one-shot")
    shown = {} if context is None else {"context": context}
    asked = {
        "agent": agent,
        "agent_options": options.pairs("--agent-option", agent_option) | shown,
        "model": model,
        "model_args": options.pairs("--model-arg", model_arg),
        "base_url": base_url,
        "price": price and parse_price(price),
        "seed": seed,
        "tasks": tasks,
        "task": task,
        "repeats": repeats,
        "preset": preset,
        "max_steps": max_steps,
        "max_cost": max_cost,
        "gpus": gpus,
        "keep_files": keep_files,
        **options.sandboxing(sandbox, image, network, allow_host, repo_mirror),
    }
    folder = out or options.new_run_folder(agent, model)
    arm = make_plan(validate(RunOptions, asked, "run"), folder, open_suite(tasks))
    played = playing.play([arm], playing.make_executor(executor, workers), budget)
    playing.conclude(played, folder, f"give the same command with --out {folder}")
