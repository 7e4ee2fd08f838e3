"""What run.json records of a plan."""

import os
from datetime import UTC, datetime

from mlagentbench.records.base import digest
from mlagentbench.records.result import Run
from mlagentbench.records.task import Task
from mlagentbench.runs.hashes import UNDIGESTED
from mlagentbench.runs.plan import HostInfo, RunPlan
from mlagentbench.tasks.sources import Checkouts

_REQUEST = {"id", "path", "instruction", "prefix_code"}


def task_digests(task: Task, checkouts: Checkouts) -> tuple[str, str]:
    """Of all that can change a result, and of only what an agent starts from."""
    files = (task.repo.name, checkouts.of(task).files_digest)
    whole = task.model_dump(exclude=UNDIGESTED, exclude_defaults=True)
    given = [dict(task.stand_ins)] if task.stand_ins else []
    return digest(whole, *files), digest(task.model_dump(include=_REQUEST), *files, *given)


def describe_run(plan: RunPlan, host: HostInfo) -> Run:
    digests = {task.id: task_digests(task, plan.factory.checkouts) for task in plan.tasks}
    path = os.path.expanduser(plan.suite.name)
    is_path = any(os.path.exists(path.rsplit(":", suffixes)[0]) for suffixes in range(3))
    return Run(
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        name=plan.options.name,
        suite=plan.suite.name,
        # So that the suite can be found again from another folder.
        suite_path=os.path.abspath(path) if is_path else None,
        suite_revision=plan.suite.revision,
        repeats=plan.options.repeats,
        settings=plan.settings(host.backend),
        versions={"agent": plan.agent.version, **host.versions},
        images=host.images,
        tasks={key: whole for key, (whole, _) in digests.items()},
        requests={key: request for key, (_, request) in digests.items()},
        stand_ins=tuple(task.id for task in plan.tasks if task.stand_ins),
        dropped_settings=plan.dropped_settings,
        unenforced=host.unenforced,
        keep_files=plan.options.keep_files,
    )
