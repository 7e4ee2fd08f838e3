"""How much observation slows a pure-Python training loop: graded time over plain time, in one run.

python benchmarks/probe.py [bwrap|docker]
"""

import statistics
import sys
from pathlib import Path

from mlagentbench import Bash, Task
from mlagentbench.grading.grader import Grader, Submission
from mlagentbench.sandbox.factory import SandboxFactory
from mlagentbench.sandbox.options import SandboxOptions
from mlagentbench.tasks.suite import load_suite

ROUNDS = 7
SCRIPT = "TIMEFORMAT=%R; time python train.py --epochs 9000 --out /tmp/$RANDOM$RANDOM >/dev/null"
CHECKS = {
    "the step function": {"function": "tinylearn.Classifier.step"},
    "the innermost function, with an argument": {
        "function": "tinylearn.Classifier.predict",
        "with": {"point": {"shape": [2]}},
    },
}


def main(backend: str = "bwrap") -> None:
    factory = SandboxFactory(SandboxOptions(sandbox=backend, network="none"))
    base = load_suite(Path(__file__).parent.parent / "tests/cases/grader/tasks.yaml").get("train")
    for name, call in CHECKS.items():
        task = Task.model_validate({**dict(base), "expect": {"entry": "train.py", "calls": [call]}})
        ratios = []
        with factory.start(task) as sandbox:
            sandbox.write_file(task.script_path, SCRIPT)
            for _ in range(ROUNDS):
                plain = float(sandbox.run(Bash("bash run.sh"), 600).output)
                grading = Grader(factory).grade(sandbox, Submission(task), last=False)
                assert grading.verdict.success, grading.verdict.reason
                ratios.append(float(grading.log) / plain)
        spread = f"from {min(ratios):.2f} to {max(ratios):.2f}; plain, {plain:.1f} s"
        print(f"watching {name}: {statistics.median(ratios):.2f} times ({spread})")


if __name__ == "__main__":
    main(*sys.argv[1:])
