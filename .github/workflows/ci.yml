name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      # Ubuntu's own bubblewrap is too old to have overlays.
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: tools
          create-args: --channel conda-forge bubblewrap>=0.11
      - name: Allow bubblewrap
        run: |
          sudo ln -s "$MAMBA_ROOT_PREFIX/envs/tools/bin/bwrap" /usr/local/bin/bwrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: sudo --preserve-env=CI bash .ci/run
