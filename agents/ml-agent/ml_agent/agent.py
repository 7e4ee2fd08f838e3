"""Retrieve, rank, plan, generate. Every loop runs over a list of bounded length."""

import posixpath
import re
from collections.abc import Iterable

import bm25s

from mlagentbench import Episode, InputError, Repository

from .asking import ask

LISTED_FILES = 1000


def run(episode: Episode) -> None:
    for name, value in episode.options.items():
        if value < (least := int(name in ("repositories", "readmes"))):
            raise InputError(f"the option {name} must be at least {least}, not {value}")
    found = rank(episode, retrieve(episode))
    episode.note("ranking", [repository.name for repository in found])
    for repository in found:
        for readme in plan(episode, repository):
            if code := generate(episode, repository, readme):
                episode.answer(code, repository.name)
                return


def retrieve(episode: Episode) -> list[Repository]:
    _, arguments = ask(episode, "retrieve", {})
    query = " ".join(arguments.get("keywords") or [episode.instruction])
    candidates = episode.repositories
    texts = [f"{words(one.name)} " * 3 + main_readme(one) for one in candidates]
    *corpus, terms = bm25s.tokenize(
        [*texts, words(query)], stopwords="en_plus", return_ids=False, show_progress=False
    )
    scores = [0.0] * len(candidates)
    if terms and any(corpus):
        index = bm25s.BM25()
        index.index(corpus, show_progress=False)
        scores = list(index.get_scores(terms))
    order = sorted(range(len(candidates)), key=lambda number: -scores[number])
    return [candidates[number] for number in order[: episode.options["repositories"]]]


def rank(episode: Episode, found: list[Repository]) -> list[Repository]:
    """Any that the model leaves out come last."""
    if len(found) < 2:
        return found
    _, arguments = ask(episode, "rank", {one.name: description(one) for one in found})
    named = {one.name: one for one in found}
    order = known([*arguments.get("names", ()), *named], named)
    return [named[name] for name in order]


def plan(episode: Episode, repository: Repository) -> list[str]:
    """The READMEs to try, and none if it can't do the task. "" stands in for a missing README."""
    readmes = repository.readmes
    documents = {
        "its READMEs": "\n".join(readmes[:LISTED_FILES]),
        "its files": tree(repository),
        "its main README": main_readme(repository),
    }
    function, arguments = ask(episode, "plan", documents, name=repository.name)
    if function == "reject_repository":
        return []
    chosen = known(arguments.get("paths", ()), readmes) or readmes or [""]
    return chosen[: episode.options["readmes"]]


def generate(episode: Episode, repository: Repository, readme: str) -> str | None:
    documents = {readme: repository.read(readme)} if readme else {"its files": tree(repository)}
    for left in range(episode.options["files"], -1, -1):
        without = () if left else ("open_file",)
        function, arguments = ask(
            episode, "generate", documents, without, name=repository.name, may_open=bool(left)
        )
        if function != "open_file":
            return arguments.get("code")
        asked = arguments["path"]
        places = (posixpath.join(posixpath.dirname(readme), asked), asked)
        if paths := known(places, repository.files):
            documents[paths[0]] = repository.read(paths[0])
        else:
            documents[asked[:200]] = "There is no such file."
            documents["its files"] = tree(repository)
    return None


def known(given: Iterable[str], names: Iterable[str]) -> list[str]:
    """Those of `names` that were given, in the order given, however they were spelled."""
    exact = set(names)
    loose = {name.lower(): name for name in sorted(exact)}
    paths = (posixpath.normpath(one.strip()).lstrip("/") for one in given)
    matched = (path if path in exact else loose.get(path.lower()) for path in paths)
    return list(dict.fromkeys(filter(None, matched)))


def main_readme(repository: Repository) -> str:
    return "".join(map(repository.read, repository.readmes[:1]))


def tree(repository: Repository) -> str:
    return "\n".join(list(repository.files)[:LISTED_FILES])


def description(repository: Repository) -> str:
    """The start of the README, without its badges, links and markup."""
    noise = r"!\[[^\]]*\]|\]\([^)]*\)|<[^>]*>|https?://\S+|(?m:^\s*(\.\. |:\w+:).*)|[-=#*|\[\]`]{2,}|[#\[]"
    return " ".join(re.sub(noise, " ", main_readme(repository)[:20_000]).split())[:400]


def words(name: str) -> str:
    return f"{name} {name.replace('_', ' ')}"
