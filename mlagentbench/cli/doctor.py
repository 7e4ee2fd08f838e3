"""mlagentbench doctor"""

import os
import shutil
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from mlagentbench.cli import options
from mlagentbench.cli.output import show, show_json
from mlagentbench.host.text import plain
from mlagentbench.records.errors import InfrastructureError, NotRunnable, Status

if TYPE_CHECKING:
    from mlagentbench.sandbox.backends.base import Backend

_KEYS = (
    "OPENAI_API_KEY",
    "ANTHROPIC_API_KEY",
    "GEMINI_API_KEY",
    "OPENROUTER_API_KEY",
    "AZURE_API_KEY",
)


def doctor(
    sandbox: options.SandboxName = "auto",
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Try this model instead, with two small calls."),
    ] = None,
    model_arg: options.ModelArgs = None,
    base_url: options.BaseUrl = None,
    price: options.PriceText = None,
    as_json: options.AsJson = False,
) -> None:
    """Say what is missing on this host, and the command that fixes it."""
    from mlagentbench.models.checkup import check_model
    from mlagentbench.report.terminal.display import table

    if model:
        statuses = list(check_model(options.make_model(model, model_arg, base_url, price)))
    else:
        sandboxes = list(_sandboxes(sandbox))
        built = any(name.endswith(" image") and state for name, state, _ in sandboxes)
        statuses = [*_host(built), *sandboxes]
    if as_json:
        keys = ("check", "ok", "detail")
        show_json({"checks": [dict(zip(keys, found, strict=True)) for found in statuses]})
    else:
        marks = {
            True: Text("ok", "green"),
            False: Text("FAIL", "red"),
            None: Text("note", "yellow"),
        }
        listing = table("", "check", "")
        for name, state, detail in statuses:
            listing.add_row(marks[state], name, plain(detail))
        show(listing)
    if any(state is False for _, state, _ in statuses):
        raise typer.Exit(1)


def _host(image_is_built: bool) -> Iterator[Status]:
    from mlagentbench.host.cache import cache

    try:
        free = shutil.disk_usage(cache()).free / 2**30
    except InfrastructureError as error:
        yield "cache", False, str(error)
        return
    advice = "" if free > 3 else "; make room, or set MLAGENTBENCH_CACHE to a larger disk"
    yield "cache", free > 3 or None, f"{cache()}, with {free:.0f} GB free{advice}"
    yield _package_index(image_is_built)
    git = shutil.which("git")
    yield "git", bool(git) or None, git or "git sources need it: `sudo apt-get install git`"
    keys = [name for name in _KEYS if os.environ.get(name)]
    yield (
        "model keys",
        bool(keys) or None,
        ", ".join(keys) or "none; hosted models need one: `export OPENAI_API_KEY=...`",
    )


def _package_index(image_is_built: bool) -> Status:
    from mlagentbench.host.downloads import without_credentials
    from mlagentbench.host.mirrors.pypi import package_index

    try:
        index = package_index()
        where = without_credentials(", ".join(index.settings.indexes))
        if index.files("pip"):
            return "package index", True, where
        if not where:
            return "package index", None, "pip is set to use none"
        problem = f"{where} doesn't offer pip, or needs a login."
    except InfrastructureError as error:
        problem = str(error)
    effect = "Installs will fail" if image_is_built else "The image can't be built"
    remedy = "`pip config set global.index-url URL` names a mirror"
    return "package index", None if image_is_built else False, f"{problem}\n{effect}; {remedy}"


def _sandboxes(asked: str) -> Iterator[Status]:
    from mlagentbench.sandbox.backends.registry import candidates, open_backend
    from mlagentbench.sandbox.images.build import Images

    working, problems = [], {}
    for name in candidates(asked):
        try:
            (backend := open_backend(name)).try_out()
            working.append(backend)
        except InfrastructureError as error:
            problems[name] = str(error)
    for backend in working:
        yield backend.name, True, f"version {backend.version}"
        for limit, remedy in backend.unenforced.items():
            yield f"{backend.name} limits", None, f"{limit} is not enforced: {remedy}"
        if getattr(backend, "storage_driver", None) == "vfs":
            remedy = "give the engine `--storage-driver overlay`, or `overlay2` for Docker"
            yield f"{backend.name} storage", None, f"vfs copies the image at each start: {remedy}"
        if Images(backend).default_is_built():
            yield f"{backend.name} image", True, "built"
        else:
            command = f"mlagentbench images build --sandbox {backend.name}"
            yield f"{backend.name} image", None, f"built on first use, or now with `{command}`"
        yield from _gpu(backend)
    if len(working) > 1:
        faster = "`--sandbox bwrap` starts, forks and installs several times faster"
        yield "speed", None, f"auto takes docker, and {faster}"
    for name, problem in problems.items():
        yield name, None if working else False, problem
    if not shutil.which("mmdebstrap"):
        remedy = "`sudo apt-get install mmdebstrap debian-archive-keyring`"
        yield "mmdebstrap", None, f"needed only where no container registry is in reach: {remedy}"
    if _ptrace_scope() >= 2:
        yield "ptrace", False, "grading needs it: `sudo sysctl kernel.yama.ptrace_scope=1`"


def _gpu(backend: "Backend") -> Iterator[Status]:
    from mlagentbench.host.cache import Scratch
    from mlagentbench.records.task import Task
    from mlagentbench.sandbox.backends import gpus
    from mlagentbench.sandbox.images.build import Images

    if not gpus.tool():
        return
    name = f"{backend.name} GPU"
    if not Images(backend).default_is_built():
        yield name, None, "it is checked once the image is built"
        return
    try:
        with Scratch() as nothing:
            repo = {"name": "empty", "path": nothing}
            (nothing / "README").touch()
            task = {"id": "gpu", "repo": repo, "instruction": "None.", "reference": "true"}
            factory = options.make_factory({"sandbox": backend.name, "network": "none"})
            factory.start(Task.model_validate(task | {"limits": {"gpus": 1}})).close()
        yield name, True, f"a sandbox can use a card, of the {len(gpus.cards())} in reach"
    except (InfrastructureError, NotRunnable) as error:
        yield name, None, str(error)


def _ptrace_scope() -> int:
    try:
        with open("/proc/sys/kernel/yama/ptrace_scope") as setting:
            return int(setting.read())
    except OSError:
        return 0
