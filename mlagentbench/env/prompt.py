"""The first observation of an episode."""

from mlagentbench.host.prompts import render_prompt
from mlagentbench.records.expect import alternatives
from mlagentbench.records.task import Task
from mlagentbench.sandbox.options import SandboxOptions

_SHOWN = {"repo": {"name"}, "instruction": True, "prefix_code": True, "type": True, "limits": True}


def make_prompt(task: Task, max_steps: int, options: SandboxOptions, *, tags: bool = True) -> str:
    """Without `tags`, it leaves out how to act, for an agent that has tools of its own."""
    # The template gets these fields and no others, so it can't give the answer away.
    shown = task.model_dump(include=_SHOWN)  # type: ignore[arg-type]
    shown.update(root=task.root, folder=task.folder, script_path=task.script_path)
    shown.update(stand_ins=task.stand_ins and task.stand_ins.description)
    blocks = (block for one in alternatives(task.expect or ()) for block in one)
    shown.update(long=any(block.progress for block in blocks))
    hosts = [host for host in options.allow_hosts if not options.offline]
    network = {"reach": options.reach, "hub": options.has_hub(task), "hosts": hosts}
    return render_prompt(
        "env/prompt.md.j2", task=shown, max_steps=max_steps, network=network, tags=tags
    )
