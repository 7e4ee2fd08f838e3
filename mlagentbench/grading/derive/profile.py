"""What a profile of the reference showed."""

from collections import Counter
from typing import Any

from mlagentbench.grading.derive.argument_sites import Argument, CallSite
from mlagentbench.grading.observe.events import (
    CallCounts,
    Direct,
    Evidence,
    Globals,
    Module,
    Parsed,
    only,
)
from mlagentbench.grading.observe.options import normal
from mlagentbench.grading.source import integrity
from mlagentbench.grading.source.index import Function, SourceIndex

Chain = tuple[Function, ...]

_INNER = 2
_REPEATED = 10
"""A function that returns this often is a step of the work, and not the whole of it."""


class Profile:
    def __init__(self, evidence: Evidence, repository: SourceIndex, root: str) -> None:
        self.evidence = evidence
        self.ran = not evidence.script.exit_code
        """It ended well, or was still going at the limit."""
        code = integrity.Integrity(repository, root, evidence)
        versions = code.ours(only(Module, evidence.events))
        self._files = {path: v.file for path, v in versions.items() if v.kept >= v.tolerance}
        self._repository = repository
        self.work: Counter[Chain] = Counter()
        """The calls made under each chain of functions, at any depth."""
        self.returns: Counter[Chain] = Counter()
        for report in {
            event.process: event for event in only(CallCounts, evidence.events)
        }.values():
            for names, calls, returns in report.chains:
                chain = tuple(filter(None, (self._function(*name) for name in names)))
                for depth in range(1, len(chain) + 1):
                    self.work[chain[:depth]] += calls
                self.returns[chain] += returns if self._function(*names[-1]) else 0

    @property
    def spelled_values(self) -> dict[str, Any]:
        reports = only(Parsed, self.evidence.events)
        return {
            k: v for report in reports for option in report.options for k, v in option[2].items()
        }

    def defaults(self, site: CallSite) -> list[Argument]:
        """The options of the site's program that the reference leaves out."""
        typed = {argument.name for argument in site.arguments}
        found = {
            max(spellings, key=len): value
            for report in only(Parsed, self.evidence.events)
            for files in [set(map(self._files.get, report.files)) - {None}]
            # A shell script's options are those of the programs that it starts.
            if site.target in files or (files and not str(site.target).endswith(".py"))
            for _, _, spellings in report.options
            if spellings and not typed & set(spellings)
            for value in [spellings[max(spellings, key=len)]]
        }
        for report in only(Parsed, self.evidence.events):
            # Hydra and its like give settings that have no spellings.
            if site.target in set(map(self._files.get, report.files)) and not any(
                o[2] for o in report.options
            ):
                found |= {name: value for name, value, _ in report.options if not name.isdigit()}
        for script in only(Globals, self.evidence.events):
            if self._files.get(script.file) == site.target:
                known = self._repository.constants(str(site.target))
                found |= {name: value for name, value in script.values.items() if name in known}
        found = {
            name: value for name, value in found.items() if normal(name) not in map(normal, typed)
        }
        return [Argument("default", name, value) for name, value in found.items()]

    def direct_calls(self) -> list[CallSite]:
        """The calls that the reference's own code made, with the values that it computed."""
        return [
            CallSite(
                self._as_inherited(function, call),
                [Argument("parameter", *item) for item in call.arguments.items()],
            )
            for call in only(Direct, self.evidence.events)
            if (function := self._function(call.file, call.function))
        ]

    def phases(self, entry: str | None, others: list["Profile"]) -> list[Chain]:
        """The functions that do the work: the heaviest, and the heaviest method.

        They are taken from as far out as can be, where options are least likely to change what is
        called. But the entry's own functions only pass the work on, so it is looked for below them.
        """
        chains = self._shared(others)
        inner = [c for c in chains if all(_passes_on(f, entry) for f in c[:-1]) and not _builds(c)]
        wrappers = {c[:-1] for c in inner if 2 * self._under(c[:-1], inner) > self.work[c[:-1]]}
        top = [c for c in inner if c not in wrappers and (len(c) == 1 or c[:-1] in wrappers)]
        if entry:
            top = [c for c in top if self._belongs(c, entry)]
        methods = [c for c in top if "." in c[-1].name]
        heaviest = [max(group, key=self.work.__getitem__) for group in (top, methods) if group]
        return [
            c
            for c in dict.fromkeys(heaviest)
            if entry is None or 10 * self.work[c] >= self.work[heaviest[0]]
        ]

    def step(self, phases: list[Chain], others: list["Profile"]) -> tuple[Function, int] | None:
        """The outermost function that the work repeats, and how many returns show progress."""
        for phase in reversed(phases):
            steps = [
                chain
                for chain in self._shared(others)
                if chain[: len(phase)] == phase
                and self.returns[chain] >= _REPEATED
                and 3 * self.work[chain] >= self.work[phase]
            ]
            if steps:
                step = min(steps, key=lambda chain: (len(chain), -self.work[chain]))
                return step[-1], min(_REPEATED, self.returns[step] // _REPEATED)
        return None

    def around(self, phases: list[Chain]) -> list[Function]:
        """What leads to the work, the heavy functions that it calls, and its objects' constructors."""
        inner = [
            chain
            for phase in phases
            for chain in sorted(self.work, key=lambda chain: (len(chain), chain))
            if chain[: len(phase)] == phase != chain and 3 * self.work[chain] >= self.work[phase]
        ]
        outer = [function for phase in phases for function in phase]
        names = (f"{f.file}:{f.name.rpartition('.')[0]}" for f in outer if "." in f.name)
        built = filter(None, (self._repository.find_function(name, ".") for name in names))
        leading = (function for phase in phases for function in phase[:-1])
        return [*(chain[-1] for chain in inner[:_INNER]), *built, *leading]

    def still_does_the_work_of(self, reference: "Profile") -> bool:
        """False for a run that lost its main switch, such as --do_train, and did next to nothing."""
        own, whole = (sum(n for c, n in t.work.items() if len(c) == 1) for t in (self, reference))
        called = {chain[-1] for chain in self.work}
        heavy = {chain[-1] for chain, calls in reference.work.items() if 2 * calls > whole}
        return self.ran and bool(own) and (heavy <= called or 5 * own >= whole)

    def _as_inherited(self, function: Function, call: Direct) -> Function:
        file, name = call.owner or ("", "")
        asked = f"{self._files.get(file)}:{name}.{function.name.rpartition('.')[2]}"
        found = self._repository.find_function(asked, ".") if file in self._files else None
        return found if found and found == function else function

    def _belongs(self, chain: Chain, entry: str) -> bool:
        """Whether it ran in a process that loaded the entry, for references with several."""
        modules = only(Module, self.evidence.events)
        loaders = {module.process for module in modules if self._files.get(module.file) == entry}
        family = {p.number for number in loaders for p in self.evidence.family(number)}
        return any(
            self._function(*name) == chain[-1]
            for report in only(CallCounts, self.evidence.events)
            if report.process in family
            for names, _, _ in report.chains
            for name in names[-1:]
        )

    def _under(self, parent: Chain, chains: list[Chain]) -> int:
        return sum(self.work[chain] for chain in chains if chain[:-1] == parent)

    def _shared(self, others: list["Profile"]) -> list[Chain]:
        called = [{chain[-1] for chain in other.work} for other in others]
        return sorted(c for c in self.work if all(c[-1] in functions for functions in called))

    def _function(self, path: str, name: str) -> Function | None:
        function = Function(self._files.get(path, ""), name)
        return function if function.file and self._repository.definitions(function) else None


def _passes_on(function: Function, entry: str | None) -> bool:
    return function.file == entry or function.name.endswith(".__call__")


def _builds(chain: Chain) -> bool:
    return any(function.name.endswith("__init__") for function in chain)
