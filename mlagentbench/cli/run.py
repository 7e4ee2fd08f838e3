"""mlagentbench run"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from mlagentbench.cli import options
from mlagentbench.records.errors import InputError

if TYPE_CHECKING:
    from mlagentbench.records.task import Task
    from mlagentbench.runs.episodes import Player
    from mlagentbench.tasks.suites import Suite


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
    gpus: Annotated[
        int | None, Option(min=0, help="GPUs for every task, whatever it asks.")
    ] = None,
    max_cost: Annotated[float | None, Option(min=0, help="Dollars for an episode.")] = None,
    budget: Annotated[float | None, Option(min=0, help="Dollars for the run.")] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where results go. An existing run resumes.")
    ] = None,
) -> None:
    """Run an agent on a suite, and grade each episode."""
    from mlagentbench.agent.loading import load_agent
    from mlagentbench.cli.models import HOW_TO_GIVE_ONE, make_model
    from mlagentbench.env.suites import open_suite
    from mlagentbench.host.downloads import without_credentials
    from mlagentbench.models.failures import SECRET
    from mlagentbench.records.presets import preset_named
    from mlagentbench.records.result import Settings
    from mlagentbench.runs.episodes import Player

    conditions, suite = preset_named(preset), open_suite(tasks)
    limits = conditions.limits | ({} if gpus is None else {"gpus": gpus})
    chosen = [one.with_limits(limits) for one in suite.select(task or ())]
    provider = options.provider(sandbox, image, network, allow_host, repo_mirror)
    loaded = load_agent(agent, options.pairs("--agent-option", agent_option), provider.mirrors)
    if loaded.manifest.needs_model and not model:
        raise InputError(f"{loaded.name} needs a model. {HOW_TO_GIVE_ONE.format(agent=agent)}")
    llm = make_model(model, model_arg, base_url, price) if model else None
    if llm and llm.price is None and (max_cost, budget) != (None, None):
        raise InputError(f"a dollar limit needs a price, and {model} has none; give --price IN,OUT")
    settings = Settings(
        agent=loaded.name,
        agent_digest=loaded.digest,
        agent_options={k: v for k, v in loaded.options.items() if not SECRET.search(k)},
        privileges=loaded.manifest.privileges,
        model=model,
        model_args={
            k: v for k, v in (llm.arguments if llm else {}).items() if not SECRET.search(k)
        },
        base_url=base_url and without_credentials(base_url),
        price=llm.price if llm else None,
        seed=seed,
        sandbox=provider.backend.name,
        image=image,
        network=network,
        allow_hosts=tuple(allow_host or ()),
        preset=preset,
        max_steps=max_steps or conditions.max_steps,
        max_cost=max_cost,
    )
    player = Player(loaded, llm, provider, settings)
    folder = out or options.new_run_folder(loaded.name, model)
    _carry_out(player, suite, chosen, repeats, folder, budget, options.default_workers(workers))


def _carry_out(
    player: "Player",
    suite: "Suite",
    tasks: "list[Task]",
    repeats: int,
    folder: Path,
    limit: float | None,
    workers: int,
) -> None:
    from mlagentbench.cli.progress import watching
    from mlagentbench.host.progress import console
    from mlagentbench.models.meter import Budget
    from mlagentbench.report.summary import summarise
    from mlagentbench.report.tables import dollars, plain, summary_table
    from mlagentbench.runs import runner
    from mlagentbench.runs.store import Store, load_run

    store = Store(folder)
    with store.open(runner.describe_run(player, suite, tasks, repeats)) as stored:
        episodes = runner.pending(stored, tasks)
        budget = Budget(limit, stored.spent, store.record_spending)
        title = f"{player.agent.name} on {suite.name}, in {player.settings.sandbox}"
        try:
            with watching(title, len(episodes), budget) as on_result:
                runner.run_episodes(player, episodes, store, budget, workers, on_result)
        except KeyboardInterrupt:
            console.print("Interrupted.")
    summary, shown = summarise(load_run(folder)), options.output()
    shown.print("", summary_table([summary]), plain(f"Results are in {folder}"), sep="\n")
    if not summary.complete:
        spent = f"The budget of {dollars(limit)} is spent. " if budget.exhausted else ""
        shown.print(plain(f"{spent}To finish, give the same command with --out {folder}"))
        raise typer.Exit(1)
