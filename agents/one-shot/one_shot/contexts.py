"""The four contexts of ML-LLM-Bench."""

import functools
import re
from collections.abc import Iterator

import bm25s

from mlagentbench import Episode, Repository

from .fitting import Part

SENTENCES = 10
STRIDE = 5
"""Windows overlap by half, so that no example is only ever seen cut in two."""
README_BYTES = 32 * 2**20
CODE = (".py", ".sh", ".bash")
# A fenced block is one sentence, however long.
SENTENCE = re.compile(r"(?s)\s*(?:```.*?(?:```|\Z)|\S.*?(?:[.!?](?=\s)|(?=\n\s*\n|```)|\Z))")


def parts_of(episode: Episode) -> list[Part]:
    [repository], kind = episode.repositories, episode.options["context"]
    if kind == "oracle":
        return [_text("", episode.passage or "")]
    if kind == "retrieval":
        return _retrieved(repository, episode.instruction)
    paths = repository.readmes
    if kind == "code":
        paths += sorted(repository.files, key=lambda path: not path.endswith(CODE))
    return [
        Part(_heading(path), repository.files[path], functools.partial(repository.read, path))
        for path in dict.fromkeys(paths)
    ]


def _retrieved(repository: Repository, instruction: str) -> list[Part]:
    windows = list(_windows(repository))
    texts = [f"{path} {text}" for path, text in windows]
    *corpus, query = bm25s.tokenize(
        [*texts, instruction], stopwords="en_plus", return_ids=False, show_progress=False
    )
    best = 0
    if query and any(corpus):
        index = bm25s.BM25()
        index.index(corpus, show_progress=False)
        best = index.get_scores(query).argmax()
    return [_text(_heading(path), text) for path, text in windows[best : best + 1]]


def _windows(repository: Repository) -> Iterator[tuple[str, str]]:
    left = README_BYTES
    for path in repository.readmes:
        sentences = SENTENCE.findall(text := repository.read(path, min(left, 2**20)).rstrip())
        for start in range(0, max(len(sentences) - SENTENCES + STRIDE, bool(sentences)), STRIDE):
            yield path, "".join(sentences[start : start + SENTENCES]).strip("\n")
        if (left := left - len(text)) <= 0:
            return


def _heading(path: str) -> str:
    return f"==> {path} <==\n"


def _text(heading: str, text: str) -> Part:
    data = text.encode(errors="replace")
    return Part(heading, len(data), lambda limit: data[:limit].decode(errors="ignore"))
