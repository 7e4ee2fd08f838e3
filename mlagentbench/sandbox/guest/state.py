"""Turns what a shell saved into a script that puts another shell in the same state."""

import re

_MAX_BYTES = 16 * 2**20
_BASH_OWN = (
    rb"(?m)^declare -\S+ (BASH(OPTS|PID)?|BASH_(ALIASES|ARG[CV]0?|CMDS|COMMAND|LINENO|MONOSECONDS"
    rb"|REMATCH|SOURCE|SUBSHELL|TRAPSIG|VERSINFO|VERSION)|__mlab\w*|COMP_WORDBREAKS|DIRSTACK"
    rb"|EPOCH(REALTIME|SECONDS)|E?UID|FUNCNAME|GROUPS|HISTCMD|LINENO|PIPESTATUS|PPID|PWD|S?RANDOM"
    rb"|SECONDS|SHELLOPTS|SHLVL|_)(=.*)?\n"
)
_OUR_FUNCTIONS = rb"(?ms)^__mlab\w+ \(\) \n.*?^}\n(declare -fr \w+\n)?"
_LASTING_OPTIONS = {b"allexport", b"noclobber", b"noglob", b"nounset", b"pipefail"}


def restorer(*files: str) -> bytes | None:
    """The script for the first of `files` that was written to its end."""
    for path in files:
        try:
            with open(path, "rb") as file:
                body, mark, options = file.read(_MAX_BYTES).rpartition(b"\n#saved ")
        except OSError:
            continue
        if mark and options.count(b"\n") == 1 and len(options.split()) == 2:
            set_options, shell_options = (names.split(b":") for names in options.split())
            # First, because a function may need extglob to be parsed, even if that is off now.
            before = b"shopt -s extglob %s\n" % b" ".join(shell_options)
            after = [b"\n\\builtin set -o " + name for name in _LASTING_OPTIONS & {*set_options}]
            after += [b"\n\\builtin shopt -u extglob"] * (b"extglob" not in shell_options)
            body = re.sub(_OUR_FUNCTIONS, b"", re.sub(_BASH_OWN, b"", body))
            return before + body + b"".join(after) + b"\n\\builtin true\n"
    return None
