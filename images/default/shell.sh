# shellcheck shell=bash
# Every bash reads this, so `conda activate` works in a script as it does after `conda init`.
source /opt/conda/etc/profile.d/conda.sh
micromamba() {
    case "${1-}" in
    activate | deactivate) conda "$@" ;;
    *) command micromamba "$@" ;;
    esac
}
mamba() { micromamba "$@"; }
