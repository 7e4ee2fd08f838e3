"""Fills the cache for a suite, by having the oracle solve it."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from mlagentbench.agent.loader import load_agent
from mlagentbench.host import store
from mlagentbench.host.download_record import Replay
from mlagentbench.host.mirrors.pypi import PackageFile, package_index
from mlagentbench.host.progress import Activity
from mlagentbench.records.downloads import Download
from mlagentbench.records.errors import HostError, InputError
from mlagentbench.records.result import Result
from mlagentbench.runs.options import RunOptions, ScheduleOptions
from mlagentbench.runs.plan import plan_run
from mlagentbench.runs.scheduler import open_runs
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.images.spec import DEFAULT
from mlagentbench.sandbox.network.proxy import Network
from mlagentbench.suites.open import open_suite


def fill_cache(
    options: RunOptions, agents: Sequence[str], workers: int | None
) -> tuple[list[Download], list[Result]]:
    """What was downloaded, and the episodes that failed, whose downloads may not all be there."""
    if options.offline:
        raise InputError("--offline: filling the cache needs a network")
    with tempfile.TemporaryDirectory() as folder:
        plan = plan_run(options, Path(folder), open_suite(options.tasks))
        checkouts, replay = plan.factory.checkouts, plan.factory.replay
        for name in agents:
            SandboxFactory(options, checkouts, load_agent(name, {}, checkouts).venv).base(DEFAULT)
        with Activity("Filling the cache") as activity:
            with open_runs([plan], ScheduleOptions(workers=workers)) as scheduler:
                results = scheduler.run(lambda _, result: activity.update(result.task))
            for download in replay.downloads.values() if replay else ():
                activity.update(download.name)
                _fetch(plan.factory.network, download)
        downloads = (replay.downloads if replay else {}) | Replay(Path(folder)).downloads
    files = [download for download in downloads.values() if not download.index]
    if sum(file.size for file in files) > store.limit_bytes() or not all(
        store.find_file(file.sha256) for file in files
    ):
        raise HostError(
            f"the suite's downloads don't fit in the cache; raise {store.LIMIT_VARIABLE}"
        )
    return files, [result for result in results if result and not result.success]


def _fetch(network: Network, download: Download) -> None:
    if download.index:
        return
    if download.name.startswith("pypi:"):
        project, _, name = download.name.removeprefix("pypi:").partition("/")
        file = PackageFile(name.removesuffix(".metadata"))
        network.downloads.get(package_index().file(project, file, name.removeprefix(file.name)))
    else:
        network.registries.get(download.name, network.downloads.get, body=True)
