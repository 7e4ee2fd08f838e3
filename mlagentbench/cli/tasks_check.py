"""mlagentbench tasks check"""

from concurrent.futures import ThreadPoolExecutor

import typer

from mlagentbench.cli import options


def check(
    tasks: options.Tasks = "starter",
    task: options.TaskGlobs = None,
    sandbox: options.SandboxName = "auto",
    image: options.ImageName = None,
    network: options.Network = "public",
    allow_host: options.AllowHosts = None,
    workers: options.Workers = None,
    as_json: options.AsJson = False,
) -> None:
    """Prove each task: its reference and equivalents pass, and nop and its mutants fail."""
    from mlagentbench.authoring.checking import Checker, error_rates
    from mlagentbench.host.progress import console
    from mlagentbench.report.tables import check_lines, error_rate_table
    from mlagentbench.sandbox.provider import Provider
    from mlagentbench.tasks.suites import load_suite

    chosen = load_suite(tasks).select(task or ())
    provider = Provider(sandbox, image=image, network=network, allow_hosts=allow_host or ())
    shown, checks = console if as_json else options.output(), []
    with ThreadPoolExecutor(options.default_workers(workers)) as pool:
        try:
            for done in pool.map(Checker(provider).check, chosen):
                checks.append(done)
                shown.print(check_lines(done), soft_wrap=True)
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            provider.abort()
            raise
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
