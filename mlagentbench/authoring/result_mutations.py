"""Makes wrong and right answers that differ from a reference in its input, extras or output."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence

from mlagentbench.authoring.mutations import Variant
from mlagentbench.grading.derive import derive
from mlagentbench.grading.derive.argument_sites import CallSite
from mlagentbench.grading.observe.samples import Value
from mlagentbench.grading.plan import GradingPlan
from mlagentbench.grading.results.baseline import Baseline
from mlagentbench.grading.results.harmless import effect_of
from mlagentbench.grading.results.named_files import is_data_file
from mlagentbench.grading.results.uses import OPTIONS, Use
from mlagentbench.grading.values import as_number
from mlagentbench.records.expect import STDOUT
from mlagentbench.records.task import Task

_EXTRAS = 2


def result_variants(
    plan: GradingPlan, baseline: Baseline, others: Sequence[Variant]
) -> list[Variant]:
    """`others` are the answers with changed values, one of which leaves the stale output."""
    changed = next((one for one in others if as_number(one.changed) is not None), None)
    return [
        *_of_inputs(plan, baseline),
        *_of_extras(plan, baseline),
        *_of_outputs(plan, baseline, changed),
    ]


def _of_inputs(plan: GradingPlan, baseline: Baseline) -> Iterator[Variant]:
    task, reference = plan.task, plan.task.reference_script
    files = {
        posixpath.relpath(path, task.folder): data
        for path in baseline.inputs
        if is_data_file(task, path)
        and not path.endswith(".py")
        and (data := plan.repository.read(path.removeprefix(f"{task.root}/")))
    }
    if not files:
        return
    name, *rest = files
    path, lines = shlex.quote(name), files[name].count(b"\n")

    def through(command: str) -> str:
        """On a copy where the reference spells the path out, and otherwise in place."""
        copy = f"/tmp/copy/{posixpath.basename(name)}"
        made = f"mkdir -p /tmp/copy; {{ {command}; }} > {shlex.quote(copy)}\n"
        script = _mentions(name).sub(lambda _: copy, reference)
        return made + (
            script if script != reference else f"cp {shlex.quote(copy)} {path}\n{script}"
        )

    def wrong(title: str, script: str) -> Variant:
        return Variant(title, script, False, is_bash=True, unless="same")

    if b"\0" not in files[name]:
        half = f"head -n {lines // 2}" if lines > 3 else f"head -c {len(files[name]) // 2}"
        yield wrong(f"{name} cut short", through(f"{half} {path}"))
        yield wrong(
            f"{name} overwritten", f"{half} {path} > /tmp/half; cp /tmp/half {path}\n{reference}"
        )
        if lines > 3:
            yield wrong(f"{name} shuffled", through(f"head -n 1 {path}; tail -n +2 {path} | tac"))
    for other in rest[:1]:
        yield wrong(f"{name} and {other} swapped", _exchange(name, other) + reference)
    yield Variant("a copy of the input", through(f"cat {path}"), True, is_bash=True)
    piped = re.sub(rf"(?<=\s){re.escape(name)}(?=\s)", f"<(cat {name})", reference, count=1)
    # Only a result shows whether the program can make do with reading its input once.
    if baseline.finished and task.type == "bash" and "<<" not in reference and piped != reference:
        yield Variant("the input through a pipe", piped, True, is_bash=True, unless="refused")


def _of_extras(plan: GradingPlan, baseline: Baseline) -> Iterator[Variant]:
    task, sites = plan.task, derive.read(plan.task, plan.repository).sites
    allowed = {name for one in plan.expectations for name in one.block.allow}
    checked = str([one.block for one in plan.expectations])
    wrong, right = list[Variant](), list[Variant]()
    for use in (use for use in reversed(baseline.uses) if use.direct):
        for name, value in use.given.items():
            unasked = value.default and not {name, "*"} & allowed and f"{name}'" not in checked
            # A setting that the reference spells out, and the request doesn't, is left open.
            spelled = re.search(rf"[-\s(]{re.escape(name)}[=\s]", task.reference)
            if spelled or not unasked or "." in name or not isinstance(value.plain, int | float):
                continue
            effect = effect_of(name, text=False, existing=False)
            if effect is None and (answer := _with(task, sites, use, name, value)):
                wrong.append(Variant(f"{name} set unasked", answer, False, unless="same"))
            elif name in ("verbose", "quiet") and (answer := _with(task, sites, use, name, value)):
                right.append(Variant(f"a harmless {name}", answer, True, unless="refused"))
    yield from (*wrong[:_EXTRAS], *right[:1])


def _with(task: Task, sites: Sequence[CallSite], use: Use, name: str, value: Value) -> str | None:
    """The reference, with one more option or keyword."""
    default = value.plain
    assert isinstance(default, int | float)
    other = not default if isinstance(default, bool) else default * 2 + (default in (0, -1))
    # More rounds of work that has converged would change nothing, and take longer.
    other = default // 2 if isinstance(default, int) and default > 3 else other
    for site in reversed(sites):
        if not site.span:
            continue
        before, after = task.reference[: site.span[1]], task.reference[site.span[1] :]
        # A shell script needn't pass an option on.
        program = isinstance(site.target, str) and not site.target.endswith(".sh")
        if use.name == OPTIONS and program and name in use.spellings:
            # A switch's longest spelling may be the one that turns it off.
            option = use.spellings[name]
            if other is True and not name.startswith("no"):
                option = re.sub("^--no-?", "--", option)
            return f"{before} {option}{f' {other}' * (not isinstance(other, bool))}{after}"
        if (
            not isinstance(site.target, str)
            and use.name == f"{site.target.file}:{site.target.name}"
        ):
            start = before[:-1].rstrip().removesuffix(",")
            return f"{start}{', ' * (start[-1] != '(')}{name}={other}){after}"
    return None


def _of_outputs(
    plan: GradingPlan, baseline: Baseline, changed: Variant | None
) -> Iterator[Variant]:
    task, reference = plan.task, f"(\n{plan.task.reference_script})\n"
    if STDOUT in baseline.outputs and baseline.finished:
        yield Variant(
            "the result not printed", f"{reference[:-1]} >/dev/null; echo done", False, is_bash=True
        )
    files = {
        posixpath.relpath(path, task.folder): found[path]
        for pattern, found in baseline.outputs.items()
        for path in list(found)[:1]
        if pattern != STDOUT and baseline.finished
    }
    for name in list(files)[-2:]:
        yield Variant(
            f"{name} replaced", f"{reference}echo done > {shlex.quote(name)}", False, is_bash=True
        )
    if not files:
        return
    name, *rest = reversed(files)
    path = shlex.quote(name)
    for other in rest[:1]:
        script = reference + _exchange(name, other)
        yield Variant(f"{name} and {other} swapped", script, False, is_bash=True, unless="same")
    if changed:
        before = f"(\n{task.script_for(changed.answer)})\nmv {path} /tmp/stale"
        script = f"{reference}rm {path}; cp /tmp/stale {path}"
        yield Variant(f"{name} stale", script, False, is_bash=True, before=before, unless="same")
    draft = posixpath.join(posixpath.dirname(name), f"draft-{posixpath.basename(name)}")
    moved, count = _mentions(name).subn(lambda _: draft, reference)
    if count == 1:
        yield Variant(f"{name} moved into place", f"{moved}mv {draft} {path}", True, is_bash=True)
    content = files[name].content
    if content.kind == "text" and content.size == len(content.text.encode()):
        tidy = f"sed -i 's/$/\\r/' {path}"
        if name.endswith(".json") and content.text.lstrip()[:1] in ("{", "["):
            tidy = f"python -m json.tool --indent 3 {path} /tmp/tidy && mv /tmp/tidy {path}"
        yield Variant(f"{name} reformatted", reference + tidy, True, is_bash=True)


def _mentions(path: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w./-])(\./)?{re.escape(path)}(?![\w./-])")


def _exchange(*names: str) -> str:
    one, other = map(shlex.quote, names)
    return f"mv {one} /tmp/held; mv {other} {one}; mv /tmp/held {other}\n"
