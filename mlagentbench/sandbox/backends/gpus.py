"""Chooses which NVIDIA GPUs a sandbox gets."""

import os

from mlagentbench.records.errors import NotRunnable


def allotted(count: int) -> list[str] | None:
    """The first `count` of the numbers or UUIDs that Ray, Slurm or the user has given this process."""
    if (named := os.environ.get("CUDA_VISIBLE_DEVICES")) is None:
        return None
    names = [name for name in map(str.strip, named.split(",")) if name and name != "-1"]
    if len(names) < count:
        raise too_few(count, f"CUDA_VISIBLE_DEVICES names {len(names)}")
    return names[:count]


def too_few(count: int, found: str) -> NotRunnable:
    return NotRunnable(f"the task needs {count} GPU{'s' * (count > 1)}, and {found}")
