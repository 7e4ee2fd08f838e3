"""What runs in a Ray worker. It runs one episode at a time, with this node's own cache."""

import os
import socket
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import ray

from mlagentbench.agent.loader import load_agent
from mlagentbench.host.archives import extract
from mlagentbench.host.cache import Scratch, cache, make_once
from mlagentbench.host.download_record import packed
from mlagentbench.records.errors import HostError
from mlagentbench.records.task import Task
from mlagentbench.runs.episode import EpisodeOutput, PendingEpisode, run_episode
from mlagentbench.runs.executors.ray.head_service import PIECE
from mlagentbench.runs.executors.ray.transfer import BUNDLE, WorkerConfig, code_digest
from mlagentbench.runs.plan import HostInfo, RunPlan, plan_run
from mlagentbench.tasks.sources import Checkout, Checkouts, cached
from mlagentbench.tasks.suite import Suite


@dataclass(frozen=True)
class HeadClient:
    """To the head, for one try at an episode."""

    queue: Any
    lease: int = -1

    def ask(self, name: str, *arguments: object) -> Any:
        # With ray.get, the task would give up its CPU meanwhile, and Ray would start another.
        answer = self.queue.ask.remote(name, arguments).future().result()
        if isinstance(answer, Exception):
            raise answer
        return answer

    def open_call(self, estimate: float) -> int:
        return int(self.ask("open_call", self.lease, estimate))

    def close_call(self, call: int, dollars: float) -> None:
        self.ask("close_call", self.lease, call, dollars)

    def add_unconfirmed(self, dollars: float) -> None:
        self.ask("add_unconfirmed", self.lease, dollars)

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


_plans: dict[str, RunPlan] = {}
_sent: set[tuple[str, str]] = set()


def build_images(config: WorkerConfig, queue: Any, tasks: Sequence[Task]) -> HostInfo:
    head = HeadClient(queue)
    return replace(_load(config, head), tasks=[head.task(task) for task in tasks]).build_images()


def run(
    config: WorkerConfig, queue: Any, lease: int, task: Task, attempt: int, keep: bool
) -> EpisodeOutput:
    head = HeadClient(queue, lease)
    head.ask("began", lease, ray.get_runtime_context().get_node_id())
    if config.key not in _plans:
        _plans[config.key] = _load(config, head)
    episode = PendingEpisode(_plans[config.key], head.task(task), attempt)
    with Scratch() as scratch:
        kept = scratch / f"{task.id}.{attempt}"
        output = run_episode(episode, head, None, kept if keep else None)
        if kept.exists():
            with kept.open("rb") as archive:
                while piece := archive.read(PIECE):
                    head.ask("write_kept", lease, piece)
    unsent = [d for d in output.downloads if d.index and (config.key, d.sha256) not in _sent]
    _sent.update((config.key, index.sha256) for index in unsent)
    indexes = {index.sha256: packed(index) or b"" for index in unsent}
    address = ray.util.get_node_ip_address()  # type: ignore[no-untyped-call]
    factory, node = episode.plan.factory, f"{socket.gethostname()} {address}"
    built = factory.base(factory.image_name(episode.task)).key if output.trajectory else None
    result = output.result.model_copy(update={"node": node, "node_image": built})
    return replace(output, result=result, indexes=indexes)


def _load(config: WorkerConfig, head: HeadClient) -> RunPlan:
    """The head has the folder and the suite, so this plan has neither."""
    if config.code != code_digest():
        raise HostError(f"the node {socket.gethostname()} has another release of mlagentbench")
    os.environ.update(config.variables)
    image = config.options.image and head.path(config.options.image)
    replay = config.options.replay and Path(head.path(str(config.options.replay)))
    options = config.options.model_copy(update={"image": image, "replay": replay})
    own = Checkouts(fetch=lambda _: head.checkout(str(config.agent_source)))
    agent = load_agent(head.path(options.agent), options.agent_options, own)
    checkouts = Checkouts(fetch=lambda repo: head.checkout(config.trees[repo]))
    return replace(
        plan_run(options, Path(), Suite("", {}), agent, checkouts), candidates=config.candidates
    )
