"""Our corrections to the published rows, and the record of those that have been proved."""

import functools
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

import jinja2
from pydantic import Field, model_validator

from mlagentbench.host.atomic import write
from mlagentbench.host.cache import content, lock
from mlagentbench.host.text_files import read_text
from mlagentbench.host.yaml_files import read_yaml
from mlagentbench.records.base import Written, digest, validate
from mlagentbench.records.errors import InputError, suggestion
from mlagentbench.records.expect import Expect, Names
from mlagentbench.records.task import StandIns, Task
from mlagentbench.tasks import files
from mlagentbench.tasks.ml_bench import sample_files
from mlagentbench.tasks.ml_bench.catalogue import NAME, catalogue
from mlagentbench.tasks.templates import fill

Unverified = Literal["needs-gpu", "needs-download", "broken", "not-tried"]
VERIFIED = "verified"
STATUSES = (VERIFIED, *get_args(Unverified))
CHANGED = "the row is not the one that was corrected"
UNPROVED = "its correction has not been proved"

_PROOFS = "proofs.json"
_ROW_FIELDS = {"path", "instruction", "prefix_code", "arguments", "reference"}
_LONGEST_SCRIPT = 2**20


class Correction(Written):
    """One row's entry, with its shape filled in. docs/ml-bench.md describes each key."""

    id: int
    digest: str
    status: Unverified | None = None
    reason: str = ""
    added: str = ""
    unchecked: dict[str, str] = {}
    arguments: dict[str, Any] = {}
    reference: str = ""
    type: Literal["bash", "python"] | None = None
    inputs: dict[str, str] = {}
    limits: dict[str, float] = {}
    expect: Expect | None = None

    @model_validator(mode="after")
    def _is_checked_or_explained(self) -> "Correction":
        if not (self.reason if self.status else self.expect):
            raise ValueError("give 'expect', or a 'status' with its 'reason'")
        return self

    @property
    def summary(self) -> str:
        names = {
            why: [k for k, v in self.unchecked.items() if v == why]
            for why in self.unchecked.values()
        }
        notes = [
            self.reason,
            "its reference is ours" * bool(self.reference),
            "a sentence is added" * bool(self.added),
            *(f"unchecked, since {why}: {', '.join(keys)}" for why, keys in names.items()),
        ]
        return "; ".join(filter(None, notes)) or "its request and its reference are as published"


class StandInsEntry(Written):
    script: str
    """A Python file beside the corrections."""
    imports: Names = ()
    """Other such files, which it imports."""
    outputs: Names
    description: str


class CorrectionsFile(Written):
    github_id: int
    setup: str = ""
    """For a repository that the catalogue doesn't have."""
    stand_ins: StandInsEntry | None = None
    shapes: dict[str, dict[str, Any]] = {}
    rows: list[dict[str, Any]] = Field(min_length=1)


@dataclass(frozen=True)
class CorrectedRow:
    name: str
    """Its `github_id` and its `id`."""
    correction: Correction
    setup: str
    stand_ins: StandIns | None

    @functools.cached_property
    def proof(self) -> str:
        """Of all that a proof depends on, so that an edit makes the row unproved."""
        own = self.correction.model_dump(mode="json", exclude={"reason"}, exclude_defaults=True)
        return digest(own, self.setup, self.stand_ins and dict(self.stand_ins))[:10]

    def laid_over(self, task: Task) -> Task:
        given = self.correction
        asked = {key: value for key, value in task.arguments.items() if key not in given.unchecked}
        limits = {"gpus": 0, "stop_on_progress": True} | given.limits
        return task.with_limits(limits).model_copy(
            update={
                "instruction": f"{task.instruction.rstrip()}\n\n{given.added}".rstrip(),
                "arguments": asked | given.arguments,
                "reference": given.reference or task.reference,
                "type": given.type or task.type,
                "inputs": task.inputs
                | {to: sample_files.sample(k) for to, k in given.inputs.items()},
                "setup": self.setup,
                "stand_ins": self.stand_ins,
                "expect": given.expect,
                "flags": (),
                "metadata": task.metadata | {"type": given.type or task.type},
            }
        )


class Corrections:
    def __init__(self) -> None:
        self.folder = Path(os.environ.get("MLAGENTBENCH_CORRECTIONS") or content("tasks") / NAME)
        if not self.folder.is_dir():
            raise InputError(f"MLAGENTBENCH_CORRECTIONS: {self.folder} is not a folder")
        listed = (file for file in files.listed(self.folder) if file.stem != "catalogue")
        self.rows: dict[str, CorrectedRow] = {}
        for file in listed:
            for row in _read(file):
                if self.rows.setdefault(row.name, row) is not row:
                    where = f"{file}: row {row.correction.id}"
                    raise InputError(f"{where}: it is there twice; remove one")
        self.proofs = self._stored_proofs()

    def of(self, task: Task) -> CorrectedRow | None:
        """None too if the row has changed since it was corrected."""
        row = self.rows.get(_name(task))
        return row if row and row.correction.digest == row_digest(task) else None

    def is_corrected(self, task: Task) -> bool:
        """It has its row's checks already, as a task that was imported from the edition does."""
        row = self.rows.get(_name(task))
        return bool(row and task.expect and task.expect == row.correction.expect)

    def status(self, row: CorrectedRow) -> tuple[str, str]:
        if row.correction.status:
            return row.correction.status, row.correction.reason
        if self.proofs.get(row.name) == row.proof:
            return VERIFIED, row.correction.summary
        return "not-tried", UNPROVED

    def with_status(self, task: Task) -> Task:
        missing = CHANGED if _name(task) in self.rows else "no correction has been written for it"
        status, reason = self.status(row) if (row := self.of(task)) else ("not-tried", missing)
        added = {"status": status, "status_reason": reason, "digest": row_digest(task)}
        return task.model_copy(update={"metadata": task.metadata | added})

    def record(self, row: CorrectedRow, *, proved: bool) -> None:
        """Several processes may prove rows at once."""
        with lock("proofs"):
            known = self._stored_proofs() | {row.name: row.proof * proved}
            self.proofs = {name: known[name] for name in self.rows if known.get(name)}
            write(self.folder / _PROOFS, json.dumps(self.proofs, indent=1) + "\n")

    def _stored_proofs(self) -> dict[str, str]:
        stored = self.folder / _PROOFS
        try:
            return dict(json.loads(stored.read_bytes())) if stored.exists() else {}
        except (ValueError, TypeError) as error:
            raise InputError(
                f"{stored}: {error}. Restore it, or delete it and prove again"
            ) from None


def row_digest(task: Task) -> str:
    return digest(task.model_dump(include=_ROW_FIELDS), task.repo.commit)[:10]


def _name(task: Task) -> str:
    return f"{task.metadata.get('github_id')}/{task.metadata.get('id')}"


def _read(file: Path) -> Iterator[CorrectedRow]:
    given = validate(CorrectionsFile, next(iter(read_yaml(file)), None), str(file))
    entry, stand_ins = catalogue().find("", given.github_id), None
    setup = given.setup or (entry.setup(f"/workspace/{entry.name}") if entry else "")
    if made := given.stand_ins:
        modules = (_given(f"cat > {Path(one).name}", file.parent / one) for one in made.imports)
        script = "".join([*modules, _given("python -", file.parent / made.script)])
        stand_ins = StandIns(script=script, outputs=made.outputs, description=made.description)
    for row in given.rows:
        where = f"{file}: row {row.get('id')}"
        correction = validate(Correction, _filled(row, given.shapes, where), where)
        yield CorrectedRow(f"{given.github_id}/{correction.id}", correction, setup, stand_ins)


def _given(command: str, code: Path) -> str:
    return f"{command} <<'END_OF_PYTHON'\n{read_text(code, _LONGEST_SCRIPT)}\nEND_OF_PYTHON\n"


def _filled(row: dict[str, Any], shapes: dict[str, dict[str, Any]], where: str) -> Any:
    """The row's own keys replace its shape's, and `with` gives the values of the slots in both."""
    if (name := row.get("shape")) and name not in shapes:
        raise InputError(f"{where}: there is no shape '{name}'. {suggestion(str(name), shapes)}")
    shape = shapes.get(str(name), {})
    fields = {key: value for key, value in (shape | row).items() if key not in ("shape", "with")}
    try:
        return fill(fields, shape.get("with", {}) | row.get("with", {}), typed=True)
    except (jinja2.TemplateError, TypeError) as error:
        hint = "; give it under 'with'" * (not isinstance(error, jinja2.TemplateSyntaxError))
        raise InputError(f"{where}: {error}{hint}") from None
