# Fails when an unproved statement is false, or when evidence in lean-oracle.lock is lost.
# If a job of yours runs leanprover/lean-action already, you can move the steps after it there.
name: lean-oracle

on:
  push:
    branches: [main, master]
  pull_request:
  merge_group:
  workflow_dispatch:

permissions:
  contents: read

env:
  # The repository that lean-oracle is installed from, and the tag of its release. They stand here
  # because a pull request from a fork cannot read repository variables.
  LEAN_ORACLE_GIT: @SOURCE@
  LEAN_ORACLE_TAG: v@VERSION@

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5

      - uses: leanprover/lean-action@v1
        with:
          lake-package-directory: @PROJECT@
          build: "true"
          test: "false"
          lint: "false"

      - name: Restore lean-oracle
        id: cache
        uses: actions/cache/restore@v5
        with:
          path: ~/.cache/lean-oracle
          key: lean-oracle-${{ runner.os }}-${{ runner.arch }}-${{ env.LEAN_ORACLE_TAG }}-${{ hashFiles('**/lean-toolchain') }}

      - name: Install lean-oracle
        if: steps.cache.outputs.cache-hit != 'true'
        working-directory: ${{ runner.temp }}
        run: |
          : "${LEAN_ORACLE_GIT:?put the URL of the repository in this workflow}"
          home=~/.cache/lean-oracle
          name=lean-oracle-$(uname -m)-unknown-linux-gnu
          release=${LEAN_ORACLE_GIT%.git}/releases/download/$LEAN_ORACLE_TAG
          if curl -fsSL --retry 3 --remote-name-all "$release/$name.tar.gz" "$release/$name.sha256"; then
            sha256sum --check "$name.sha256"
            mkdir -p "$home/bin"
            tar -xzf "$name.tar.gz" -C "$home/bin" lean-oracle
          else
            echo "::warning::$release has no binary, so lean-oracle is compiled from source"
            cargo install --locked --root "$home" --git "$LEAN_ORACLE_GIT" --tag "$LEAN_ORACLE_TAG" lean-oracle
          fi

      - name: Put lean-oracle on PATH
        run: echo ~/.cache/lean-oracle/bin >> "$GITHUB_PATH"

      - name: Compile the exporter
        if: steps.cache.outputs.cache-hit != 'true'
        working-directory: @PROJECT@
        run: lean-oracle doctor

      # Before the gate, so that a run that fails does not leave the next to do it all again.
      - name: Save lean-oracle
        if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: ~/.cache/lean-oracle
          key: ${{ steps.cache.outputs.cache-primary-key }}

      # Add --locked, and a statement that is not in lean-oracle.lock fails too.
      - name: Check the statements
        working-directory: @PROJECT@
        run: lean-oracle gate --format github
