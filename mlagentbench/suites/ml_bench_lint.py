"""Finds the faults in a published row, by rule.

It reads the row alone, so that the flags are the same with or without the repository at hand.
"""

import ast
import re
import subprocess
import sys
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from mlagentbench.grading import paper, values
from mlagentbench.grading.derive import derive
from mlagentbench.grading.derive.binding import CONTRADICTS
from mlagentbench.grading.derive.knowable import CONTRADICTED
from mlagentbench.grading.source import syntax
from mlagentbench.grading.source.index import Function, SourceIndex
from mlagentbench.records.task import Task
from mlagentbench.tasks.instruction.mentions import other_number, squashed
from mlagentbench.tasks.ml_bench.catalogue import catalogue
from mlagentbench.tasks.sources import Checkout

_LANGUAGES = {"bash": "bash", "python": "Python"}
_LIBRARIES = {
    *sys.stdlib_module_names,
    *("PIL", "cv2", "jax", "matplotlib", "numpy", "pandas", "scipy", "sklearn", "tensorflow"),
    *("accelerate", "torch", "torchvision", "tqdm", "transformers"),
}
"""Where the catalogue doesn't name a repository's modules, any but these are taken for its own."""
_ANY_FUNCTION = f"def function({', '.join(f'argument{n}' for n in range(1, 20))}, **rest): pass"


def linted(task: Task) -> Task:
    """The task with a flag for each fault, written as `kind: reason`."""
    entry = catalogue().find(task.repo.git or "")
    modules = entry.modules if entry and task.type == "python" else ()
    parsed = derive.read(task, _Assumed(task, modules))
    flags = [
        *(f"does-not-parse: {why}" for why in _syntax_errors(task)),
        *(f"wrong-type: {why}" for why in _type_errors(task)),
        *_argument_faults(parsed),
        *_other_contradictions(parsed),
    ]
    return task.model_copy(update={"flags": (*task.flags, *dict.fromkeys(flags))})


def _syntax_errors(task: Task) -> Iterator[str]:
    if re.search(r"(?m)^```", task.reference):
        yield "the reference has a Markdown fence in it"
    elif task.type == "python":
        try:
            with warnings.catch_warnings(action="ignore"):
                ast.parse(task.reference)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            yield f"Python says: {str(error).replace('<unknown>, ', '')}"
    elif re.search(r"\s[\u2013\u2014]-?[a-z]", task.reference):
        yield "an option starts with a typeset dash"
    elif "<<" not in task.reference and re.search(
        r"(?m)^[A-Z][a-z]+\b[^=\n]*[:.!]$", task.reference
    ):
        yield "the reference has a line of prose in it"
    else:
        yield from _bash_errors(task.reference)


def parses(code: str, language: str) -> bool:
    return bool(syntax.parse(code)) if language == "python" else not list(_bash_errors(code))


def _bash_errors(code: str) -> Iterator[str]:
    """With -n, bash reads the text and runs none of it."""
    done = subprocess.run(["bash", "-n"], input=code.encode(), capture_output=True, env={})
    if done.returncode:
        yield done.stderr.decode(errors="replace").partition("\n")[0]


def _type_errors(task: Task) -> Iterator[str]:
    language, published = _LANGUAGES[task.type], task.metadata.get("type", task.type)
    if published != task.type:
        yield f"the reference is {language}, and the row says {_LANGUAGES.get(published, published)}"
    elif (taken := paper.type_of(task.reference)) != task.type:
        yield f"the reference is {language}, and the paper's rule takes it for {_LANGUAGES[taken]}"


def _argument_faults(parsed: derive.ParsedReference) -> Iterator[str]:
    task = parsed.task
    for key, value in task.arguments.items():
        why = parsed.bindings.unbound.get(key, "")
        start = f"'{key}' is {values.show(value)}, and"
        if why.startswith(CONTRADICTS):
            yield f"contradicts-arguments: {start} {why}"
        elif str(value).lower() not in task.reference.lower() and (why or _is_text(value)):
            yield f"contradicts-arguments: {start} the reference doesn't have that text"
        if why.startswith(CONTRADICTED):
            yield f"contradicts-instruction: {start} {why}"
        elif why and not why.startswith(CONTRADICTS):
            yield f"unbound-argument: {start} {why}"


def _is_text(value: object) -> bool:
    """Other values have many spellings, and being bound shows that the reference has one."""
    return isinstance(value, str) and values.as_number(value) is None


def _other_contradictions(parsed: derive.ParsedReference) -> Iterator[str]:
    """Numbers that the instruction asks for and the reference doesn't use, beyond `arguments`."""
    task, reported = parsed.task, parsed.bindings.unbound
    listed = {squashed(key) for key, why in reported.items() if why.startswith(CONTRADICTED)}
    for site in parsed.sites:
        names = [argument.name for argument in site.arguments if not argument.name.isdigit()]
        for argument in (one for one in site.arguments if squashed(one.name) not in listed):
            number = other_number(task.instruction, argument.name, argument.value, names)
            if number is not None and argument.name in names:
                given = f"{argument.name} {values.show(argument.value)}"
                said = f"{CONTRADICTED} {number.normalize():f}"
                yield f"contradicts-instruction: the reference has {given}, and {said}"


class _Scripts(dict[str, int]):
    def __contains__(self, file: object) -> bool:
        return str(file).endswith((".py", ".sh"))


class _Assumed(SourceIndex):
    """A repository that has every script that is run, and every name that is imported from it."""

    def __init__(self, task: Task, modules: Sequence[str]) -> None:
        super().__init__(Checkout(Path("/dev/null")))
        self.sizes, self._modules, self._inputs = _Scripts(), modules, task.inputs

    def named(self, name: str) -> list[str]:
        return [file for file in self._inputs if file.rpartition("/")[2] == name]

    def find_module(self, name: str, near: str) -> str | None:
        top = name.partition(".")[0]
        ours = top in self._modules if self._modules else top not in _LIBRARIES
        return f"{name.replace('.', '/')}.py" if top and ours and "__main__" not in name else None

    def find_function(self, name: str, near: str) -> Function | None:
        *package, last = name.split(".")
        inner = (
            [package.pop()]
            if package[1:] and package[-1][:1].isupper() and last[:1].islower()
            else []
        )
        file = self.find_module(".".join(package), near)
        return Function(file, ".".join([*inner, last])) if file else None

    def definitions(self, function: Function) -> list[syntax.FunctionNode]:
        return syntax.callables(ast.parse(_ANY_FUNCTION))["function"]
