name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v3
      - uses: actions/cache@v6
        with:
          path: ~/.cache/yisp-ci/tools
          key: tools-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('.ci/run') }}
      # The runner image has a Chromium build at /usr/bin/chromium, so .ci/run does not install Ubuntu's snap.
      # No AppArmor profile covers that build, and without one it cannot create the user namespace for its sandbox.
      - name: Allow Chromium's sandbox
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          chromium --headless --dump-dom about:blank
      - run: .ci/run
