# shellcheck shell=bash
# Sourced from the repository's root. Puts the tools that the tests need on PATH, and installs
# those that are missing under target/tools.

tools=${CARGO_TARGET_DIR:-$PWD/target}/tools
# It is not in lean-export/, because Lake would then move the projects that require that to it.
toolchain=$(cat lean-toolchain)
# Last on PATH, because a conda environment brings a C compiler of its own.
export PATH=$PATH:$tools/lean/bin:$tools/lint/bin

has() { command -v "$1" >/dev/null; }

# conda_install FOLDER PACKAGE...
conda_install() {
  local folder=$1 client
  shift
  for client in micromamba mamba conda; do
    if has "$client"; then
      "$client" create --yes --quiet --prefix "$tools/$folder" --override-channels --channel conda-forge "$@"
      return
    fi
  done
  return 1
}

ensure_lean() {
  if ! has lean && ! [ -x "$tools/elan/bin/elan" ]; then
    echo "Installing Lean ${toolchain##*:v} in $tools" >&2
    if ! conda_install lean "lean4=${toolchain##*:v}"; then
      curl --fail --silent --show-error --location https://elan.lean-lang.org/elan-init.sh |
        ELAN_HOME=$tools/elan sh -s -- -y --no-modify-path --default-toolchain "$toolchain"
    fi
  fi
  if ! has lean; then
    export ELAN_HOME=$tools/elan PATH=$PATH:$tools/elan/bin
  fi
  # Tests work in temporary folders, where elan would otherwise choose its default.
  export ELAN_TOOLCHAIN=${ELAN_TOOLCHAIN:-$toolchain}
  lean --version
}

has_mathlib() { echo 'import Mathlib.Init' | lean --stdin >/dev/null 2>&1; }

ensure_linters() {
  if ! has actionlint || ! has shellcheck; then
    conda_install lint actionlint shellcheck
  fi
}
