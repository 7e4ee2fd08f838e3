"""Splits a plain shell script into commands and words, keeping each word's place in the text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_TOKEN = re.compile(
    r"""(?P<skip>(?:[ \t]|\\\n)+|\#[^\n]*)
      | (?P<redirect>\d?(?:<<<|<<-?|[<>]&|>>|>\||[<>])|&>>?)
      | (?P<end>[\n;()]|&&?|\|\|?)
      | (?P<word>(?:\$\((?:[^()]|\([^()]*\))*\)|'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s;&|<>()'"\\])+)""",
    re.VERBOSE | re.DOTALL,
)
_PART = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^'"\\]+)""", re.DOTALL)
_VARIABLE = re.compile(r"(?<!\\)\$(?:(\w+)|\{(\w+)\})")
_TYPESET_DASH = re.compile(r"^[\u2013\u2014]-?(?=[a-z])")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int


@dataclass
class Command:
    words: list[Word] = field(default_factory=list)
    outputs: list[Word] = field(default_factory=list)
    document: Word | None = None
    """Its here-document."""


def commands(script: str) -> Iterator[Command]:
    """Variables that the script sets are filled in. Whatever else it computes stays as written."""
    variables: dict[str, str] = {}
    command, position, redirect = Command(), 0, ""
    waiting: list[tuple[Command, str]] = []
    line: list[Command] = []
    while position <= len(script):
        token = _TOKEN.match(f"{script}\n", position)
        position = token.end() if token else position + 1
        if token is None or token["skip"]:
            continue
        if token["redirect"]:
            redirect = token["redirect"]
        elif token["word"]:
            word = Word(_expand(_TYPESET_DASH.sub("--", token["word"]), variables), *token.span())
            assignment = _ASSIGNMENT.fullmatch(word.text)
            if redirect in ("<<", "<<-"):
                waiting.append((command, word.text))
            elif redirect in (">", ">>", ">|", "1>", "&>"):
                command.outputs.append(word)
            elif (
                assignment and not redirect and [w.text for w in command.words] in ([], ["export"])
            ):
                variables[assignment[1]] = assignment[2]
            elif not redirect:
                command.words.append(word)
            redirect = ""
        else:
            line.append(command)
            command = Command()
            if token["end"] == "\n":
                for owner, mark in waiting:
                    close = re.compile(rf"(?m)^\t*{re.escape(mark)}$").search(script, position)
                    end = close.start() if close else len(script)
                    owner.document = Word(script[position:end], position, end)
                    position = close.end() if close else len(script)
                yield from (done for done in line if done.words)
                waiting, line = [], []


def _expand(word: str, variables: dict[str, str]) -> str:
    def fill(text: str) -> str:
        return _VARIABLE.sub(lambda found: variables.get(found[1] or found[2], found[0]), text)

    return "".join(
        single + re.sub(r'\\(["$`\\])', r"\1", fill(double)) + escaped.strip("\n") + fill(plain)
        for single, double, escaped, plain in _PART.findall(word)
    )
