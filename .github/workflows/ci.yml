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
      - name: Allow bubblewrap its user namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run

  # The README's two commands, as an ordinary user, with none of the host's settings changed.
  newcomer:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        docker: [true, false]
    steps:
      - uses: actions/checkout@v4
      - name: With no Docker, meet AppArmor's limit, and run the command that doctor gives
        if: ${{ !matrix.docker }}
        run: |
          echo DOCKER_HOST=unix:///nowhere >>"$GITHUB_ENV"
          make install
          .venv/bin/mlagentbench doctor --sandbox bwrap --json |
            jq -r '.checks[] | select(.check == "bwrap").detail | split("`")[1] // empty' | bash -ex
      - run: make demo
      # With CI set, a missing back end or limit fails a test that would skip for a user.
      - run: env -u CI make test
