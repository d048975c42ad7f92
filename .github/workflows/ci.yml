name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
      - name: Get the SARIF schema
        run: |
          curl -fsSL -o "$RUNNER_TEMP/sarif.json" https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json
          echo "SARIF_SCHEMA=$RUNNER_TEMP/sarif.json" >> "$GITHUB_ENV"
      - run: bash .ci/run

  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - run: go test ./...

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - id: ocvet
        uses: ./
        with:
          path: examples/dotfiles
          fail-on: never
      - name: The example's faults were found
        env:
          ERRORS: ${{ steps.ocvet.outputs.errors }}
        run: test "$ERRORS" -gt 0
