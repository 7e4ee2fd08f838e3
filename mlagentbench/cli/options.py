"""Options that several commands share."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from typer import Context, Option

from mlagentbench.records.steps import DEFAULT_STEPS

if TYPE_CHECKING:
    from mlagentbench.models.model import Model
    from mlagentbench.sandbox.factory import SandboxFactory

Command = TypeVar("Command", bound=Callable[..., None])


def _steps(context: Context, value: int) -> int:
    source = context.get_parameter_source("max_steps")
    return DEFAULT_STEPS if source and source.name == "DEFAULT" else value


Tasks = Annotated[
    str,
    Option(
        "--tasks",
        metavar="SUITE_OR_PATH",
        help="starter, lite, hard, ml-bench:quarter, or a YAML file or folder.",
    ),
]
TaskGlobs = Annotated[
    list[str] | None,
    Option("--task", metavar="ID", help="Only this task. Repeatable; takes globs."),
]
OneTask = Annotated[
    str | None,
    Option("--task", metavar="ID", help="The task. Not needed if the suite has only one."),
]
SandboxName = Annotated[
    str, Option("--sandbox", metavar="auto|docker|bwrap", help="auto takes Docker if it works.")
]
ImageName = Annotated[
    str | None, Option("--image", metavar="IMAGE", help="An image folder, or a registry reference.")
]
Network = Annotated[
    str, Option("--network", metavar="public|registries|none", help="What a sandbox may reach.")
]
AllowHosts = Annotated[
    list[str] | None,
    Option("--allow-host", metavar="HOST[:PORT]", help="Allow this too. Repeatable."),
]
RepoMirrors = Annotated[
    list[Path] | None,
    Option(
        "--repo-mirror",
        metavar="DIR",
        envvar="MLAGENTBENCH_REPO_MIRROR",
        help="A local git clone, or a folder of them, to use and not the network. Repeatable.",
    ),
]
Offline = Annotated[
    bool, Option("--offline", help="Download nothing, and use what `cache fill` has stored.")
]
Replayed = Annotated[
    Path | None,
    Option("--replay", metavar="RUN", help="Serve the packages that this run or study was served."),
]
FastInstalls = Annotated[
    bool, Option(help="Have pip take wheels that were unpacked and compiled before.")
]
NewSuite = Annotated[Path, Option("--out", metavar="DIR", help="A new folder for the suite.")]
MaxSteps = Annotated[
    int,
    Option(
        "--max-steps",
        min=1,
        callback=_steps,
        help="Steps in an episode. A suite may have its own default.",
    ),
]
Workers = Annotated[
    int | None, Option("--workers", min=1, help="Sandboxes at once. Default: one a core, up to 4.")
]
BaseUrl = Annotated[
    str | None, Option("--base-url", metavar="URL", help="An OpenAI-compatible server of your own.")
]
ModelArgs = Annotated[
    list[str] | None,
    Option("--model-arg", metavar="KEY=VALUE", help="Passed to litellm. Repeatable."),
]
PriceText = Annotated[
    str | None, Option("--price", metavar="IN,OUT", help="Dollars per million tokens.")
]
Reprice = Annotated[
    list[str] | None,
    Option("--reprice", metavar="[MODEL=]IN,OUT", help="Show costs at this price. Repeatable."),
]
Protocol = Annotated[
    str | None,
    Option("--protocol", metavar="strict|paper_agent|paper_llm", help="The rule to lead with."),
]
ExecutorName = Annotated[
    str | None,
    Option("--executor", metavar="local|ray", help="ray uses the cluster that is running."),
]
Gpus = Annotated[int | None, Option("--gpus", min=0, help="GPUs for every task, whatever it asks.")]
WaitForGpus = Annotated[
    bool, Option("--wait-for-gpus", help="Have an episode wait for cards that no other is using.")
]
RunBudget = Annotated[float | None, Option("--budget", min=0, help="Dollars for all of it.")]
KeepFiles = Annotated[
    bool, Option("--keep-files", help="Store what each episode leaves, for `regrade`.")
]
AllowChanges = Annotated[
    bool,
    Option("--allow-changes", help="Resume though an image, the agent or a task has changed."),
]
RunFolder = Annotated[
    Path | None, Option("--out", metavar="DIR", help="Where results go. An existing run resumes.")
]
AsJson = Annotated[bool, Option("--json", help="Print only JSON.")]


def _sandbox_options(
    sandbox: SandboxName = "auto",
    image: ImageName = None,
    network: Network = "public",
    allow_hosts: AllowHosts = None,
    repo_mirrors: RepoMirrors = None,
    offline: Offline = False,
    replay: Replayed = None,
    fast_installs: FastInstalls = True,
) -> None:
    """Only its signature is used. The names are those of SandboxOptions."""


def with_sandbox_options(command: Command) -> Command:
    """Adds those options to a command, which takes them as `**sandboxing`."""
    *own, _ = inspect.signature(command).parameters.values()
    shared = inspect.signature(_sandbox_options).parameters.values()
    vars(command)["__signature__"] = inspect.Signature([*own, *shared])
    return command


def make_factory(sandboxing: dict[str, Any]) -> "SandboxFactory":
    from mlagentbench.sandbox.factory import SandboxFactory
    from mlagentbench.sandbox.options import SandboxOptions

    return SandboxFactory(SandboxOptions(**sandboxing))


def make_model(
    name: str, arguments: list[str] | None, base_url: str | None, price: str | None
) -> "Model":
    from mlagentbench.models.model import Model
    from mlagentbench.models.prices import parse_price
    from mlagentbench.runs.options import pairs

    given, asked = pairs("--model-arg", arguments), parse_price(price) if price else None
    return Model(name, arguments=given, base_url=base_url, price=asked)
