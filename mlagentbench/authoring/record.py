"""Makes a task with written checks, from a repository, a request and a reference."""

import posixpath
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from mlagentbench.grading.derive import derive
from mlagentbench.grading.grader import Grader
from mlagentbench.grading.results.named_files import paths_in
from mlagentbench.grading.results.uses import Use
from mlagentbench.grading.source.index import open_index
from mlagentbench.grading.values import matches
from mlagentbench.records.actions import Bash
from mlagentbench.records.errors import InputError
from mlagentbench.records.expect import STDOUT, Block, Call, Properties, alternatives
from mlagentbench.records.task import Task
from mlagentbench.records.verdict import Verdict
from mlagentbench.tasks.instruction.mentions import states, words

Checkers = dict[str, Properties]
"""The outputs that a script judges, by name."""


def checkers_of(task: Task) -> Checkers:
    """No run can propose these, so recording a task again keeps them."""
    blocks = [block for way in alternatives(task.expect) for block in way] if task.expect else []
    results = (result for block in blocks for result in block.results.items())
    return {name: one for name, one in results if one.checker}


def record_task(grader: Grader, task: Task, checkers: Checkers | None = None) -> Task:
    """With `expect` proposed from runs of its reference, and `arguments` too if it has none."""
    task = task.model_copy(update={"expect": None})
    task = task.model_copy(update={"arguments": task.arguments or _stated_values(grader, task)})
    verdict, plan = _passing_verdict(grader, task), grader.plan(task)
    blocks = [one.block for one in plan.expectations]
    if verdict.strength == "completed":
        blocks = [block.model_copy(update={"progress": None}) for block in blocks]
    elif not any(block.progress for block in blocks):
        raise InputError(
            f"the reference outlasts its limit of {task.limits.grade_seconds:.0f} s, and repeats no "
            "function that could show its progress. Give it longer with --seconds."
        )
    arguments = {key: value for key, value in task.arguments.items() if key not in plan.unbound}
    task = task.model_copy(update={"arguments": task.arguments if task.published else arguments})
    if checkers:
        blocks[-1] = _with_checkers(blocks[-1], checkers)
    elif not plan.outputs and verdict.strength == "completed":
        printing = blocks[-1].model_copy(update={"results": {STDOUT: Properties()}})
        proposed = _with(task, [*blocks[:-1], printing])
        printed = grader.baseline(grader.plan(proposed)).outputs.get(STDOUT, {})
        if any(one.sources for one in printed.values()) and "print" in task.instruction.lower():
            return proposed
    return _with(task, blocks)


def record_by_result(
    grader: Grader, task: Task, functions: Sequence[str], checkers: Checkers
) -> Task:
    """With checks that leave the way open: `functions` run, and the files are right."""
    files = _written_files(grader, task)
    results = dict.fromkeys(files, Properties(compare=True))
    blocks = [Block(calls=(Call(function=name),), allow={"*": ("anything",)}) for name in functions]
    blocks[-1] = blocks[-1].model_copy(update={"files": files, "results": results})
    blocks[-1] = _with_checkers(blocks[-1], checkers)
    task = task.model_copy(update={"arguments": task.arguments or _stated_values(grader, task)})
    task = _with(task, blocks)
    _passing_verdict(grader, task)
    baseline = grader.baseline(grader.plan(task))
    checked = set(map(task.locate, checkers))
    compared = (found for name, found in baseline.outputs.items() if name not in checked)
    for path in (path for found in compared for path, one in found.items() if not one.stable):
        raise InputError(
            f"--by-result: two runs of the reference disagree on {path}. Give it a --checker."
        )
    if not checkers:
        return task
    # A checker vouches for less than a comparison does, so the request's values are checked too.
    calls = [_stated_call(task, name, baseline.uses) for name in functions]
    pairs = zip(blocks, calls, strict=True)
    return _with(task, [block.model_copy(update={"calls": (call,)}) for block, call in pairs])


def gaps(grader: Grader, task: Task) -> Iterator[str]:
    """What a recorded task leaves unchecked, and its author may not mean to."""
    plan, checked = grader.plan(task), str(task.arguments.values())
    compared = any(r.compare for one in plan.expectations for r in one.block.results.values())
    for site in () if compared else derive.read(task, plan.repository).sites:
        for one in site.arguments:
            plain = isinstance(one.value, str | int | float) and not one.name.isdigit()
            if plain and one.kind != "output" and not states(checked, one.value):
                stated = states(task.instruction, one.value)
                lack = "`arguments` lacks" if stated else "The instruction doesn't state"
                yield f"{lack} {one.name} {one.value}, so any value passes."
    known = {*plan.outputs, *grader.baseline(plan).inputs}
    for name in paths_in(task.instruction):
        exists = (
            plan.repository.named(posixpath.basename(name))
            or name in plan.repository.checkout.folders
        )
        if task.locate(name) not in known and not exists and "." in posixpath.basename(name):
            yield f"The instruction names {name}, which the reference neither reads nor writes."


def _passing_verdict(grader: Grader, task: Task) -> Verdict:
    grading = grader.grade_script(task, task.reference_script)
    if not grading.verdict.success:
        raise _failure(f"the reference fails: {grading.verdict.reason}", grading.log)
    return grading.verdict


def _failure(problem: str, log: str) -> InputError:
    return InputError("\n".join([problem, *log.splitlines()[-15:]]))


def _written_files(grader: Grader, task: Task) -> tuple[str, ...]:
    """Those that the request names, and the reference creates."""
    named, seconds = paths_in(task.instruction), task.limits.grade_seconds
    listing = Bash(f"ls -1d -- {shlex.join(named)} 2>/dev/null")
    with grader.factory.start(task, set_up=True) as sandbox:
        sandbox.write_file(task.script_path, task.reference_script)
        before, log, after = (
            sandbox.run(action, seconds).output
            for action in (listing, Bash("bash run.sh"), listing)
        )
    if not (files := tuple(n for n in named if n in after.split() and n not in before.split())):
        raise _failure("--by-result: the reference writes no file that the instruction names", log)
    return files


def _with_checkers(block: Block, checkers: Checkers) -> Block:
    files = tuple(dict.fromkeys([*block.files, *(name for name in checkers if name != STDOUT)]))
    return block.model_copy(update={"files": files, "results": block.results | checkers})


def _stated_call(task: Task, function: str, uses: Sequence[Use]) -> Call:
    """With the task's `arguments`, where the reference's first such call received them."""
    found: dict[str, Any] = {}
    own = (use.given for use in uses if function.endswith(use.title.removesuffix(".__init__")))
    for key, value in next(own, {}).items():
        name, _, attribute = key.partition(".")
        stated = any(matches(asked, value.plain) for asked in task.arguments.values())
        if stated and not (value.varies or value.default or "." in attribute):
            if attribute:
                found.setdefault(name, {"contains": {}})["contains"][attribute] = value.plain
            else:
                found[name] = value.plain
    return Call.model_validate({"function": function, "with": found})


def _with(task: Task, blocks: list[Block]) -> Task:
    return task.model_copy(update={"expect": tuple(blocks) if blocks[1:] else blocks[0]})


def _stated_values(grader: Grader, task: Task) -> dict[str, Any]:
    """The reference's values that the request states, and the files that it names."""
    repository, request = open_index(grader.factory.checkouts.of(task)), task.instruction
    found: dict[str, Any] = {}
    for site in derive.read(task, repository).sites:
        for argument in site.arguments:
            value, name = argument.value, " ".join(words(argument.name))
            if value is None or "$" in repr(value):
                continue
            switch = str(value).lower() in ("true", "false")
            if set(words(name)) <= set(words(request)) if switch else states(request, value):
                name = f"argument {name}" if name.isdigit() else name
                found[name if found.get(name, value) == value else f"{name} {len(found)}"] = value
    for path in paths_in(request):
        if path not in found.values() and states(task.reference, path):
            found[f"file {len(found) + 1}"] = path
    return found
