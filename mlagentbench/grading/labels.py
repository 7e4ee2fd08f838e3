"""Gives a failure one of the paper's labels. The first rule that matches wins.

Unlike a verdict, a label may rest on what the script says and prints, and on the trajectory.
"""

import ast
import posixpath
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from mlagentbench.grading.checks import CheckResults
from mlagentbench.grading.observe.diff import FileChanges
from mlagentbench.grading.observe.events import Crash, Evidence, Module, only
from mlagentbench.grading.plan import GradingPlan
from mlagentbench.grading.results import tokens
from mlagentbench.grading.source import syntax
from mlagentbench.records.actions import Step
from mlagentbench.records.verdict import Cause, Label

_SYNTAX = r"\b(Syntax|Indentation|Tab)Error\b|: syntax error|unexpected EOF while looking|: bad substitution"
# Some programs raise NameError themselves, for a choice that they don't know.
_UNDEFINED = r"^(NameError: .*(not defined|free variable)|UnboundLocalError\b)"
_BAD_OPTION = (
    r"(?i)unrecognized arguments?|no such option|invalid choice|unknown (command line )?(flag|option)"
    r"|ambiguous option|arguments are required|missing (option|argument)|invalid \w+ value"
    r"|invalid value for|expected one argument|unexpected keyword argument|no such command"
    r"|missing \d+ required"
)
_MISSING = (
    r"(?i)can't open file|no such file or directory|no module named|command not found"
    r"|cannot import name|file .* not found|does not exist|no matching distribution"
)
_NO_PACKAGE = r"(?i)no module named|command not found|cannot import name|no matching distribution"
_SHELL_LINE = r"\s*(!|(python[\d.]*|pip3?|cd|export|bash|sh|conda|source|apt-get|mkdir) +[^=(\s])"
_SHELL_OWN = {
    *("_", "BASH", "BASH_SOURCE", "EUID", "HOSTNAME", "IFS", "LINENO", "OLDPWD", "PIPESTATUS"),
    *("PPID", "PWD", "RANDOM", "SECONDS", "UID", "PYTHONPATH", "LD_LIBRARY_PATH"),
}


@dataclass(frozen=True)
class Diagnosis:
    label: Label
    reason: str
    evidence: str | None
    cause: Cause = "no-script"


def label_missing(path: str, files: FileChanges, history: Sequence[Step]) -> Diagnosis:
    """For an episode that left no run.sh, or a blank one."""
    # In the wrong place, or in the right place under another ending.
    renamed = [name for name in files.changed if name.rpartition("/")[2].startswith("run.")]
    endings = (".py", ".bash", ".sh.txt")
    if strays := [*files.strays, *(name for name in renamed if name.endswith(endings))]:
        return Diagnosis(
            "E1", f"run.sh belongs at {path}, and was written to {strays[0]}", strays[0]
        )
    attempts = [step for step in history if "run.sh" in step.code]
    if attempts and (line := _find(_SYNTAX, attempts[-1].observation.text)):
        return Diagnosis(
            "E4", "the last attempt to write run.sh had a syntax error", line, "syntax-error"
        )
    idle = sum(step.action is None for step in history)
    how = f"steps taken: {len(history)}; with no action: {idle}"
    return Diagnosis("E5", f"there is no run.sh at {path}, or it is blank", how)


@dataclass(frozen=True)
class FailedScript:
    """A run.sh that ran and failed, with all that is known about it."""

    plan: GradingPlan
    script: str
    evidence: Evidence
    results: CheckResults
    history: Sequence[Step]
    variables: Collection[str]
    """The names that are set when run.sh starts."""

    def label(self) -> Diagnosis:
        first = self.results.failures[0].cause or "missing-step"
        rules: tuple[tuple[Label, Cause | None, Callable[[], tuple[str, str] | None]], ...] = (
            ("E1", "wrong-language", self._wrong_language),
            ("E4", "syntax-error", self._bad_syntax),
            ("E3", "unset-variable", self._unset_variable),
            ("E3", "missing-file", self._badly_joined_path),
            ("E1", "hard-coded", self._hard_coded),
            ("E3", None, self._option_after_usage),
            ("E2", None, self._unknown_or_missing),
            ("E1", "missing-step", self._never_tried),
        )
        for label, cause, rule in rules:
            if decided := rule():
                return Diagnosis(label, *decided, cause or _cause_in(decided[1]) or first)
        return Diagnosis("E2", self._reason, self._observed, first)

    @property
    def _reason(self) -> str:
        struck = (f" ({name.replace('_', ' ')})" for name in self.evidence.script.limits)
        return f"{self.results.failures[0].reason}{''.join(struck)}"

    @property
    def _observed(self) -> str:
        check = self.results.failures[0]
        return f"{check.name}: expected {check.expected}, observed {check.observed}"

    @property
    def _errors(self) -> str:
        """The log, with the errors that the script may have kept out of it."""
        crashes = only(Crash, self.evidence.events)
        return "\n".join([self.evidence.log, *(f"{c.error}: {c.message}" for c in crashes)])

    def _wrong_language(self) -> tuple[str, str] | None:
        tree = syntax.parse(self.script)
        python = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef, ast.Call)
        complaint = _find(r"^run\.sh: line \d+: ", self.evidence.log)
        if complaint and tree and any(isinstance(node, python) for node in ast.walk(tree)):
            return "run.sh holds Python, and bash runs it", complaint
        if _find(r"^run\.sh: line \d+: (import|from): command not found", self.evidence.log):
            return "run.sh holds Python, and bash runs it", complaint or ""
        for crash in only(Crash, self.evidence.events):
            if re.match(_SHELL_LINE, crash.line):
                return "a shell command was given to Python", crash.line.strip()[:300]
        return None

    def _bad_syntax(self) -> tuple[str, str] | None:
        if line := _find(_SYNTAX, self._errors):
            return f"a syntax error: {line}", line
        if slip := re.search(r"(?m)^[^#\n]*(\r|\\[ \t]+)$", self.script):
            what = (
                "has Windows line endings" if slip[1] == "\r" else "has a space after a backslash"
            )
            return f"run.sh {what}, so {self._reason}", repr(slip[0][-200:])
        if line := _find(_UNDEFINED, self._errors):
            return f"an undefined name: {line}", line
        return None

    def _unset_variable(self) -> tuple[str, str] | None:
        if line := _find(r": unbound variable$", self._errors):
            return f"run.sh uses a variable that is not set: {line}", line
        code = re.sub(
            r"(?ms)<<-?\s*(['\"])(\w+)\1.*?^\s*\2$|'[^'\n]*'|(?<!\S)#[^\n]*", "", self.script
        )
        # A sourced file, or an activated environment, can set anything.
        if re.search(r"(?m)(^|[;&|]\s*)\s*(source|\.|eval|conda activate) ", code):
            return None
        line = _find(f"{_MISSING}|{_BAD_OPTION.removeprefix('(?i)')}", self._errors)
        for name in re.findall(r"(?<!\\)\$\{?([A-Za-z_]\w*)(?![\w:=?+-])", code):
            assigned = re.search(rf"\b{name}\+?=|\b(for|read|select)\b[^\n;]* {name}\b", code)
            blank = any("''" in failure.observed for failure in self.results.failures)
            if (line or blank) and not (assigned or name in self.variables or name in _SHELL_OWN):
                return f"run.sh uses ${name}, which is not set", line or self._observed
        return None

    def _badly_joined_path(self) -> tuple[str, str] | None:
        """A missing path that ends in a real file's name, and doubles or drops a part of its way."""
        line = _find(_MISSING, self._errors) or ""
        root = self.plan.task.root
        for path in re.findall(r"[\w.~+-]*/[\w./~+-]*", line):
            missing = self.plan.task.locate(path)
            for file in self.plan.repository.sizes:
                real = f"{root}/{file}"
                if missing != real and missing.endswith(posixpath.basename(file)):
                    glued = missing.replace("/", "") == real.replace("/", "")
                    parts = missing.split("/")
                    doubled = (
                        set(parts) == set(real.split("/")) and len(parts) > real.count("/") + 1
                    )
                    if glued or doubled:
                        return f"the path {path} is badly joined; the file is {real}", line
        return None

    def _hard_coded(self) -> tuple[str, str] | None:
        """An output is there, and is the script's own text, or no program can have made it."""
        wrong = {check.name for check in self.results.failures if check.kind in ("file", "output")}
        worked = self.results.has_result or self.results.failures[0].kind == "code"
        idle = not (self._ran_anything or _find(_MISSING, self._errors))
        for path, output in self.evidence.script.outputs.items():
            name = posixpath.relpath(path, self.plan.task.folder)
            held = [token for one in output.contents.values() for token in tokens.of_text(one.text)]
            typed = bool(held) and tokens.in_order(held, tokens.of_text(self.script))
            if (typed and (name in wrong or not worked)) or (idle and output.size):
                return f"the output is not a result of this run: {self._reason}", self._observed
        return None

    def _option_after_usage(self) -> tuple[str, str] | None:
        rejected = _find(_BAD_OPTION, self._errors)
        for failure in self.results.failures:
            name = failure.name
            spelled = rf"(?<![\w-]){re.escape(name)}(?![\w-])"
            unused = failure.kind == "option" and not re.search(spelled, self.script)
            for step in self.history if name.startswith("-") else ():
                text = step.observation.text
                usage = re.search(r"(?i)\busage:", text)
                shown = _find(spelled, text) if usage or rejected else None
                bad_choice = usage and rejected and re.search(spelled, rejected)
                if shown and (unused or bad_choice):
                    return (
                        f"{name} is still wrong, though the agent was shown it",
                        rejected or shown,
                    )
        return None

    def _unknown_or_missing(self) -> tuple[str, str] | None:
        first = self.results.failures[0]
        line = _find(_BAD_OPTION, self._errors) or _find(_MISSING, self._errors)
        if line and first.kind in ("entry", "end", "call"):
            said = line.partition(": ")[2] in self._reason
            return self._reason if said else f"{self._reason}: {line}", line
        return (self._reason, self._observed) if first.kind == "option" else None

    def _never_tried(self) -> tuple[str, str] | None:
        return None if self._ran_anything else (self._reason, self._observed)

    @property
    def _ran_anything(self) -> bool:
        """Some of the repository's code ran, or may have run unseen."""
        modules = only(Module, self.evidence.events)
        tried = any(module.file.startswith(f"{self.plan.task.root}/") for module in modules)
        used = any(invocation.our_files for invocation in self.results.invocations)
        hidden = any(process.unobserved for process in self.evidence.processes.values())
        return used or hidden or tried or self.evidence.script.left_running


def _cause_in(line: str) -> Cause | None:
    causes: dict[str, Cause] = {
        _BAD_OPTION: "unknown-option",
        _NO_PACKAGE: "missing-package",
        _MISSING: "missing-file",
    }
    return next((cause for pattern, cause in causes.items() if re.search(pattern, line)), None)


def _find(pattern: str, text: str) -> str | None:
    """The last line that matches."""
    lines = (line for line in reversed(text.splitlines()) if re.search(pattern, line[:2000]))
    return next((line.strip()[:300] for line in lines), None)
