"""The words that an agent sees after a step."""

from collections.abc import Sequence

from mlagentbench.records.actions import Observation
from mlagentbench.sandbox.sandbox import ActionResult

TIMED_OUT = 124
"""The exit code of an action that was stopped, as with timeout(1)."""

NO_ACTION = (
    "Your reply had no action, so nothing was run. Put a command between <execute_bash> and "
    "</execute_bash>, or Python between <execute_ipython> and </execute_ipython>. When run.sh is "
    "written, finish with <execute_bash>exit</execute_bash>. Nobody will answer questions, so carry on."
)
FINISHED = "[The episode is over.]"
ONE_AT_A_TIME = "[Only the first action in your reply was run.]"
LIMITS = {
    "max_steps": "[That was the last step. The episode is over.]",
    "max_time": "[The time is up. The episode is over.]",
    "sandbox_died": "[The sandbox died. The episode is over.]",
}

_NOTES = {
    "out_of_memory": "The sandbox ran out of memory, and a process was killed.",
    "over_disk": "The sandbox went over its disk limit, so all its processes were killed. Delete "
    "some files before you write more.",
    "jobs_killed": "No process could be started, so all the others were killed.",
    "forked_processes": "This sandbox was copied before this action. Background jobs and the "
    "kernel's variables are lost.",
    "forked_state": "This sandbox was copied before this action, and some of the shell's state was "
    "lost. Check its folder and variables.",
    "shell_ended": "The shell ended, as it does on exit, exec, or an error under set -e.",
    "shell_broken": "The shell could no longer report back, and was ended.",
    "shell_was_gone": "The shell had ended before this command.",
    "state_kept": "It was restarted with the same folder, variables and functions. Traps and "
    "the job list are lost.",
    "state_earlier": "It was restarted with the folder, variables and functions that it had after "
    "the previous command. Later changes, traps and the job list are lost.",
    "state_lost": "It was restarted afresh. Its folder, variables and functions are lost.",
    "no_shell": "No shell can be started: {problem}.",
    "kernel_died": "The kernel died. It will be restarted, and its variables are lost.",
    "kernel_killed": "The kernel ignored the interrupt. It will be restarted, and its variables "
    "are lost.",
    "kernel_was_gone": "The kernel had died before this cell. It was restarted, and its variables "
    "are lost.",
    "kernel_fallback": "The default Python can't run the kernel, so this is a spare one, which "
    "doesn't see the packages that pip installs.",
    "no_kernel": "No kernel can be started: {problem}.",
    "too_long": "The action is over 16 MB, so it was not run.",
    "nul_byte": "The action has a NUL character in it, so it was not run.",
}


def observe(result: ActionResult, seconds: float, undelivered: Sequence[str] = ()) -> Observation:
    notes = [_NOTES[name].format(problem=result.problem) for name in result.notes if name in _NOTES]
    exit_code = 1 if result.exit_code is None else result.exit_code
    if result.timed_out:
        exit_code = TIMED_OUT
        notes.insert(0, f"Timed out after {round(seconds, 1):g} s, and was stopped.")
    elif result.exit_code:
        notes.insert(0, f"Exit code {exit_code}.")
    elif not result.output.strip():
        notes.insert(0, "Done, with no output.")
    # A pipe hides an installer's exit code, and one that succeeds may have done without something.
    if result.exit_code or "error" in result.output.lower():
        notes += [f"A download failed: {cause.rstrip('.')}." for cause in undelivered[:3]]
    text = add_line(result.output, f"[{' '.join(notes)}]") if notes else result.output
    return Observation(text, exit_code, result.timed_out)


def add_line(text: str, line: str) -> str:
    return f"{text}{line}" if text.endswith("\n") or not text else f"{text}\n{line}"
