"""What runs in a Ray worker. It plays one episode at a time, with this node's own cache."""

import os
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ray

from mlagentbench.agent.loader import Agent, load_agent
from mlagentbench.host.archives import extract
from mlagentbench.host.cache import Scratch, cache, make_once
from mlagentbench.records.errors import SetupError
from mlagentbench.records.task import Repo, Task
from mlagentbench.runs import plan
from mlagentbench.runs.episode import Finished, Player
from mlagentbench.runs.executors.ray.head_service import PIECE
from mlagentbench.runs.executors.ray.transfer import PARCEL, Order, code_digest
from mlagentbench.sandbox.factory import Provider
from mlagentbench.tasks.sources import Checkout, cached


@dataclass(frozen=True)
class _Line:
    """To the desk, for one try at an episode."""

    mailbox: Any
    ticket: int = -1

    def ask(self, name: str, *arguments: object) -> Any:
        answer = ray.get(self.mailbox.ask.remote(name, arguments))
        if isinstance(answer, Exception):
            raise answer
        return answer

    def open_call(self, estimate: float) -> int:
        return int(self.ask("open_call", self.ticket, estimate))

    def close_call(self, call: int, dollars: float) -> None:
        self.ask("close_call", self.ticket, call, dollars)

    def unpack(self, key: str, folder: Path) -> None:
        with Scratch() as scratch:
            with (scratch / "parcel").open("wb") as archive:
                while piece := self.ask("read_parcel", key, archive.tell()):
                    archive.write(piece)
            extract(scratch / "parcel", folder)

    def checkout(self, key: str) -> Checkout:
        return cached(f"received-{key}", lambda tree: self.unpack(key, tree))

    def path(self, text: str) -> str:
        if not text.startswith(PARCEL):
            return text
        key, _, name = text.removeprefix(PARCEL).partition("/")
        return f"{make_once(cache('parcels') / key, lambda to: self.unpack(key, to))}/{name}"

    def task(self, task: Task) -> Task:
        inputs = {to: Path(self.path(str(source))) for to, source in task.inputs.items()}
        image = task.image and self.path(task.image)
        return task.model_copy(update={"inputs": inputs, "image": image})


_players: dict[str, Player] = {}


def equip(order: Order, mailbox: Any, tasks: Sequence[Task]) -> plan.Machinery:
    line = _Line(mailbox)
    agent, provider = _load(order, line)
    return plan.equip(provider, agent, [line.task(task) for task in tasks])


def play(order: Order, mailbox: Any, ticket: int, task: Task, attempt: int, keep: bool) -> Finished:
    line = _Line(mailbox, ticket)
    if order.key not in _players:
        agent, provider = _load(order, line)
        model = plan.make_model(order.options)
        _players[order.key] = Player(agent, model, provider, order.settings, order.candidates)
    with Scratch() as scratch:
        kept = scratch / f"{task.id}.{attempt}"
        finished = _players[order.key].play(
            line.task(task), attempt, line, None, kept if keep else None
        )
        if kept.exists():
            with kept.open("rb") as archive:
                while piece := archive.read(PIECE):
                    line.ask("write_kept", ticket, piece)
    return finished


def _load(order: Order, line: _Line) -> tuple[Agent, Provider]:
    if order.code != code_digest():
        raise SetupError(f"the node {socket.gethostname()} has another release of mlagentbench")
    os.environ.update(order.variables)
    image = order.options.image and line.path(order.options.image)
    provider = plan.make_provider(order.options.model_copy(update={"image": image}))

    def fetch(repo: Repo) -> Checkout:
        return line.checkout(order.trees[repo])

    provider.fetch = fetch
    source = line.path(order.options.agent)
    options = order.options.agent_options
    return load_agent(source, options, lambda _: line.checkout(str(order.agent_source))), provider
