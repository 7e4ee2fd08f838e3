"""Reads a bash reference: which of the repository's programs it runs, and with what."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

from mlagentbench.grading.derive import python
from mlagentbench.grading.derive.argument_sites import Argument, CallSite
from mlagentbench.grading.derive.shell_lexer import Command, Word, commands
from mlagentbench.grading.observe.options import is_flag, is_setting
from mlagentbench.grading.source.index import SourceIndex
from mlagentbench.records.task import Task

_LAUNCHER = re.compile(
    r"python[\d.]*|bash|sh|torchrun|accelerate|deepspeed|mpirun|horovodrun|perl|Rscript"
    r"|nohup|time|timeout|env|exec|conda|micromamba|uv|poetry"
)
_PACKAGING = ("entry_points.txt", "pyproject.toml", "setup.cfg", "setup.py")


def read(task: Task, repository: SourceIndex, parsed: Mapping[str, Any]) -> list[CallSite]:
    """`parsed` has each spelling's value as the program parsed it, where that was seen."""
    sites: list[CallSite] = []
    folder = task.folder
    for command in commands(task.reference):
        first, *rest = command.words
        near = posixpath.relpath(folder, task.root)
        if first.text == "cd" and rest:
            folder = posixpath.normpath(posixpath.join(folder, rest[0].text))
        elif found := _find_entry(command.words, near, task.root, repository):
            entry, position = found
            words = command.words[position + 1 :]
            source = repository.read(entry).decode(errors="replace")
            site = CallSite(entry, list(_arguments(words, source, parsed)))
            site.span = (first.start, command.words[-1].end)
            site.arguments += [
                Argument("output", "output", w.text, (w.start, w.end)) for w in command.outputs
            ]
            sites.append(site)
        elif first.text == "tee" and sites:
            files = [word for word in rest if not is_flag(word.text)]
            sites[-1].arguments += [
                Argument("output", "output", w.text, (w.start, w.end)) for w in files
            ]
        elif code := _inline_python(command):
            # Its values keep their places only if the shell's quoting has changed nothing.
            offset = task.reference.find(code.text, code.start)
            sites += python.read(code.text, near, repository, offset if offset >= 0 else None)
    return sites


def _inline_python(command: Command) -> Word | None:
    texts = [word.text for word in command.words]
    if not posixpath.basename(texts[0]).startswith("python"):
        return None
    return command.words[texts.index("-c") + 1] if "-c" in texts[:-1] else command.document


def _find_entry(
    words: list[Word], near: str, root: str, repository: SourceIndex
) -> tuple[str, int] | None:
    launched = _LAUNCHER.fullmatch(posixpath.basename(words[0].text))
    for position, word in enumerate(words if launched else words[:1]):
        if position and words[position - 1].text == "-m":
            if word.text in ("pip", "venv"):
                return None
            module = repository.find_module(f"{word.text}.__main__", near)
            entry = module or repository.find_module(word.text, near)
        else:
            entry = posixpath.normpath(posixpath.join(near, word.text)).removeprefix(f"{root}/")
            runs = position == 0 or entry.endswith((".py", ".sh", ".pl", ".R")) or position == 1
            if not (runs and entry in repository.sizes):
                entry = _console_script(word.text, repository)
        if entry:
            return entry, position
        if word.text in ("-c", "-", "install"):
            return None
    return None


def _console_script(name: str, repository: SourceIndex) -> str | None:
    if not re.fullmatch(r"\w[\w.-]*", name):
        return None
    pattern = rf"""(?<![\w.-]){re.escape(name)}["']?\s*=\s*["']?([\w.]+):\w+"""
    for file in (file for kind in _PACKAGING for file in repository.named(kind)):
        if found := re.search(pattern, repository.read(file).decode(errors="replace")):
            return repository.find_module(found[1], ".")
    return None


def _arguments(words: list[Word], source: str, parsed: Mapping[str, Any]) -> Iterator[Argument]:
    position, rest = 0, list(words)
    while rest:
        word = rest.pop(0)
        whole = (word.start, word.end)
        name, equals, value = word.text.partition("=")
        if equals and (is_flag(name) or re.fullmatch(r"\+*[\w.]+", name)):
            yield Argument("option", name, value, (word.start + len(name) + 1, word.end), whole)
        elif is_flag(word.text):
            free = next((n for n, later in enumerate(rest) if is_flag(later.text)), len(rest))
            count = _arity(word.text, [w.text for w in rest[:free]], source, parsed)
            taken, rest = rest[:count], rest[count:]
            texts = [w.text for w in taken]
            span = (taken[0].start, taken[-1].end) if taken else None
            given = texts[0] if len(texts) == 1 else texts or True
            yield Argument("option", word.text, given, span, (word.start, (span or whole)[1]))
        elif is_setting(word.text) and rest:
            setting = rest.pop(0)
            span = (setting.start, setting.end)
            yield Argument("option", word.text, setting.text, span, (word.start, setting.end))
        else:
            position += 1
            yield Argument("option", str(position), word.text, whole, whole)


def _arity(flag: str, following: list[str], source: str, parsed: Mapping[str, Any]) -> int:
    """How many of the words after a flag are its own, and not positional arguments."""
    declared = re.search(rf"""["']{re.escape(flag)}["'](?:[^()]|\([^()]*\))*""", source)
    text, value = declared[0] if declared else None, parsed.get(flag)
    if isinstance(value, list):
        return min(len(following), max(1, len(value)))
    if isinstance(value, bool) or re.search(r"store_(true|false|const)|is_flag", text or ""):
        return int(following[:1] != [] and following[0].lower() in ("true", "false", "0", "1"))
    several = flag not in parsed and (text is None or "nargs" in text)
    return len(following) if several else min(1, len(following))
