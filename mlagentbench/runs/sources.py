"""Keeps with a run the study's file and the user's own agent, less what looks like a secret."""

import contextlib
import inspect
import itertools
import logging
import os
import re
from collections.abc import Iterator
from pathlib import Path

from mlagentbench.agent.loader import Agent
from mlagentbench.host.atomic import write
from mlagentbench.host.cache import content
from mlagentbench.models.redact import scrub_file
from mlagentbench.records.base import digest
from mlagentbench.runs.plan import RunPlan
from mlagentbench.tasks.visibility import visible_entries

_log = logging.getLogger(__name__)

SOURCE = "source"
_LONGEST = 2**20
_DATA = (".json", ".yml", ".toml", ".jinja", ".jinja2", ".js")
"""An agent may write such files as it runs, so its digest leaves them out."""
_MOST_DATA_FILES = 100
_PRIVATE_NAME = r"(?i)(^|/)\.|(^|[/_.-])(key|token|secret|password|credential)s?\.(?!py$)\w+$"


def store_sources(plan: RunPlan, run: Path) -> None:
    """Each version has a name of its own, so an edit replaces nothing."""
    texts = dict(_texts(plan.agent))
    folder = f"agent-{plan.agent.digest[:8]}-{digest(texts)[:4]}"
    if any(one.name != folder for one in (run / SOURCE).glob(f"{folder[:-4]}*")):
        _log.warning(
            "Some of the agent's data files have changed; %s has each version.", run / SOURCE
        )
    files = {f"{folder}/{name}": text for name, text in texts.items()}
    if plan.study_text:
        files[f"study-{digest(plan.study_text)[:8]}.yaml"] = plan.study_text
    for name, text in files.items():
        if not (file := run / SOURCE / name).exists():
            write(file, scrub_file(text, plan.options.model_args | plan.agent.options))


def _texts(agent: Agent) -> Iterator[tuple[str, str]]:
    """A built-in agent comes with its release."""
    if agent.folder is None and agent.run:
        with contextlib.suppress(OSError, TypeError):
            whole = inspect.getmodule(agent.run) if agent.hashes else agent.run
            yield "agent.py", inspect.getsource(whole or agent.run)
    elif agent.folder and agent.folder.parent != content("agents"):
        entries = visible_entries(agent.folder) if "agent.yaml" in agent.hashes else ()
        data = (os.path.relpath(e.path, agent.folder) for e in entries if e.name.endswith(_DATA))
        for name in (*agent.hashes, *itertools.islice(data, _MOST_DATA_FILES)):
            file = agent.folder / name
            if (
                file.is_file()
                and file.stat().st_size <= _LONGEST
                and not re.search(_PRIVATE_NAME, name)
            ):
                yield name, file.read_text(encoding="utf-8-sig", errors="replace")
