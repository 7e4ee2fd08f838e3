# shellcheck shell=bash
# Activation changes the calling shell, so these names have to be functions.
micromamba() {
    case "${1-}" in
    activate | deactivate)
        local changes
        changes=$(command conda shell "$@" --shell bash) && eval "$changes"
        ;;
    *) command conda "$@" ;;
    esac
}
conda() {
    case "${1-}" in
    # Scripts written for conda proper start with one of these, and here there is nothing to do.
    init | shell.bash) ;;
    *) micromamba "$@" ;;
    esac
}
mamba() { conda "$@"; }
