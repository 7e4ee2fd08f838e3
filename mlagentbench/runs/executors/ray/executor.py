"""Hands each episode to a Ray task, and plays it again if its worker is lost."""

import contextlib
import logging
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import ray
from ray import exceptions
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from mlagentbench.host.cache import Scratch
from mlagentbench.records.errors import TRIES, Cancelled, SetupError
from mlagentbench.runs.episode import Finished, result_of
from mlagentbench.runs.executors.base import Job
from mlagentbench.runs.executors.ray import worker
from mlagentbench.runs.executors.ray.head_service import Desk
from mlagentbench.runs.executors.ray.rpc import Mailbox, Question
from mlagentbench.runs.executors.ray.transfer import Order, Packer
from mlagentbench.runs.ledger import Ledger
from mlagentbench.runs.plan import Arm, Machinery

_CLERKS = 16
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
        self._desk = Desk(self._scratch.path)
        self._packer = Packer(self._desk)
        here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
        actor: Any = ray.remote(Mailbox)
        self._mailbox = actor.options(
            num_cpus=0, max_concurrency=4 * self.workers + 100, scheduling_strategy=here
        ).remote()
        # Ray must not try again by itself, since each try needs a ticket of its own.
        self._play: Any = ray.remote(max_retries=0)(worker.play)
        self._orders: dict[Arm, tuple[Order, Any]] = {}
        self._running: set[Any] = set()
        self._cancelled = threading.Event()
        self._clerks = ThreadPoolExecutor(_CLERKS, thread_name_prefix="desk")
        self._serving = threading.Thread(target=self._serve, name="mailbox", daemon=True)
        self._serving.start()

    def equip(self, arm: Arm) -> Machinery:
        """One node decides what `auto` means, for all of them."""
        examples = {arm.provider.image_name(task): self._packer.task(task) for task in arm.tasks}
        remote: Any = ray.remote(worker.equip)
        order = self._packer.order(arm, arm.options.sandbox)
        try:
            found: Machinery = self._get(remote.remote(order, self._mailbox, [*examples.values()]))
        except exceptions.RayError as error:
            raise SetupError(f"the Ray cluster can't start the run: {error}") from None
        order = self._packer.order(arm, found.backend)
        self._orders[arm] = order, ray.put(order)
        images = dict(zip(examples, found.images.values(), strict=True))
        versions = found.versions | {"ray": ray.__version__}
        return found.model_copy(update={"images": images, "versions": versions})

    def play(self, job: Job, following: Job | None, ledger: Ledger, keep: Path | None) -> Finished:
        (order, stored), task = self._orders[job.arm], self._packer.task(job.task)
        # Ray would wait for ever for a node with more GPUs than any has.
        if (gpus := task.limits.gpus) and gpus > _most_gpus():
            why = f"the task needs {gpus} GPU{'s' * (gpus > 1)}, and no node has that many"
            fields = {"status": "not_runnable", "error": why}
            return Finished(result_of(order.settings, job.task, job.attempt, **fields))
        remote = self._play.options(num_cpus=1, num_gpus=gpus)
        for _ in range(TRIES):
            if keep:
                keep.unlink(missing_ok=True)
            with self._desk.ticket(ledger, keep) as ticket:
                try:
                    given = (stored, self._mailbox, ticket, task, job.attempt, bool(keep))
                    finished: Finished = self._get(remote.remote(*given))
                    return finished
                except exceptions.RayError as error:
                    if not self._serving.is_alive():
                        raise SetupError("the Ray cluster's head has failed; resume") from None
                    lost = f"its Ray worker was lost ({type(error).__name__})"
                    _log.warning("%s #%d: %s", task.id, job.attempt, lost)
        return Finished(
            result_of(order.settings, job.task, job.attempt, status="error", error=lost)
        )

    def cancel(self) -> None:
        self._cancelled.set()
        for running in list(self._running):
            ray.cancel(running, force=True)

    def close(self) -> None:
        self._cancelled.set()
        ray.kill(self._mailbox)
        self._clerks.shutdown(cancel_futures=True)
        self._scratch.close()

    def _get(self, running: Any) -> Any:
        """What the task raised is raised here. Any RayError is the cluster's own."""
        self._running.add(running)
        try:
            if self._cancelled.is_set():
                ray.cancel(running, force=True)
            return ray.get(running)
        except exceptions.RayError as error:
            if self._cancelled.is_set():
                raise Cancelled from None
            if isinstance(error, exceptions.RayTaskError):
                raise _explained(error.cause) from None
            raise
        finally:
            self._running.discard(running)

    def _serve(self) -> None:
        with contextlib.suppress(exceptions.RayError, RuntimeError):
            while True:
                questions: list[Question] = ray.get(self._mailbox.collect.remote())
                for question in questions:
                    self._clerks.submit(self._answer, *question)

    def _answer(self, number: int, name: str, arguments: tuple[Any, ...]) -> None:
        try:
            answer = getattr(self._desk, name)(*arguments)
        except Exception as error:
            answer = error
        self._mailbox.answer.remote(number, answer)


def _most_gpus() -> float:
    nodes: list[dict[str, Any]] = ray.nodes()  # type: ignore[no-untyped-call]
    return max(float(one["Resources"].get("GPU", 0)) for one in nodes if one["Alive"])


def _explained(error: BaseException) -> BaseException:
    if isinstance(error, SetupError | OSError) or "No module named 'mlagentbench'" in str(error):
        return SetupError(f"on a node of the Ray cluster: {error}")
    return error


def _connect() -> None:
    """Only ever to a cluster that is running. One that Ray starts by itself reports its usage."""
    address = os.environ.get("RAY_ADDRESS") or "auto"
    if address == "local" or address.startswith("ray://"):
        raise SetupError(
            "run this on a node of the cluster, with RAY_ADDRESS as HOST:PORT or unset"
        )
    ours = signal.getsignal(signal.SIGTERM)
    try:
        if not ray.is_initialized():
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, RuntimeError, ValueError) as error:
        raise SetupError(
            f"no Ray cluster answers ({str(error).partition('.')[0]}). Start one with "
            "`ray start --head`, or name one in RAY_ADDRESS, with its token in RAY_AUTH_TOKEN."
        ) from None
    # Ray's own would exit without the closing table.
    signal.signal(signal.SIGTERM, ours)
