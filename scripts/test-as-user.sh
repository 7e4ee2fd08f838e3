#!/bin/bash
# Run as root: installs a copy of this checkout as a user with no privileges, and runs the sandbox's
# tests and the wheel there on bubblewrap. The user gets control groups, as systemd would give them.
set -euo pipefail
cd "$(dirname "$0")/.."

id=54321
home=$(mktemp -d /var/tmp/user.XXXXXX)
groups=()
clean_up() {
    rm -rf "$home"
    for group in "${groups[@]}"; do find "$group" -depth -type d -delete; done
}
trap clean_up EXIT

/usr/bin/python3 -c 'import ensurepip' 2>/dev/null || scripts/install-system.sh python3-venv
mkdir -p "$home/checkout" "$home/.config/pip"
git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$home/checkout"
# Root's mirror settings are in files that the user can't read.
.venv/bin/pip config list | sed -nE "1i[global]
    s/^[^.]*\.((extra-)?index-url|cert|trusted-host)='(.*)'$/\1 = \3/p" |
    tac | awk '!seen[$1]++' | tac >"$home/.config/pip/pip.conf"
[ ! -e ~/.condarc ] || cp ~/.condarc "$home"
chown -R $id:$id "$home"

if [ -e /sys/fs/cgroup/cgroup.controllers ]; then
    groups=("/sys/fs/cgroup/${home##*/}")
    mkdir -p "${groups[0]}/tests"
    echo "+memory +pids +cpu" | tee /sys/fs/cgroup/cgroup.subtree_control \
        >"${groups[0]}/cgroup.subtree_control"
else
    for name in memory pids cpu; do
        own=$(sed -nE "s/^[0-9]+:([^:]*,)?$name(,[^:]*)?://p" /proc/self/cgroup)
        groups+=("/sys/fs/cgroup/$name$own/${home##*/}")
        mkdir -p "${groups[-1]}/tests"
    done
fi
chown -R $id:$id "${groups[@]}"

(
    for group in "${groups[@]}"; do echo $BASHPID >"$group/tests/cgroup.procs"; done
    cd "$home/checkout"
    exec setpriv --reuid $id --regid $id --clear-groups \
        env -u PYTHONPATH -u XDG_CACHE_HOME -u XDG_CONFIG_HOME -u MLAGENTBENCH_CACHE \
        HOME="$home" USER=$id PATH=/usr/local/bin:/usr/bin:/bin bash -ec '
        make install
        MLAGENTBENCH_BOOTSTRAP=1 .venv/bin/mlagentbench images build --sandbox bwrap
        .venv/bin/pytest -q -n 3 -m "not slow" -k "not docker and not engine" \
            --ignore-glob "*/test_labels.py" --ignore-glob "*/test_probe.py" \
            tests/backends tests/e2e/test_vector.py
        .venv/bin/pytest -q -n 3 -m slow -k "bwrap and apt_installs or a_kill_while" tests/backends
        git init --quiet && git add .
        scripts/test-install.sh wheel'
)
