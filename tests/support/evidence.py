"""Evidence from the scripts in tests/cases, stored so that judging can be tested with no sandbox.

`python -m tests.support.evidence` records the cases whose script, or what is watched of it, has
changed. After a change to the guest or the probe, add `--all`.
"""

import argparse
import functools
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from mlagentbench import Bash
from mlagentbench.env.state import EpisodeState
from mlagentbench.grading import grader
from mlagentbench.grading.derive.derive import DerivedChecks
from mlagentbench.grading.observe.events import EVENTS, Evidence, ScriptResult
from mlagentbench.grading.plan import make_plan
from mlagentbench.grading.results.baseline import Baseline
from mlagentbench.grading.source.index import open_index
from mlagentbench.records.actions import Observation, Step
from mlagentbench.records.base import digest
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.options import SandboxOptions
from mlagentbench.tasks.sources import Checkout
from mlagentbench.tasks.suite import load_suite
from tests.support import CASES, cases

SUITES = ("grader", "zoo")
_NAMES = {kind: name for name, kind in EVENTS.items()}


def stored(suite):
    """Each case's name, with what was recorded of it."""
    files = sorted((CASES / suite / "evidence").glob("*.jsonl"))
    return {
        one["name"]: one for file in files for one in map(json.loads, file.read_text().splitlines())
    }


def judge(suite, case, recorded):
    """The verdict of today's grader."""
    plan = _plan(suite, case, recorded)
    checkout = plan.repository.checkout
    evidence = Evidence(script=ScriptResult(**recorded["result"]), log=recorded["log"])
    evidence.objections |= recorded.get("objections", {})
    for event in recorded["events"]:
        unchanged = (
            {"source": checkout.read(event["same_as"]).decode("latin-1")}
            if "same_as" in event
            else {}
        )
        assert evidence.add(event | unchanged)
    history = [Step(Bash(code), Observation(text)) for code, text in recorded["history"]]
    submission = grader.Submission(plan.task, history)
    baseline = Baseline.model_validate_json(_baseline_file(suite, case["task"]).read_text())
    script, variables = case["script"], recorded["variables"]
    return grader.judge(plan, submission, script, evidence, variables, lambda: baseline)


def _baseline_file(suite, task):
    return CASES / suite / "evidence" / f"{task}.baseline.json"


def _record(suite, case, factory, judged):
    task, real = load_suite(CASES / suite / "tasks.yaml").get(case["task"]), grader.Grader(factory)
    with EpisodeState(task, factory.start(task), real, 9) as state:
        state.housekeep(Bash(task.setup))
        if "before" in case:
            state.step(Bash(case["before"]))
        state.sandbox.write_file(task.script_path, case["script"])
        state.grade()
    about = {"name": case["name"], "of": _fingerprint(case, real.plan(task))}
    for call in judged.call_args_list:
        plan, submission, _, evidence, variables, _ = call.args
        if submission.task is task:
            return about | {
                "derived": None if task.expect else _derived(plan),
                "history": [(step.code, step.observation.text) for step in submission.history],
                "variables": sorted(name for name in variables if name in case["script"]),
                **({"objections": evidence.objections} if evidence.objections else {}),
                "log": evidence.log[-2000:],
                "result": evidence.script.model_dump(mode="json", exclude_defaults=True),
                "events": [_event(event, plan.repository) for event in evidence.events],
            }
    # Nothing ran, so there is no evidence.
    return about


def _derived(plan):
    blocks = tuple(expectation.block for expectation in plan.expectations)
    derived = DerivedChecks(blocks=blocks, unbound=plan.unbound, traced=True)
    return derived.model_dump(mode="json", by_alias=True, exclude_defaults=True)


def _event(event, repository):
    fields = event.model_dump(mode="json", exclude={"at"}, exclude_defaults=True)
    for file in repository.sizes if fields.get("source") else ():
        if repository.read(file).decode("latin-1") == fields.get("source"):
            fields["same_as"] = file
            del fields["source"]
    return {"kind": _NAMES[type(event)], **fields}


def is_current(suite, case, recorded):
    return bool(recorded) and recorded["of"] == _fingerprint(case, _plan(suite, case, recorded))


def _fingerprint(case, plan):
    watched = vars(plan.watchlist()) | {"packages": sorted(plan.repository.packages)}
    assert not watched.pop("texts"), "what a script printed as progress is not stored"
    return digest(case["script"], case.get("before"), watched)


def _plan(suite, case, recorded):
    task = _suite(suite).get(case["task"])
    derived = recorded.get("derived") and DerivedChecks.model_validate(recorded["derived"])
    return make_plan(task, open_index(Checkout(task.repo.path)), derived)


@functools.cache
def _suite(name):
    return load_suite(CASES / name / "tasks.yaml")


def main(everything, sandbox):
    factory = SandboxFactory(SandboxOptions(sandbox=sandbox, network="registries"))
    for suite in SUITES:
        table, known, files = cases(f"{suite}/scripts.yaml"), stored(suite), {}
        new = [
            case
            for case in table
            if everything or not is_current(suite, case, known.get(case["name"], {}))
        ]
        with (
            mock.patch.object(grader, "judge", wraps=grader.judge) as judged,
            ThreadPoolExecutor(2) as pool,
        ):
            futures = [pool.submit(_record, suite, case, factory, judged) for case in new]
        known |= {future.result()["name"]: future.result() for future in futures}
        for case in table:
            name = f"{case['task']}.{'right' if case['success'] else 'wrong'}.jsonl"
            files.setdefault(name, []).append(
                json.dumps(known[case["name"]], separators=(",", ":"))
            )
        shutil.rmtree(folder := CASES / suite / "evidence", ignore_errors=True)
        folder.mkdir()
        for name, lines in files.items():
            (folder / name).write_text("\n".join([*lines, ""]))
        real = grader.Grader(factory)
        for task in {case["task"] for case in table}:
            baseline = real.baseline(real.plan(_suite(suite).get(task)))
            _baseline_file(suite, task).write_text(baseline.model_dump_json(exclude_defaults=True))
        print(f"{suite}: recorded {len(new)} of {len(table)} cases")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", dest="everything")
    parser.add_argument("--sandbox", default="bwrap")
    main(**vars(parser.parse_args()))
