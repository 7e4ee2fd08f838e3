"""Reads the YAML that people write, however their editor saved it."""

import codecs
import os
import re
from pathlib import Path
from typing import Any

import yaml

from mlagentbench.records.errors import InputError

MAX_BYTES = 32 * 2**20
MAX_DEPTH = 32
MAX_VALUES = 2_000_000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# YAML 1.1 also reads `no`, `010`, `1:30` and dates as other things; here they stay text.
_SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]{0,99})",
    "float": r"[-+]?([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+][0-9]+)?",
    "merge": r"<<",
}
# A web page gives no-break spaces for indentation, and after a key's colon.
_PASTED_SPACES = re.compile(r"(?m)^[ \xa0]*(?:-[ \xa0]+)?[\w.-]+:\xa0|^[ \xa0]*\xa0(?:-\xa0)?")


class _YamlLoader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    yaml_implicit_resolvers = {
        None: [(f"tag:yaml.org,2002:{tag}", re.compile(f"({p})$")) for tag, p in _SCALARS.items()]
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    problem = f"the key '{key.value}' is given twice; remove one"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    """A text file in UTF-8, or in any encoding that a byte-order mark names, with Unix newlines."""
    try:
        with path.open("rb") as file:
            data = b"" if os.fstat(file.fileno()).st_size > limit else file.read(limit + 1)
            size = max(len(data), os.fstat(file.fileno()).st_size)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if size > limit:
        raise InputError(f"{path}: larger than the limit of {limit >> 20} MB; split it")
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8-sig")
    try:
        return re.sub(r"\r\n?", "\n", data.decode(encoding))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8; save the file as UTF-8") from None


def read_yaml(path: Path) -> list[Any]:
    """The documents in a YAML file, less the empty ones."""
    text = unfenced(read_text(path))
    try:
        return parse_yaml(text, str(path))
    except InputError:
        mended = _PASTED_SPACES.sub(lambda found: found[0].replace("\xa0", " "), text)
        if mended == text:
            raise
        return parse_yaml(mended, str(path))


def unfenced(text: str) -> str:
    """Data that was pasted with a Markdown fence around it. Line numbers stay as they were."""
    start = re.match(r"\s*```[\w-]*[ \t]*(?=\n)", text)
    if not (start and text.rstrip().endswith("\n```")):
        return text
    return "\n" * start[0].count("\n") + text.rstrip()[start.end() : -3]


def parse_yaml(text: str, where: str) -> list[Any]:
    try:
        _check_size(text, where)
        return [document for document in yaml.load_all(text, _YamlLoader) if document is not None]
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        tabs = " Indent with spaces, not tabs." if re.search(r"(?m)^ *\t", text) else ""
        colon = (
            " Put text with ': ' in it in quotes." if "mapping values" in str(error.problem) else ""
        )
        raise InputError(
            f"{where}{line}: not valid YAML: {error.problem}.{tabs or colon}"
        ) from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{where}: {str(error).removeprefix(where + ': ')}") from None


def _check_size(text: str, where: str) -> None:
    """Refuse, before anything is built, a file that nests too deeply or expands too far."""
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    total = 0
    for event in yaml.parse(text, _YamlLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = total - start
        elif isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in opened):
                raise InputError(f"{where}: the anchor '{event.anchor}' contains itself")
            total += sizes.get(event.anchor, 0)
        total += 1
        if len(opened) > MAX_DEPTH:
            raise InputError(f"{where}: nested deeper than the limit of {MAX_DEPTH} levels")
        if total > MAX_VALUES:
            raise InputError(f"{where}: expands past the limit of {MAX_VALUES:,} values")
