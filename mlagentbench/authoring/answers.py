"""Reads the right and wrong answers that an author has written."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mlagentbench.authoring.mutations import Variant
from mlagentbench.host.text_files import read_text
from mlagentbench.records.base import Record, validate
from mlagentbench.records.errors import InputError
from mlagentbench.tasks import files
from mlagentbench.tasks.suite import Suite


class OwnAnswer(Record):
    """One entry of a table. Other keys are the author's notes."""

    task: str
    script: str
    name: str = ""
    before: str = ""


def read_answers(
    right: Sequence[Path], wrong: Sequence[Path], suite: Suite, chosen: Sequence[str]
) -> dict[str, list[Variant]]:
    """By task. A file is a table of answers if it is YAML, and otherwise one run.sh."""
    found: dict[str, list[Variant]] = {}
    for is_right, paths in ((True, right), (False, wrong)):
        for one in (answer for path in paths for answer in _read(path, chosen)):
            variant = Variant(one.name, one.script, is_right, is_bash=True, before=one.before)
            found.setdefault(suite.get(one.task).id, []).append(variant)
    return found


def _read(path: Path, chosen: Sequence[str]) -> Iterator[OwnAnswer]:
    if path.suffix.lower() in files.SUFFIXES:
        for number, entry in enumerate(files.entries(path), 1):
            answer = validate(OwnAnswer, entry, f"{path}: answer {number}")
            yield answer.model_copy(update={"name": answer.name or f"{path.name} #{number}"})
    elif len(chosen) == 1:
        yield OwnAnswer(task=chosen[0], script=read_text(path), name=path.name)
    else:
        raise InputError(f"{path} is a script for one task; name that task with --task")
