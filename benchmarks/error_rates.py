"""Each protocol's false accepts and false rejects on the scripts in tests/cases.

python benchmarks/error_rates.py [bwrap|docker]
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import yaml

from mlagentbench import Bash
from mlagentbench.authoring.validate import TaskCheck, Trial, error_rates
from mlagentbench.grading.grader import Grader, Submission
from mlagentbench.records.errors import TaskSetupError
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.options import SandboxOptions
from mlagentbench.tasks.suite import load_suite

CASES = Path(__file__).parent.parent / "tests/cases"
SETS = {
    "grader/scripts.yaml": CASES / "grader/tasks.yaml",
    "zoo/scripts.yaml": CASES / "zoo/tasks.yaml",
    "starter-scripts.yaml": "starter",
}


def main(backend: str = "bwrap") -> None:
    factory = SandboxFactory(SandboxOptions(sandbox=backend, network="registries"))
    grader = Grader(factory)

    def judge(job: tuple[dict[str, Any], str | Path]) -> Trial:
        case, task = job[0], load_suite(job[1]).get(job[0]["task"])
        try:
            sandbox = factory.start(task, set_up=True)
        # Some cases are about a task whose reference can't be run.
        except TaskSetupError:
            sandbox = factory.start(task)
        with sandbox:
            sandbox.run(Bash(case.get("before", "")), 600)
            sandbox.write_file(task.script_path, case["script"])
            verdict = grader.grade(sandbox, Submission(task), last=True).verdict
        about = {"name": case["name"], "answer": case["script"], "right": case["success"]}
        return Trial(**about, protocols=verdict.protocols, reason=verdict.reason)

    jobs = [
        (c, suite)
        for name, suite in SETS.items()
        for c in yaml.safe_load((CASES / name).read_text())
    ]
    with ThreadPoolExecutor(2) as pool:
        trials = tuple(pool.map(judge, jobs))
    rates = error_rates([TaskCheck(task="cases", status="ok", trials=trials)])
    for protocol in ("strict", "paper_agent"):
        print(protocol, rates[protocol])
    for trial in trials:
        if trial.misjudged:
            print(f"misjudged: {trial.name}: {trial.reason}")


if __name__ == "__main__":
    main(*sys.argv[1:])
