name: Tests

on:
  push:
    branches: [main]
  pull_request:
  merge_group:
  workflow_dispatch:
  # So that a new release of Lean is met within a week.
  schedule:
    - cron: "17 4 * * 1"

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  checks:
    name: Lints and tests on Linux
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/toolchains
      - run: .ci/run

  tests:
    name: Tests on ${{ matrix.os }} with ${{ matrix.lean || 'the pinned Lean' }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-latest
          - os: windows-latest
          - os: ubuntu-latest
            lean: leanprover/lean4:v4.27.0
          - os: ubuntu-latest
            lean: leanprover/lean4:stable
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/toolchains
        with:
          lean: ${{ matrix.lean }}
      - name: Test
        env:
          # A stored export names the Lean that made it.
          SKIP: ${{ matrix.lean && '--skip=the_stored_export_is_current' || '' }}
        run: cargo test --locked --no-fail-fast -- ${SKIP:+"$SKIP"}

  mathlib:
    name: Tests with Mathlib
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/toolchains
      - name: Download the release of Mathlib for the pinned Lean
        run: |
          git clone --depth 1 --branch "${ELAN_TOOLCHAIN##*:}" \
            https://github.com/leanprover-community/mathlib4 "$RUNNER_TEMP/mathlib"
          cd "$RUNNER_TEMP/mathlib"
          lake exe cache get
          echo "LEAN_PATH=$(lake env printenv LEAN_PATH)" >> "$GITHUB_ENV"
      - run: cargo test --locked --no-fail-fast -- --include-ignored
