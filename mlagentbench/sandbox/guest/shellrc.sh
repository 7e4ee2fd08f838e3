# shellcheck shell=bash
# Read by each new shell, after shell.py has set __mlab_folder.
set +H +o history
unset HISTFILE MAILCHECK
PS1='$ ' PS2='> '
# An interactive shell doesn't read this by itself, and run.sh's will.
[ ! -r "${BASH_ENV-}" ] || source "$BASH_ENV"

# What a new shell, or a fork, needs to carry on; state.py reads it.
__mlab_save() {
    \builtin declare -p
    \builtin declare -f
    \builtin alias -p
    \builtin umask -p
    \builtin printf '\\builtin cd -- %q\n#saved %s %s\n' "${PWD-/}" "$SHELLOPTS" "$BASHOPTS"
}

# The status goes first, so that saving overlaps with the host's work.
__mlab_report() {
    \builtin printf '%s\n' "$1" >|"$__mlab_folder/status"
    \builtin set +e +o posix
    \builtin unset PROMPT_COMMAND TMOUT
    __mlab_save >|"$__mlab_folder/state$2"
}

# Sets `$?`, and unlike a subshell needs no free process.
__mlab_return() { \builtin return "$1"; }

# With no job control, an interactive shell says nothing of a command that a signal ended.
__mlab_explain() {
    case $1 in
    132) \builtin echo "Illegal instruction" ;;
    134) \builtin echo "Aborted" ;;
    135) \builtin echo "Bus error" ;;
    136) \builtin echo "Floating point exception" ;;
    137) \builtin echo "Killed" ;;
    139) \builtin echo "Segmentation fault" ;;
    153) \builtin echo "File size limit exceeded" ;;
    esac >&2
}
trap '__mlab_explain "$?"' ERR

# An interactive shell drops the whole command when it gets SIGINT, but not if it thinks that a
# child handled the signal. A trap runs only once that child has gone.
trap '\builtin trap - INT; \builtin kill -INT $$' RTMIN+7
trap '{ __mlab_save; } >|"$__mlab_folder/state-exit" 2>/dev/null' EXIT

readonly __mlab_folder
readonly -f __mlab_save __mlab_report __mlab_return __mlab_explain
