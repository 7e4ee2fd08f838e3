"""Finds the files and folders that a request speaks of."""

import posixpath
import re

from mlagentbench.grading.source.index import SourceIndex
from mlagentbench.records.task import Task

_CODE = (".py", ".pyc", ".sh", ".yaml", ".yml", ".cfg", ".ini", ".toml", ".md")


def is_data_file(task: Task, path: str) -> bool:
    """As against the repository's code and settings, which an agent may edit."""
    return path.startswith(tuple(map(task.locate, task.inputs))) or not path.endswith(_CODE)


def paths_in(text: str) -> list[str]:
    """The words that have a slash or an ending."""
    words = (word.rstrip("./") for word in re.findall(r"[\w./~+-]+", text))
    return list(dict.fromkeys(word for word in words if re.search(r"\w/\w|\w\.[A-Za-z]", word)))


def named_inputs(task: Task, repository: SourceIndex) -> list[str]:
    """From the sandbox's root. They needn't exist, and only those that the reference opens count."""
    asked = [
        value for value in task.arguments.values() if isinstance(value, str) and value.strip("./")
    ]
    found = list(map(task.locate, paths_in(task.instruction)))
    for name in (*paths_in(task.instruction), *asked):
        folders = (one for one in repository.checkout.folders if posixpath.basename(one) == name)
        found += [f"{task.root}/{path}" for path in (*repository.named(name), *folders)]
    found += map(task.locate, (*asked, *task.inputs))
    return [path for path in dict.fromkeys(found) if path.startswith(f"{task.root}/")]
