"""mlagentbench tasks check"""

import typer

from mlagentbench.cli import options


def check(
    tasks: options.Tasks = "starter",
    task: options.TaskGlobs = None,
    sandbox: options.SandboxName = "auto",
    image: options.ImageName = None,
    network: options.Network = "public",
    allow_host: options.AllowHosts = None,
    repo_mirror: options.RepoMirrors = None,
    workers: options.Workers = None,
    as_json: options.AsJson = False,
) -> None:
    """Prove each task: its reference and equivalents pass, and nop and its mutants fail."""
    from mlagentbench.authoring.validate import TaskValidator, error_rates
    from mlagentbench.cli.parallel import mapped
    from mlagentbench.host.progress import console
    from mlagentbench.report.terminal.episodes import check_lines, error_rate_table
    from mlagentbench.suites.open import open_suite

    chosen = open_suite(tasks).select(task or ())
    factory = options.factory(sandbox, image, network, allow_host, repo_mirror)
    shown, checks = console if as_json else options.output(), []
    for done in mapped(TaskValidator(factory).check, chosen, workers, factory):
        checks.append(done)
        shown.print(check_lines(done), soft_wrap=True)
    rates = error_rates(checks)
    if as_json:
        protocols = {name: rate.model_dump() for name, rate in rates.items()}
        options.print_json(
            {"tasks": [done.model_dump() for done in checks], "protocols": protocols}
        )
    else:
        shown.print("", error_rate_table(rates), sep="\n")
    if any(done.status == "broken" for done in checks):
        raise typer.Exit(1)
