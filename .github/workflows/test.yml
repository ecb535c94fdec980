name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: make test

  test-real:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
      - run: make test-real

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Our own recipe passes
        uses: ./
        with:
          paths: conda.recipe
          base: none
          fail-on: note
      - name: A faulty sample
        id: faulty
        continue-on-error: true
        uses: ./
        with:
          paths: sample_recipes/bad-suppression/suppression-as-selector/faulty
          base: none
      - name: It failed, and for its finding
        env:
          OUTCOME: ${{ steps.faulty.outcome }}
          EXIT_CODE: ${{ steps.faulty.outputs.exit-code }}
        run: test "$OUTCOME" = failure && test "$EXIT_CODE" = 1
