"""mlagentbench grade"""

from pathlib import Path
from typing import Annotated

from typer import Option

from mlagentbench.cli import options
from mlagentbench.records.errors import SetupError


def grade(
    script: Annotated[Path, Option(metavar="FILE", help="The text of run.sh.")],
    tasks: options.Tasks = "starter",
    task: options.OneTask = None,
    sandbox: options.SandboxName = "auto",
    image: options.ImageName = None,
    network: options.Network = "public",
    allow_host: options.AllowHosts = None,
    as_json: options.AsJson = False,
) -> None:
    """Grade one script, in a new sandbox after the task's setup."""
    from mlagentbench.grading import staging
    from mlagentbench.grading.grader import Grader, Submission
    from mlagentbench.host.documents import read_text
    from mlagentbench.report.tables import plain, verdict_table
    from mlagentbench.sandbox.provider import Provider
    from mlagentbench.tasks.suites import load_suite

    chosen, text = load_suite(tasks).one(task), read_text(script)
    provider = Provider(sandbox, image=image, network=network, allow_hosts=allow_host or ())
    grader = Grader(provider)
    grader.planner.check(chosen)
    with provider.start(chosen) as box:
        if (setup := staging.run_setup(box, chosen)).exit_code != 0:
            raise SetupError(f"the setup of {chosen.id} failed:\n{setup.output[-2000:]}")
        staging.write_script(box, chosen, text)
        grading = grader.grade(box, Submission(chosen), last=True)
    if as_json:
        options.print_json(grading.verdict.model_dump(mode="json"))
        return
    shown = options.output()
    if ending := grading.log.splitlines()[-15:]:
        shown.print(plain("\n".join(["The end of its output:", *ending, ""]), "dim"))
    shown.print(verdict_table(grading.verdict))
