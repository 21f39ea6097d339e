name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # As root, to install servers and to mount a full disk.
      - run: sudo env "PATH=$PATH" bash .ci/run

  wheels:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - run: pipx install uv
      - run: .ci/wheels

  # The installed package, and the tests that need no server, terminal or signal.
  systems:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"] # Kùzu, and off Linux its fork
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install . hypothesis pytest pytest-xdist
      - run: yaad demo
      - run: >-
          pytest -n auto tests/cli tests/freshness tests/impact tests/recall tests/sessions
          tests/store/test_history.py tests/store/test_paths.py tests/write
