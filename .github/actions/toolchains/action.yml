name: Toolchains
description: Installs Rust, with a cache of its builds, Lean, and on Linux actionlint.

inputs:
  lean:
    description: The Lean toolchain, if not the one in lean-toolchain
    default: ""

runs:
  using: composite
  steps:
    - uses: dtolnay/rust-toolchain@1.95.0
      with:
        components: clippy, rustfmt

    - uses: Swatinem/rust-cache@v2

    # Tests work in temporary folders, where elan would otherwise choose its default.
    - name: Choose Lean
      shell: bash
      env:
        WANTED: ${{ inputs.lean }}
      run: echo "ELAN_TOOLCHAIN=${WANTED:-$(cat lean-toolchain)}" >> "$GITHUB_ENV"

    # It only installs elan here. The folder is any that has a manifest.
    - uses: leanprover/lean-action@v1
      with:
        lake-package-directory: examples/games
        auto-config: "false"
        use-github-cache: "false"
        use-mathlib-cache: "false"

    - name: Install actionlint
      if: runner.os == 'Linux'
      shell: bash
      run: |
        GOBIN=$RUNNER_TEMP/bin go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
        echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
