"""The host's pip settings, as pip itself reports them."""

import ast
import functools
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from mlagentbench.records.errors import HostError

_DEFAULTS = (
    "from pip._internal.models.index import PyPI as p; print(p.simple_url, p.file_storage_domain)"
)


@dataclass(frozen=True)
class PipSettings:
    indexes: tuple[str, ...]
    find_links: tuple[str, ...]
    trusted_hosts: tuple[str, ...]
    constraints: dict[str, SpecifierSet]
    cert: str | None
    client_cert: str | None
    proxy: str | None
    default_index: str
    default_file_host: str


def pip_settings() -> PipSettings:
    """The settings in force for `pip install`, from every file and variable that pip reads."""
    return _read(tuple(sorted(item for item in os.environ.items() if item[0].startswith("PIP_"))))


@functools.cache
def _read(_variables: object) -> PipSettings:
    asking = [_python("-m", "pip", "config", "list"), _python("-c", _DEFAULTS)]
    listing, defaults = (_answer(process) for process in asking)
    default_index, default_file_host = defaults.split()
    entries = dict(line.split("=", 1) for line in listing.splitlines() if "=" in line)
    values: dict[str, str] = {}
    for section in ("global.", "install.", ":env:."):
        values |= {
            key.removeprefix(section): ast.literal_eval(value)
            for key, value in entries.items()
            if key.startswith(section)
        }
    index = values.get("index-url") or default_index
    indexes = (index, *values.get("extra-index-url", "").split())
    offline = values.get("no-index", "").lower() in ("1", "true", "yes", "on")
    return PipSettings(
        indexes=() if offline else indexes,
        find_links=tuple(values.get("find-links", "").split()),
        trusted_hosts=tuple(values.get("trusted-host", "").split()),
        constraints=_constraints(values.get("constraint", "").split()),
        cert=values.get("cert"),
        client_cert=values.get("client-cert"),
        proxy=values.get("proxy"),
        default_index=default_index,
        default_file_host=default_file_host,
    )


def _python(*arguments: str) -> "subprocess.Popen[str]":
    return subprocess.Popen(
        [sys.executable, "-P", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def _answer(process: "subprocess.Popen[str]") -> str:
    output, errors = process.communicate()
    if process.returncode:
        raise HostError(f"`pip config list` failed; fix pip's configuration:\n{errors or output}")
    return output


def _constraints(files: list[str]) -> dict[str, SpecifierSet]:
    found: dict[str, SpecifierSet] = {}
    for path in filter(Path.is_file, map(Path, files)):
        for line in path.read_text(errors="replace").splitlines():
            try:
                requirement = Requirement(line.split("#")[0].rstrip("\\ "))
            except InvalidRequirement:
                continue
            # A marker speaks of the installing Python, which only the sandbox knows.
            if requirement.marker is None:
                name = canonicalize_name(requirement.name)
                found[name] = found.get(name, SpecifierSet()) & requirement.specifier
    return found
