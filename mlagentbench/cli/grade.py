"""mlagentbench grade"""

from pathlib import Path
from typing import Annotated

from typer import Option

from mlagentbench.cli import options


def grade(
    script: Annotated[Path, Option(metavar="FILE", help="The text of run.sh.")],
    tasks: options.Tasks = "starter",
    task: options.OneTask = None,
    sandbox: options.SandboxName = "auto",
    image: options.ImageName = None,
    network: options.Network = "public",
    allow_host: options.AllowHosts = None,
    repo_mirror: options.RepoMirrors = None,
    as_json: options.AsJson = False,
) -> None:
    """Grade one script, in a new sandbox after the task's setup."""
    from mlagentbench.grading import staging
    from mlagentbench.grading.grader import Grader, Submission
    from mlagentbench.host.yaml_files import read_text
    from mlagentbench.report.terminal.episodes import plain, verdict_table
    from mlagentbench.suites.open import open_suite

    chosen, text = open_suite(tasks).one(task), read_text(script)
    factory = options.factory(sandbox, image, network, allow_host, repo_mirror)
    grader = Grader(factory)
    grader.planner.check(chosen)
    with factory.start_set_up(chosen) as box:
        staging.write_script(box, chosen, text)
        grading = grader.grade(box, Submission(chosen), last=True)
    if as_json:
        options.print_json(grading.verdict.model_dump(mode="json"))
        return
    shown = options.output()
    if ending := grading.log.splitlines()[-15:]:
        shown.print(plain("\n".join(["The end of its output:", *ending, ""]), "dim"))
    shown.print(verdict_table(grading.verdict))
