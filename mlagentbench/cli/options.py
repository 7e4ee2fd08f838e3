"""Options that several commands share, and where commands print."""

import json
import os
import re
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from rich.console import Console
from typer import Option

from mlagentbench.models.model import Model
from mlagentbench.models.prices import parse_price
from mlagentbench.records.errors import InputError

if TYPE_CHECKING:
    from mlagentbench.sandbox.factory import SandboxFactory

Tasks = Annotated[
    str,
    Option(
        "--tasks",
        metavar="SUITE_OR_PATH",
        help="starter, lite, ml-bench:quarter, or a YAML file or folder.",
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
    str, Option("--sandbox", metavar="auto|docker|bwrap", help="auto takes Docker if it answers.")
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
NewSuite = Annotated[Path, Option("--out", metavar="DIR", help="A new folder for the suite.")]
MaxSteps = Annotated[int, Option("--max-steps", min=1, help="Steps in an episode.")]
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
Protocol = Annotated[
    str | None,
    Option("--protocol", metavar="strict|paper_agent|paper_llm", help="The rule to lead with."),
]
ExecutorName = Annotated[
    str | None,
    Option("--executor", metavar="local|ray", help="ray uses the cluster that is running."),
]
Gpus = Annotated[int | None, Option("--gpus", min=0, help="GPUs for every task, whatever it asks.")]
RunBudget = Annotated[float | None, Option("--budget", min=0, help="Dollars for all of it.")]
KeepFiles = Annotated[
    bool, Option("--keep-files", help="Store what each episode leaves, for `regrade`.")
]
RunFolder = Annotated[
    Path | None, Option("--out", metavar="DIR", help="Where results go. An existing run resumes.")
]
AsJson = Annotated[bool, Option("--json", help="Print only JSON.")]


def output() -> Console:
    # Off a terminal nothing sets a width, and folded lines are hard to search.
    return Console(
        highlight=False, markup=False, emoji=False, width=None if sys.stdout.isatty() else 160
    )


def factory(
    sandbox: str,
    image: str | None,
    network: str,
    allow_hosts: list[str] | None,
    repo_mirrors: list[Path] | None,
) -> "SandboxFactory":
    from mlagentbench.sandbox.factory import SandboxFactory

    hosts, mirrors = allow_hosts or (), repo_mirrors or ()
    return SandboxFactory(
        sandbox, image=image, network=network, allow_hosts=hosts, repo_mirrors=mirrors
    )


def sandboxing(
    sandbox: str | None,
    image: str | None,
    network: str | None,
    allow_hosts: list[str] | None,
    repo_mirrors: list[Path] | None,
) -> dict[str, Any]:
    """Those that were given, as a run's options."""
    names = ("sandbox", "image", "network", "allow_hosts", "repo_mirrors")
    given = zip(names, (sandbox, image, network, allow_hosts, repo_mirrors), strict=True)
    return {name: value for name, value in given if value}


def new_run_folder(agent: str, model: str | None = None) -> Path:
    parts = (time.strftime("%Y%m%d-%H%M%S"), Path(agent).name, (model or "").rpartition("/")[2])
    return Path("runs", re.sub(r"[^\w.-]+", "_", "-".join(filter(None, parts))))


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2, default=str))


def default_workers(asked: int | None) -> int:
    return asked or min(4, os.cpu_count() or 1)


def pairs(option: str, texts: list[str] | None) -> dict[str, Any]:
    """KEY=VALUE texts as a mapping. A value is JSON if it can be, and text if not."""
    found = {}
    for text in texts or ():
        key, equals, value = text.partition("=")
        if not (key and equals):
            raise InputError(f"{option} takes KEY=VALUE, such as temperature=0")
        try:
            found[key] = json.loads(value.lower() if value in ("True", "False") else value)
        except ValueError:
            found[key] = value
    return found


def make_model(
    name: str, arguments: list[str] | None, base_url: str | None, price: str | None
) -> Model:
    given, asked = pairs("--model-arg", arguments), parse_price(price) if price else None
    return Model(name, arguments=given, base_url=base_url, price=asked)
