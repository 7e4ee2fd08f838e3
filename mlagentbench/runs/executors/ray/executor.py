"""Hands each episode to a Ray task, and runs it again if its worker is lost."""

import contextlib
import logging
import math
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import ray
from packaging.version import Version
from ray import exceptions
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from mlagentbench.host.cache import Scratch
from mlagentbench.records.errors import TRIES, Cancelled, HostError
from mlagentbench.records.task import Limits
from mlagentbench.runs.episode import EpisodeOutput, PendingEpisode
from mlagentbench.runs.executors.ray import worker
from mlagentbench.runs.executors.ray.head_service import HeadService
from mlagentbench.runs.executors.ray.rpc import Request, RequestQueue
from mlagentbench.runs.executors.ray.transfer import FileSender
from mlagentbench.runs.ledger import Ledger
from mlagentbench.runs.plan import HostInfo, RunPlan

_THREADS = 16
_WATCH_SECONDS = 2
_WORKER_MB = 400
_FIRST_WITH_TOKENS = Version("2.61")
_log = logging.getLogger(__name__)


class RayExecutor:
    def __init__(self, workers: int | None) -> None:
        """By default, there are as many workers as the cluster has CPUs."""
        _connect()
        resources = ray.cluster_resources()
        self.workers = workers or max(1, int(resources.get("CPU", 0)))
        if not resources.get("CPU"):
            _log.warning("The Ray cluster has no CPU yet, so episodes will wait for a node")
        self._scratch = Scratch()
        self._head = HeadService(self._scratch.path)
        self._sender = FileSender(self._head)
        here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
        actor: Any = ray.remote(RequestQueue)
        self._queue = actor.options(
            num_cpus=0, max_concurrency=4 * self.workers + 100, scheduling_strategy=here
        ).remote()
        # Ray must not try again by itself, since each try needs a lease of its own.
        self._run: Any = ray.remote(max_retries=0)(worker.run)
        self._configs: dict[RunPlan, Any] = {}
        self._running: set[Any] = set()
        self._cancelled = threading.Event()
        self._pool = ThreadPoolExecutor(_THREADS, thread_name_prefix="head")
        self._serving = threading.Thread(target=self._serve, name="queue", daemon=True)
        self._serving.start()
        self._dead = {node["NodeID"] for node in _listed() if not node["Alive"]}
        threading.Thread(target=self._watch, name="nodes", daemon=True).start()

    def prepare(self, plan: RunPlan) -> HostInfo:
        """One node decides what `auto` means, for all of them."""
        examples = {plan.factory.image_name(task): self._sender.task(task) for task in plan.tasks}
        remote: Any = ray.remote(worker.build_images)
        config = self._sender.config(plan, plan.options.sandbox)
        try:
            found: HostInfo = self._get(remote.remote(config, self._queue, [*examples.values()]))
        except exceptions.RayError as error:
            raise HostError(f"the Ray cluster can't start the run: {error}") from None
        config = self._sender.config(plan, found.backend)
        self._configs[plan] = ray.put(config)
        images = dict(zip(examples, found.images.values(), strict=True))
        versions = found.versions | {"ray": ray.__version__}
        return found.model_copy(update={"images": images, "versions": versions})

    def run(
        self,
        episode: PendingEpisode,
        following: PendingEpisode | None,
        ledger: Ledger,
        keep: Path | None,
    ) -> EpisodeOutput:
        config, task = self._configs[episode.plan], self._sender.task(episode.task)
        # Ray would wait for ever for a node with more GPUs than any has.
        if (gpus := task.limits.gpus) and gpus > max(node.get("GPU", 0) for node in _nodes()):
            why = f"the task needs {gpus} GPU{'s' * (gpus > 1)}, and no node has that many"
            return EpisodeOutput(episode.result(status="not_runnable", error=why))
        for _ in range(TRIES):
            # Otherwise Ray would queue it behind requests that went to a node before it was cut off.
            avoided = (
                {"ray.io/node-id": f"!in({','.join(sorted(self._dead))})"} if self._dead else {}
            )
            remote = self._run.options(label_selector=avoided, **reservation(task.limits, _nodes()))
            if keep:
                keep.unlink(missing_ok=True)
            with self._head.lease(ledger, keep) as lease:
                try:
                    given = (config, self._queue, lease, task, episode.attempt, bool(keep))
                    output: EpisodeOutput = self._get(remote.remote(*given), lease)
                    return output
                except exceptions.RayError as error:
                    if not self._serving.is_alive():
                        raise HostError("the Ray cluster's head has failed; resume") from None
                    lost = f"its Ray worker was lost ({type(error).__name__})"
                    _log.warning("%s #%d: %s", task.id, episode.attempt, lost)
        return EpisodeOutput(episode.result(status="error", error=lost))

    def cancel(self) -> None:
        self._cancelled.set()
        for running in list(self._running):
            ray.cancel(running, force=True)

    def close(self) -> None:
        self._cancelled.set()
        ray.kill(self._queue)
        self._pool.shutdown(cancel_futures=True)
        self._scratch.close()

    def _get(self, running: Any, lease: int | None = None) -> Any:
        """What the task raised is raised here. Any RayError is the cluster's own."""
        self._running.add(running)
        try:
            if self._cancelled.is_set():
                ray.cancel(running, force=True)
            # Ray goes on waiting for a node that was cut off, long after it has called it dead.
            earlier = self._dead
            while not ray.wait([running], timeout=_WATCH_SECONDS, fetch_local=False)[0]:
                node = None if lease is None else self._head.node_of(lease)
                if node in self._dead or (node is None and self._dead - earlier):
                    ray.cancel(running, force=True)
                    raise exceptions.NodeDiedError("it is out of reach")
            return ray.get(running)
        except exceptions.RayError as error:
            if self._cancelled.is_set():
                raise Cancelled from None
            if isinstance(error, exceptions.RayTaskError):
                raise _explained(error.cause) from None
            raise
        finally:
            self._running.discard(running)

    def _watch(self) -> None:
        with contextlib.suppress(exceptions.RayError, RuntimeError):
            while not self._cancelled.wait(_WATCH_SECONDS):
                self._dead = {node["NodeID"] for node in _listed() if not node["Alive"]}

    def _serve(self) -> None:
        with contextlib.suppress(exceptions.RayError, RuntimeError):
            while True:
                requests: list[Request] = ray.get(self._queue.collect.remote())
                for request in requests:
                    self._pool.submit(self._answer, *request)

    def _answer(self, number: int, name: str, arguments: tuple[Any, ...]) -> None:
        try:
            answer = getattr(self._head, name)(*arguments)
        except Exception as error:
            answer = error
        self._queue.answer.remote(number, answer)


def reservation(limits: Limits, nodes: list[dict[str, float]]) -> dict[str, float]:
    """All that an episode may use, but no more than one node has, or Ray would wait for ever."""
    cpus, memory = math.ceil(limits.cpus or 1), (limits.memory_mb + _WORKER_MB) << 20
    able = (one for one in nodes if one.get("CPU") and one.get("GPU", 0) >= limits.gpus)
    fits = [(min(cpus, one["CPU"]), min(memory, one.get("memory", 0))) for one in able]
    cores, size = max(fits, default=(1, 0))
    return {"num_cpus": cores, "memory": int(size), "num_gpus": limits.gpus}


def _nodes() -> list[dict[str, float]]:
    return [one["Resources"] for one in _listed() if one["Alive"]]


def _listed() -> list[dict[str, Any]]:
    return list(ray.nodes())  # type: ignore[no-untyped-call]


def _explained(error: BaseException) -> BaseException:
    if isinstance(error, HostError | OSError) or "No module named 'mlagentbench'" in str(error):
        return HostError(f"on a node of the Ray cluster: {error}")
    return error


def _connect() -> None:
    """Only ever to a cluster that is running. One that Ray starts by itself reports its usage."""
    address = os.environ.get("RAY_ADDRESS") or "auto"
    if address == "local" or address.startswith("ray://"):
        raise HostError("run this on a node of the cluster, with RAY_ADDRESS as HOST:PORT or unset")
    if Version(ray.__version__) < _FIRST_WITH_TOKENS:
        raise HostError(
            f"Ray {ray.__version__} ignores RAY_AUTH_TOKEN, and the cluster would carry your keys. "
            f"Install {_FIRST_WITH_TOKENS} or later on every node."
        )
    ours = signal.getsignal(signal.SIGTERM)
    try:
        if not ray.is_initialized():
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, RuntimeError, ValueError) as error:
        raise HostError(
            f"no Ray cluster answers ({str(error).strip().rstrip('.')}). Start one with "
            "`ray start --head`, or name one in RAY_ADDRESS, with its token in RAY_AUTH_TOKEN."
        ) from None
    # Ray's own would exit without the closing table.
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, ours)
