"""Installs micromamba under the prefix given, from conda-forge or the host's mirror of it."""

import asyncio
import os
import sys

import rattler


async def fetch(prefix: str) -> None:
    channel = os.environ.get("CONDA_FORGE_MIRROR") or "conda-forge"
    packages = await rattler.solve(
        [channel], ["micromamba ==2.9.0 0"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(packages, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(fetch(sys.argv[1]))
    # rattler's threads can crash an interpreter that is shutting down.
    os._exit(0)
