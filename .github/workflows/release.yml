# Pushing a tag such as v0.1.0 publishes a binary for each system. The workflow that
# `lean-oracle init` writes downloads them by these names.
name: Release

on:
  push:
    tags: ["v[0-9]+.*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - name: Check that the tag is the package's version
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: taiki-e/create-gh-release-action@v1
        with:
          token: ${{ github.token }}

  binaries:
    needs: release
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        # The suffix is the oldest glibc that the binary runs with.
        include:
          - { os: ubuntu-latest, tool: cargo-zigbuild, target: x86_64-unknown-linux-gnu.2.28 }
          - { os: ubuntu-latest, tool: cargo-zigbuild, target: aarch64-unknown-linux-gnu.2.28 }
          - { os: macos-latest, tool: cargo, target: aarch64-apple-darwin }
          - { os: macos-latest, tool: cargo, target: x86_64-apple-darwin }
          - { os: windows-latest, tool: cargo, target: x86_64-pc-windows-msvc }
    env:
      # `lean-oracle init` puts this in the workflow that it writes.
      LEAN_ORACLE_ORIGIN: ${{ github.server_url }}/${{ github.repository }}
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: taiki-e/upload-rust-binary-action@v1
        with:
          bin: lean-oracle
          archive: $bin-$target
          target: ${{ matrix.target }}
          build-tool: ${{ matrix.tool }}
          locked: true
          include: LICENSE,README.md
          checksum: sha256
          token: ${{ github.token }}
