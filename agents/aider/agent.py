import os
import shlex
import shutil
from typing import Any

from aider import main, models, repomap

from mlagentbench import Bash, Episode
from mlagentbench.agent.adapters import CLIENT_SECONDS, put_under_git, remind

FLAGS = [
    *("--no-analytics", "--no-check-update", "--no-show-release-notes", "--no-show-model-warnings"),
    *("--no-auto-commits", "--no-dirty-commits", "--no-gitignore", "--no-detect-urls"),
    *("--no-pretty", "--no-fancy-input", "--yes-always", f"--timeout={CLIENT_SECONDS}"),
    *(f"--{name}-history-file={os.devnull}" for name in ("chat", "input")),
]
AFTER_COMMANDS = (
    "That is the output. Carry on, or reply with no edit and no command if you are done."
)
FROM_THE_TOP = "\n\nYour shell has been moved to {path}. Name the files that you edit from there."


def make_coder(episode: Episode) -> Any:
    # Its map of the repository needs git, and its cache doesn't belong among the task's files.
    has_git = bool(shutil.which("git"))
    if has_git:
        put_under_git(episode)
    repomap.RepoMap.TAGS_CACHE_DIR = os.path.expanduser("~/tags")
    # With nothing here, it downloads a table of prices.
    models.model_info_manager.content = {"": {}}
    flags = [*FLAGS, "--git" if has_git else "--no-git", f"--model=openai/{episode.model}"]
    # For a model that it doesn't know, it picks "whole", in which it can't run commands.
    own = models.Model(f"openai/{episode.model}").edit_format.replace("whole", "diff")
    flags.append(f"--edit-format={episode.options['edit_format'] or own}")
    episode.housekeep(f"cd {shlex.quote(episode.repo_path)}")
    os.chdir(episode.repo_path)
    coder = main.main(flags, return_coder=True)
    if isinstance(coder, int | None):
        raise RuntimeError("Aider would not start")
    return coder


def run(episode: Episode) -> None:
    coder, ran, edited = make_coder(episode), list[str](), list[str]()
    write_text, mentions = coder.io.write_text, coder.check_for_file_mentions

    def run_commands(commands: str, group: object) -> str:
        """Whole, where Aider would ask first, and then run each line by itself."""
        ran.append(commands)
        return f"Output from {commands.strip()}\n{episode.step(Bash(commands)).text}\n"

    def edit(path: str, content: str) -> None:
        write_text(path, content)
        edited.append(path)
        episode.report("edit", {"path": str(path), "content": content}, f"Applied edit to {path}")

    def add_mentioned(text: str) -> Any:
        """Adding a file throws the reply away, so it is done only for one that has no code."""
        return None if "```" in text else mentions(text)

    coder.check_for_file_mentions = add_mentioned
    coder.handle_shell_commands, coder.io.write_text = run_commands, edit
    message = episode.task_prompt + FROM_THE_TOP.format(path=episode.repo_path)
    while True:
        answered = coder.run(with_message=message)
        if coder.num_exhausted_context_windows and not answered:
            return
        if not ran and os.path.exists(episode.script_path):
            return
        message = AFTER_COMMANDS if ran else remind(episode, as_step=not edited)
        ran.clear()
        edited.clear()
