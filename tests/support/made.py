"""Stored runs whose results are made up, for what only reads them."""

import json

from mlagentbench.env.trajectory import Trajectory
from mlagentbench.records.actions import Bash, Observation, Step
from mlagentbench.records.chat import Reply, Tokens
from mlagentbench.records.result import Result, Run, Seconds, Settings
from mlagentbench.records.verdict import Check, Protocols
from mlagentbench.runs.reader import episode_folder


def make_run(folder, outcomes, *, cost=0.01, text="text", steps=1, suite="made", **settings):
    """`outcomes` has a letter for each of a task's attempts.

    P is a pass, a digit is that label, ! is an error, - is not runnable, and a dot is not run.
    """
    settings = {"agent": folder.name, "model": "m", **settings}
    made = Settings(agent_digest="", sandbox="bwrap", network="none", max_steps=30, **settings)
    digests, repeats = {task: task for task in outcomes}, max(map(len, outcomes.values()))
    run = Run(
        created="2026-01-01T00:00:00+00:00",
        suite=suite,
        repeats=repeats,
        settings=made,
        versions={},
        images={},
        tasks=digests,
        requests=digests,
    )
    folder.mkdir(parents=True)
    (folder / "run.json").write_text(run.model_dump_json())
    files = {
        "run.sh": f"script {text}",
        "grade.log": f"log {text}",
        "changes.diff": f"+diff {text}",
    }
    files["trajectory.json"] = json.dumps(_trajectory(text, steps, cost))
    for task, letters in outcomes.items():
        for attempt, letter in enumerate(letters, 1):
            if letter != ".":
                (episode := episode_folder(folder, task, attempt)).mkdir(parents=True)
                result = _result(made, task, attempt, letter, cost, text, steps)
                for name, content in {**files, "result.json": result.model_dump_json()}.items():
                    (episode / name).write_text(content)
    return folder


def tasks(letters):
    """One attempt at each of as many tasks as there are letters."""
    return {f"t-{number}": letter for number, letter in enumerate(letters)}


def _result(settings, task, attempt, letter, cost, text, steps):
    passed = letter == "P"
    check = Check(
        kind="option", name="--lr", expected=f"want {text}", observed=f"got {text}", passed=passed
    )
    verdict = {
        "status": "graded",
        "ended_by": "exit",
        "success": passed,
        "protocols": Protocols(strict=passed, paper_agent=letter in "P1"),
        "label": None if passed else f"E{letter}",
        "cause": None if passed else "wrong-value" if letter == "2" else "no-script",
        "strength": "completed" if passed else None,
        "reason": text,
        "checks": (check,),
        "checks_source": "written",
        "grader_version": "1",
        "patches": (),
    }
    if letter in "!-":
        verdict = {"status": "error" if letter == "!" else "not_runnable", "error": text}
    return Result(
        task=task,
        repo=task.rpartition("-")[0],
        attempt=attempt,
        agent=settings.agent,
        model=settings.model,
        privileges=settings.privileges,
        type="bash",
        tags=(text[:60],),
        cost_usd=cost,
        steps=steps,
        seconds=Seconds(model=2, actions=1),
        **verdict,
    )


def _trajectory(text, steps, cost):
    trajectory, tokens = Trajectory("made", "1", "m", f"prompt {text}"), Tokens(input=900, output=7)
    reply = Reply(
        text=f"thought {text}",
        tool_calls=(),
        message={},
        finish_reason="stop",
        tokens=tokens,
        cost_usd=cost and cost / steps,
    )
    for _ in range(steps):
        trajectory.add_reply([], None, reply)
        trajectory.add_step(Step(Bash(f"action {text}"), Observation(f"seen {text}", 0)))
    return trajectory.document(tokens, cost)
