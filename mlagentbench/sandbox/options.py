"""The options of every command that starts a sandbox."""

import os
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from mlagentbench.host.mirrors import system
from mlagentbench.records.base import Written
from mlagentbench.records.expect import Names
from mlagentbench.records.task import Task
from mlagentbench.sandbox.network.policy import Endpoint
from mlagentbench.tasks.sources import Checkouts


def _as_text(value: object) -> object:
    return os.path.abspath(value) if isinstance(value, os.PathLike) else value


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str | os.PathLike) else value


NameOrPath = Annotated[str, BeforeValidator(_as_text)]


class SandboxOptions(Written):
    sandbox: str = "auto"
    image: NameOrPath | None = None
    network: str = "public"
    allow_hosts: Names = ()
    repo_mirrors: Annotated[tuple[Path, ...], BeforeValidator(_as_list)] = ()
    offline: bool = False
    replay: Path | None = None
    fast_installs: bool = True

    @property
    def reach(self) -> str:
        """The network as a sandbox finds it. Offline, the cache stands in for the registries."""
        return "registries" if self.offline and self.network == "public" else self.network

    def has_hub(self, task: Task) -> bool:
        """Real weights would take the place of stand-ins, so they need the user's leave."""
        if not task.stand_ins:
            return True
        hubs = map(Endpoint.parse, filter(None, ("https://huggingface.co", system.hub_mirror())))
        places = [(hub.host, port) for hub in hubs for port in hub.ports]
        return any(Endpoint.parse(one).covers(*at) for one in self.allow_hosts for at in places)

    def checkouts(self) -> Checkouts:
        return Checkouts(self.repo_mirrors, offline=self.offline)
