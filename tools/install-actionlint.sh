#!/usr/bin/env bash
# Puts actionlint in .venv/bin, where the tests look for it. Neither Debian nor PyPI carries the program itself.
set -euo pipefail
cd "$(dirname "$0")/.."
version=1.7.12

if [ -x .venv/bin/actionlint ]; then
  exit 0
elif found=$(command -v actionlint); then
  ln -sf "$found" .venv/bin/actionlint
elif command -v micromamba >/dev/null; then
  echo "Installing actionlint $version from conda-forge"
  micromamba create --yes --quiet --prefix "$PWD/.venv/actionlint" --channel conda-forge "actionlint=$version"
  ln -sf ../actionlint/bin/actionlint .venv/bin/actionlint
elif command -v go >/dev/null; then
  echo "Building actionlint $version with Go"
  GOBIN="$PWD/.venv/bin" go install "github.com/rhysd/actionlint/cmd/actionlint@v$version"
else
  echo "The tests need actionlint: install it, or micromamba or Go to fetch it with." >&2
  exit 2
fi
