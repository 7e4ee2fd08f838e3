"""Finds the code in a one-shot reply, and makes a run.sh of it."""

import ast
import itertools
import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from mlagentbench.grading.source import syntax
from mlagentbench.records.base import digest
from mlagentbench.tasks.ml_bench import rows

_LONGEST = 500_000
# Some chat templates open the thought themselves, so only its end is in the reply.
_NOT_THE_ANSWER = re.compile(r"(?s)\A.*</think>|\A\s*<think>.*|(</s>|<\|\w+\|>)\s*\Z|\0")
_OPENING = re.compile(r"(```+|(?m:^[ \t]*)~~~+)[ \t]*")
_TAG = re.compile(
    r"([\w+-]*)([ \t]+(\{|\w+=\")[^\n]*)?[ \t]*\n|(bash|sh|python(?= (import|from) )) +"
)
_CODE_TAG = re.compile(r"(?i)(ba|z)?sh|shell.*|console|terminal|cmd|i?py(thon)?\d?")
_OUTPUT_FOLLOWS = re.compile(r"(?i)\b(outputs?|prints?|results?|see)\b[^.\n]*:\W*\Z")
_SET_UP = re.compile(r"\s*(#.*|(\w+ -m )?(pip3?|conda|apt(-get)?|git|cd|source|export) .*)?")
_PROSE = re.compile(
    r"(\d+\. |[-*] ).*|\**(?!(True|False|None)\b)([A-Z][a-z']*|OK)([,!.:]?\** (?![-=(]).*)?[.:!?]\**"
    r"|(Note|Explanation): .*"
)
_SPAN = re.compile(r"(`+)([^`\n]+)\1")


class _CodeBlock(NamedTuple):
    before: str
    tag: str
    code: str


def code_in(reply: str) -> str:
    """Of several fenced blocks, those in the language of the main one. With none, all but the prose."""
    reply = _NOT_THE_ANSWER.sub("", re.sub(r"\r\n?", "\n", reply[:_LONGEST]))
    if _is_python(reply):
        return reply.strip()
    blocks = [block for block in _blocks(reply) if block.code.strip()]
    chosen = (
        [block for block in blocks if _CODE_TAG.fullmatch(block.tag)]
        or [block for block in blocks if not (block.tag or _OUTPUT_FOLLOWS.search(block.before))]
        or blocks
    )
    codes = [
        _as_typed(code) for code in [block.code for block in chosen] or [_without_prose(reply)]
    ]
    work = [code for code in codes if not all(map(_SET_UP.fullmatch, code.split("\n")))]
    kind = language(max(work or codes, key=len))
    return "\n".join(code for code in codes if language(code) == kind).strip()


def language(code: str) -> str:
    return "python" if _is_python(code) else rows.language(code)


def script_for(code: str) -> str:
    """Python is run from a file in the task's folder, as the paper's harness does."""
    if language(code) == "bash":
        return f"{code}\n"
    end = f"END_{digest(code)[:8].upper()}"
    return f"cat > _answer.py <<'{end}'\n{code}\n{end}\npython _answer.py\n"


def _is_python(code: str) -> bool:
    """`python <<END` parses too, as a shift."""
    tree = None if rows.HERE_DOCUMENT.search(code) else syntax.parse(code)
    return bool(tree and any(isinstance(n, ast.Import | ast.ImportFrom) for n in ast.walk(tree)))


def _blocks(reply: str) -> Iterator[_CodeBlock]:
    end = 0
    while opening := _OPENING.search(reply, end):
        before, mark = reply[end : opening.start()], opening[1].strip()
        tag = _TAG.match(reply, opening.end())
        start, name = (tag.end(), tag[1] or tag[4] or "") if tag else (opening.end(), "")
        closings = re.compile(rf"(?m)^[ \t]*{mark}+|{mark}+(?=[ \t.]*$| [A-Za-z])").finditer(
            reply, start
        )
        closing = _outermost(list(itertools.islice(closings, 3)), reply, start)
        last = before.rstrip().rpartition("\n")[2].strip()
        # A model that was given the opening fence writes only the closing one.
        if not (end or closing or name) and last and not _PROSE.fullmatch(last):
            yield _CodeBlock("", "", _without_prose(before))
            return
        code = reply[start : closing.start() if closing else None]
        yield _CodeBlock(before[-200:], name, textwrap.dedent(code).strip("\n"))
        end = closing.end() if closing else len(reply)


def _outermost(closings: list[re.Match[str]], reply: str, start: int) -> re.Match[str] | None:
    """A program may have a fenced block in one of its strings."""
    whole = (one for one in closings if _is_python(textwrap.dedent(reply[start : one.start()])))
    return next(whole, next(iter(closings), None))


def _as_typed(code: str) -> str:
    """Of a transcript, only what follows the prompts. Of a notebook's cell, what its kernel isn't for."""
    if code.lstrip().startswith(">>> "):
        return "\n".join(re.findall(r"(?m)^(?:>>>|\.\.\.) ?(.*)", code))
    if code.lstrip().startswith("$ "):
        return "\n".join(re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)", code))
    if _is_python(bare := re.sub(r"(?m)^[!%]pip .*\n", "", code)):
        return bare
    return re.sub(r"(?m)^(\$ |!(?=\w))", "", code) if language(code) == "bash" else code


def _without_prose(reply: str) -> str:
    lines = [line for line in reply.split("\n") if line.strip() not in ("```", "~~~")]
    is_code = [bool(line.strip()) and not _is_prose(line) for line in lines]
    if any(is_code):
        code = "\n".join(lines[is_code.index(True) : len(lines) - is_code[::-1].index(True)])
        whole = _SPAN.fullmatch(code.strip())
        return whole[2] if whole else textwrap.dedent(code)
    return max((text for _, text in _SPAN.findall(reply)), key=len, default=reply.strip())


def _is_prose(line: str) -> bool:
    return bool(_PROSE.fullmatch(line.strip()) or re.fullmatch(r"[A-Z][a-z]* [\w ]*`.+`", line))
