"""Reads the YAML that people write, however their editor saved it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from mlagentbench.host.text_files import MAX_BYTES, read_text, unfenced
from mlagentbench.records.errors import InputError

MAX_DEPTH = 32
MAX_VALUES = 2_000_000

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


def read_yaml(path: Path) -> list[Any]:
    """The documents in a YAML file, less the empty ones."""
    text = unfenced(read_text(path))
    try:
        return parse_yaml(text, str(path))
    except InputError:
        fixed = _PASTED_SPACES.sub(lambda found: found[0].replace("\xa0", " "), text)
        if fixed == text:
            raise
        return parse_yaml(fixed, str(path))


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


@dataclass
class _Extent:
    """Of a node, with each alias in it written out."""

    start: Any
    values: int = 1
    characters: int = 0
    levels: int = 0
    children: int = 0
    after_merge_key: bool = False

    def add(self, child: "_Extent") -> None:
        self.values += child.values
        self.characters += child.characters
        # The keys that `<<` brings, from a mapping or a list of them, join this mapping's own.
        merged = self.after_merge_key * (1 + isinstance(child.start, yaml.SequenceStartEvent))
        self.levels = max(self.levels, 1 + child.levels - merged)
        self.children += 1
        is_key = isinstance(self.start, yaml.MappingStartEvent) and self.children % 2 == 1
        # In quotes, or with a tag, it is only text.
        is_plain = (
            isinstance(child.start, yaml.ScalarEvent)
            and child.start.implicit[0]
            and not child.start.tag
        )
        self.after_merge_key = is_key and is_plain and child.start.value == "<<"


def _check_size(text: str, where: str) -> None:
    """Refuse, before anything is built, a file that nests too deeply or expands too far."""
    anchors: dict[str | None, _Extent] = {}
    opened = [_Extent(None)]
    for event in yaml.parse(text, _YamlLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append(_Extent(event, levels=1))
        elif isinstance(event, yaml.AliasEvent):
            if any(outer.start.anchor == event.anchor for outer in opened[1:]):
                raise InputError(f"{where}: the anchor '{event.anchor}' contains itself")
            opened[-1].add(anchors.get(event.anchor) or _Extent(event))
        elif isinstance(event, yaml.ScalarEvent | yaml.CollectionEndEvent):
            scalar = getattr(event, "value", None)
            node = opened.pop() if scalar is None else _Extent(event, characters=len(scalar))
            anchors[node.start.anchor] = node
            opened[-1].add(node)
        # The first of `opened` stands for the file, which is no level of its own.
        if max(len(opened), opened[0].levels, opened[-1].levels) - 1 > MAX_DEPTH:
            raise InputError(f"{where}: nested deeper than the limit of {MAX_DEPTH} levels")
        if opened[-1].values > MAX_VALUES:
            raise InputError(f"{where}: expands past the limit of {MAX_VALUES:,} values")
        if opened[-1].characters > MAX_BYTES:
            raise InputError(f"{where}: expands past the limit of {MAX_BYTES >> 20} MB")
