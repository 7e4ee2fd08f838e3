#!/bin/bash
# Installs an outside agent's npm `package`, which is mounted read-only beside the tools.
set -euo pipefail
home=$TOOLS/agent

# An agent's hooks call the gateway with curl, which a task's image may lack.
micromamba create --yes --always-copy --prefix $home nodejs=24 curl
export PATH=$home/bin:$PATH
npm install --global --prefix $home --userconfig npmrc --cache /tmp/npm-cache \
    --no-audit --no-fund --no-update-notifier "$(cat package)"
rm -rf $home/include
