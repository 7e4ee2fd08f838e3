"""Loads an agent from its folder. Built-in agents load the same way as anyone's."""

import importlib
import importlib.machinery
import importlib.util
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from mlagentbench.agent.episode import Episode
from mlagentbench.host.documents import read_yaml
from mlagentbench.host.folders import content, folder_digest
from mlagentbench.records.base import Written, digest, validate
from mlagentbench.records.errors import InputError, suggestion


class Manifest(Written):
    """agent.yaml."""

    name: str | None = None
    description: str = ""
    version: str = "1"
    entry: str = "agent.py:run"
    needs_model: bool = False
    privileges: tuple[Literal["reference"], ...] = ()
    options: dict[str, Any] = {}


@dataclass(frozen=True)
class Agent:
    name: str
    manifest: Manifest
    digest: str
    options: dict[str, Any]
    run: Callable[[Episode], object]


def load_agent(source: str, options: Mapping[str, Any] | None = None) -> Agent:
    """A built-in agent by name, or the one in a folder, with `options` over its own."""
    built_in = {file.parent.name: file.parent for file in content("agents").glob("*/agent.yaml")}
    folder = built_in.get(source) or Path(source).expanduser().resolve()
    folder = folder.parent if folder.name == "agent.yaml" else folder
    file = folder / "agent.yaml"
    if not file.is_file():
        hint = suggestion(source, built_in)
        raise InputError(f"'{source}' is not an agent, nor a folder with agent.yaml. {hint}")
    manifest = validate(Manifest, next(iter(read_yaml(file)), {}), str(file))
    for key in (options or {}).keys() - manifest.options.keys():
        hint = suggestion(key, manifest.options) if manifest.options else "It declares none."
        raise InputError(f"{file} has no option '{key}'. {hint}")
    for key, value in (options or {}).items():
        default = manifest.options[key]
        kinds = (int, float) if isinstance(default, float) else (type(default),)
        if default is not None and not isinstance(default, str) and type(value) not in kinds:
            raise InputError(f"the option {key} takes a value like {default!r}, not {value!r}")
    return Agent(
        name=manifest.name or folder.name,
        manifest=manifest,
        digest=folder_digest(folder, suffixes=(".py", ".yaml", ".md", ".j2", ".txt", ".sh")),
        options={**manifest.options, **(options or {})},
        run=_import(folder, manifest.entry, f"{file}: entry"),
    )


def _import(folder: Path, entry: str, where: str) -> Callable[[Episode], object]:
    """The folder becomes a package of its own, so that two agents' modules can't collide."""
    path, _, name = entry.partition(":")
    module = path.removesuffix(".py").replace("/", ".")
    if not (folder / f"{module.replace('.', '/')}.py").is_file():
        raise InputError(
            f"{where}: {folder} has no file {path}. Write the entry as FILE.py:FUNCTION."
        )
    package = f"_mlagentbench_agent_{digest(str(folder))}"
    spec = importlib.machinery.ModuleSpec(package, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[package] = importlib.util.module_from_spec(spec)
    # Last on the path, so that `import prompts` works and no installed module is hidden.
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    try:
        function = getattr(importlib.import_module(f"{package}.{module}"), name or "run", None)
    except Exception as error:
        raise InputError(
            f"{where}: importing {path} raised {type(error).__name__}: {error}"
        ) from None
    if not callable(function):
        raise InputError(f"{where}: {path} has no function '{name or 'run'}'")
    return function  # type: ignore[no-any-return]
