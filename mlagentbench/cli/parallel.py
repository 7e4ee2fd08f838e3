"""Runs a command's sandbox work on several threads."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from mlagentbench.cli import options
from mlagentbench.host.progress import Activity
from mlagentbench.sandbox.factory import SandboxFactory

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def mapped(
    work: Callable[[Item], Answer],
    items: Sequence[Item],
    workers: int | None,
    factory: SandboxFactory,
    title: str | None = None,
) -> Iterator[Answer]:
    """The answers, in order. Ctrl-C or an error ends the factory's sandboxes at once."""
    with (
        Activity(title) if title else contextlib.nullcontext() as activity,
        ThreadPoolExecutor(options.default_workers(workers)) as pool,
    ):
        try:
            for number, answer in enumerate(pool.map(work, items), 1):
                if activity:
                    activity.update(f"{number} of {len(items)}")
                yield answer
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            factory.abort()
            raise
