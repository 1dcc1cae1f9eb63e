name: Test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: scripts/test

  # The files left out need a pseudo-terminal, POSIX signals, or the languages' compilers.
  elsewhere:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    env:
      # The tests save their samples in Python's default encoding.
      PYTHONUTF8: "1"
    steps:
      # Before the next step, so that Windows gets the line endings that its users do.
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Leave line endings to each test's own repository
        run: git config --global core.autocrlf false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - run: python -m pip install torch==2.13.0 --editable ".[dev]"
      - run: sitdoc fetch --model base
      - run: mypy && mypy action
      - run: >-
          pytest -m "not linux"
          tests/test_{cases,check,discover,doubt,git,patch,portability}.py
          tests/test_{read,replace,settings,sync,views}.py
          tests/test_docs*.py
