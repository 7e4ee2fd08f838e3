"""The two rules of the ML-Bench paper, as published."""

from mlagentbench.grading import one_shot
from mlagentbench.grading.observe.events import ScriptResult
from mlagentbench.records.result import Parameters
from mlagentbench.records.task import Task

ONE_SHOT_SECONDS = 10


def paper_agent(ending: ScriptResult) -> bool:
    """run.sh exits 0, or is still running at the limit."""
    return not ending.exit_code


def paper_llm(task: Task, answer: str, ending: ScriptResult) -> bool:
    """The answer doesn't fail in time, holds every requested value, and is of the right type."""
    failed = bool(ending.exit_code) and ending.seconds < ONE_SHOT_SECONDS
    # The paper's harness picks the interpreter by its rule for types, and the wrong one fails.
    failed |= type_of(answer) != one_shot.language(answer)
    hits = parameters(task, answer)
    return not failed and hits.hit == hits.asked and has_the_type(task, answer)


def parameters(task: Task, answer: str) -> Parameters:
    hit = sum(str(value).lower() in answer.lower() for value in task.arguments.values())
    return Parameters(hit=hit, asked=len(task.arguments))


def has_the_type(task: Task, answer: str) -> bool:
    wanted = task.metadata.get("type", task.type) if task.published else task.type
    return bool(type_of(answer) == wanted)


def type_of(answer: str) -> str:
    return "bash" if ".py " in answer or ".sh " in answer else "python"
