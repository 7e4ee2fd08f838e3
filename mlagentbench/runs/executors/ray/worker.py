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
from mlagentbench.records.errors import HostError
from mlagentbench.records.task import Repo, Task
from mlagentbench.runs import plan
from mlagentbench.runs.episode import EpisodeOutput, Player
from mlagentbench.runs.executors.ray.head_service import PIECE
from mlagentbench.runs.executors.ray.transfer import BUNDLE, WorkerConfig, code_digest
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.tasks.sources import Checkout, cached


@dataclass(frozen=True)
class HeadClient:
    """To the head, for one try at an episode."""

    queue: Any
    lease: int = -1

    def ask(self, name: str, *arguments: object) -> Any:
        answer = ray.get(self.queue.ask.remote(name, arguments))
        if isinstance(answer, Exception):
            raise answer
        return answer

    def open_call(self, estimate: float) -> int:
        return int(self.ask("open_call", self.lease, estimate))

    def close_call(self, call: int, dollars: float) -> None:
        self.ask("close_call", self.lease, call, dollars)

    def unpack(self, key: str, folder: Path) -> None:
        with Scratch() as scratch:
            with (scratch / "bundle").open("wb") as archive:
                while piece := self.ask("read_bundle", key, archive.tell()):
                    archive.write(piece)
            extract(scratch / "bundle", folder)

    def checkout(self, key: str) -> Checkout:
        return cached(f"received-{key}", lambda tree: self.unpack(key, tree))

    def path(self, text: str) -> str:
        if not text.startswith(BUNDLE):
            return text
        key, _, name = text.removeprefix(BUNDLE).partition("/")
        return f"{make_once(cache('bundles') / key, lambda to: self.unpack(key, to))}/{name}"

    def task(self, task: Task) -> Task:
        inputs = {to: Path(self.path(str(source))) for to, source in task.inputs.items()}
        image = task.image and self.path(task.image)
        return task.model_copy(update={"inputs": inputs, "image": image})


_players: dict[str, Player] = {}


def equip(config: WorkerConfig, queue: Any, tasks: Sequence[Task]) -> plan.HostInfo:
    head = HeadClient(queue)
    agent, factory = _load(config, head)
    return plan.equip(factory, agent, [head.task(task) for task in tasks])


def play(
    config: WorkerConfig, queue: Any, lease: int, task: Task, attempt: int, keep: bool
) -> EpisodeOutput:
    head = HeadClient(queue, lease)
    if config.key not in _players:
        agent, factory = _load(config, head)
        model = plan.make_model(config.options)
        _players[config.key] = Player(agent, model, factory, config.settings, config.candidates)
    with Scratch() as scratch:
        kept = scratch / f"{task.id}.{attempt}"
        finished = _players[config.key].play(
            head.task(task), attempt, head, None, kept if keep else None
        )
        if kept.exists():
            with kept.open("rb") as archive:
                while piece := archive.read(PIECE):
                    head.ask("write_kept", lease, piece)
    return finished


def _load(config: WorkerConfig, head: HeadClient) -> tuple[Agent, SandboxFactory]:
    if config.code != code_digest():
        raise HostError(f"the node {socket.gethostname()} has another release of mlagentbench")
    os.environ.update(config.variables)
    image = config.options.image and head.path(config.options.image)
    factory = plan.make_factory(config.options.model_copy(update={"image": image}))

    def fetch(repo: Repo) -> Checkout:
        return head.checkout(config.trees[repo])

    factory.fetch = fetch
    source = head.path(config.options.agent)
    options = config.options.agent_options
    return load_agent(source, options, lambda _: head.checkout(str(config.agent_source))), factory
