"""Keeps with a run the study's file and the user's own agent, less what looks like a secret."""

import contextlib
import inspect
import re
from collections.abc import Iterator
from pathlib import Path

from mlagentbench.agent.loader import Agent
from mlagentbench.host.atomic import write
from mlagentbench.host.cache import content
from mlagentbench.models.redact import scrub_file
from mlagentbench.records.base import digest
from mlagentbench.runs.plan import RunPlan

SOURCE = "source"
_LONGEST = 2**20
_PRIVATE_NAME = (
    r"(?i)(^|/)\.|(^|[/_.-])(keys?|tokens?|secrets?|passwords?|credentials?)\.(txt|yaml)$"
)


def store_sources(plan: RunPlan, run: Path) -> None:
    """Each version has a name of its own, so an edit replaces nothing."""
    files = {f"agent-{plan.agent.digest[:8]}/{name}": text for name, text in _texts(plan.agent)}
    if plan.study_text:
        files[f"study-{digest(plan.study_text)[:8]}.yaml"] = plan.study_text
    for name, text in files.items():
        if not (file := run / SOURCE / name).exists():
            write(file, scrub_file(text, plan.options.model_args | plan.agent.options))


def _texts(agent: Agent) -> Iterator[tuple[str, str]]:
    """Those of the files that its digest covers. A built-in agent comes with its release."""
    if agent.folder is None and agent.run:
        with contextlib.suppress(OSError, TypeError):
            whole = inspect.getmodule(agent.run) if agent.hashes else agent.run
            yield "agent.py", inspect.getsource(whole or agent.run)
    elif agent.folder and agent.folder.parent != content("agents"):
        for name in agent.hashes:
            file = agent.folder / name
            if not re.search(_PRIVATE_NAME, name) and file.stat().st_size <= _LONGEST:
                yield name, file.read_text(encoding="utf-8-sig", errors="replace")
