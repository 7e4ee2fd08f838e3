"""Finds the code in a one-shot reply, and makes a run.sh of it."""

import ast
import re
import textwrap

from mlagentbench.grading import syntax
from mlagentbench.records.base import digest
from mlagentbench.tasks.ml_bench import rows

_LONGEST = 500_000
_THOUGHT = re.compile(r"(?s)\A\s*<think>.*?(</think>|\Z)")
_BLOCK = re.compile(
    r"(?ms)(?:^|(?<=[:.] ))[ \t]*(```+|~~~+)[ \t]*([\w+-]*)[^\n`]*\n(.*?)(?:[ \t]*\1[`~]*[ \t]*$|\Z)"
)
_CODE_TAG = re.compile(r"(?i)(ba|z)?sh|shell.*|console|terminal|cmd|i?py(thon)?\d?")
_SENTENCE = re.compile(r"\**[A-Z][a-z']*(?:[,!.]? [^\n=]*)?[.:!?]\**")
_SPAN = re.compile(r"(`+)([^`\n]+)\1")


def code_in(reply: str) -> str:
    """Of several fenced blocks, those in the language of the longest. With none, all but the prose."""
    reply = _THOUGHT.sub("", re.sub(r"\r\n?", "\n", reply[:_LONGEST])).replace("\0", "")
    if _is_python(reply):
        return reply.strip()
    blocks = [(tag, textwrap.dedent(code).strip("\n")) for _, tag, code in _BLOCK.findall(reply)]
    blocks = [block for block in blocks if block[1].strip()]
    codes = [code for tag, code in blocks if _CODE_TAG.fullmatch(tag)]
    codes = codes or [code for tag, code in blocks if not tag] or [code for _, code in blocks]
    if codes:
        kind = language(max(codes, key=len))
        code = "\n".join(code for code in codes if language(code) == kind)
    else:
        code = _without_prose(reply)
    return (re.sub(r"(?m)^\$ ", "", code) if language(code) == "bash" else code).strip()


def language(code: str) -> str:
    return "python" if _is_python(code) else rows.language(code)


def script_for(code: str) -> str:
    """Python is run from a file in the task's folder, as the paper's harness does."""
    if language(code) == "bash":
        return f"{code}\n"
    end = f"END_{digest(code)[:8].upper()}"
    return f"cat > _answer.py <<'{end}'\n{code}\n{end}\npython _answer.py\n"


def _is_python(code: str) -> bool:
    tree = syntax.parse(code)
    return bool(tree and any(isinstance(n, ast.Import | ast.ImportFrom) for n in ast.walk(tree)))


def _without_prose(reply: str) -> str:
    lines = [line for line in reply.split("\n") if line.strip() not in ("```", "~~~")]
    is_code = [bool(line.strip()) and not _SENTENCE.fullmatch(line.strip()) for line in lines]
    if any(is_code):
        code = "\n".join(lines[is_code.index(True) : len(lines) - is_code[::-1].index(True)])
        whole = _SPAN.fullmatch(code.strip())
        return whole[2] if whole else textwrap.dedent(code)
    return max((text for _, text in _SPAN.findall(reply)), key=len, default=reply.strip())
