"""Runs a task's checker scripts, on copies of the outputs, in a sandbox that the agent never had."""

import base64
import posixpath
import shlex

from mlagentbench.grading.observe.events import Evidence
from mlagentbench.grading.plan import GradingPlan
from mlagentbench.records.actions import Bash
from mlagentbench.records.expect import STDOUT
from mlagentbench.sandbox.factory import SandboxFactory

_PRINTED = "/tmp/stdout"
_NO_SUCH_COMMAND = 127


def run_checkers(plan: GradingPlan, evidence: Evidence, factory: SandboxFactory) -> None:
    """Fills in `evidence.objections`."""
    task, checkers = plan.task, plan.checkers
    files = {
        path: content.whole
        for output in evidence.script.outputs.values()
        for path, content in output.contents.items()
        if content.whole
    }
    if STDOUT in checkers:
        files[_PRINTED] = base64.b64encode(evidence.log.encode(errors="replace")).decode()
    if not (checkers and files):
        return
    with factory.start(task, set_up=True) as sandbox:
        for path, encoded in files.items():
            folder, quoted = shlex.quote(posixpath.dirname(path)), shlex.quote(path)
            sandbox.run(
                Bash(f"mkdir -p {folder}; base64 -d >{quoted} <<<{shlex.quote(encoded)}"), 60
            )
        for name, script in checkers.items():
            path = shlex.quote(_PRINTED if name == STDOUT else task.locate(name))
            command = f"OUTPUT={path} bash -eo pipefail -c {shlex.quote(script)} </dev/null"
            done = sandbox.run(Bash(command), task.limits.grade_seconds)
            said = (
                done.output.strip().rpartition("\n")[2][:300]
                or f"it ended with status {done.exit_code}"
            )
            if done.exit_code != _NO_SUCH_COMMAND:
                evidence.objections[name] = said if done.exit_code != 0 else None
