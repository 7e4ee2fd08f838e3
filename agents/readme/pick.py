"""Runs in the sandbox: writes the README example that is most like the request to run.sh."""

import ast
import math
import re
import sys
import textwrap
from collections import Counter
from pathlib import Path

FENCED = re.compile(r"(?ms)^[ \t]*(```|~~~)[^\n]*\n(.*?)^[ \t]*\1")
INDENTED = re.compile(r"(?m)(?<=\n\n)(?:(?: {3,}|\t)[^\n]*\n+)+")
NOT_WORK = re.compile(r"(?m)\A\s*((pip3?|conda|uv|git|apt|brew) .*\s*)+\Z|^\s*@\w+\{")


def examples(text: str) -> list[str]:
    blocks = [found[2] for found in FENCED.finditer(text)]
    blocks += INDENTED.findall(FENCED.sub("", text) + "\n")
    scripts = (without_prompts(textwrap.dedent(block)).strip() for block in blocks)
    return [script for script in scripts if script and not NOT_WORK.search(script)]


def without_prompts(block: str) -> str:
    """In a transcript, only the lines after a prompt were typed."""
    typed = re.findall(r"(?m)^(?:\$|>>>|\.\.\.) (.*(?:(?<=\\)\n.*)*)", block)
    return "\n".join(typed) or block


def as_script(example: str) -> str:
    try:
        python = any(
            isinstance(n, ast.Call | ast.Import | ast.ImportFrom)
            for n in ast.walk(ast.parse(example))
        )
    except SyntaxError:
        python = False
    return f"python - <<'END_OF_PYTHON'\n{example}\nEND_OF_PYTHON\n" if python else f"{example}\n"


def words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{2,}|\d+(?:\.\d+)?", text.lower()))


def closest(candidates: list[str], request: str) -> str:
    """By the words that they share, with rare words counting for more."""
    counts = Counter(word for example in candidates for word in words(example))

    def score(example: str) -> float:
        shared = words(example) & words(request)
        weight = sum(math.log(1 + len(candidates) / counts[word]) for word in shared)
        return weight / math.log(3 + len(words(example)))

    return max(candidates, key=score)


def main(repository: str, script: str, request: str) -> None:
    folders = dict.fromkeys((Path(script).parent, Path(repository)))
    files = [
        file for folder in folders for file in sorted(folder.glob("[Rr][Ee][Aa][Dd][Mm][Ee]*"))
    ]
    texts = (file.read_text(errors="replace") for file in files if file.is_file())
    if candidates := [example for text in texts for example in examples(text)]:
        Path(script).write_text(as_script(closest(candidates, request)))
        print(Path(script).read_text())


if __name__ == "__main__":
    main(*sys.argv[1:])
