#!/usr/bin/env bash
# Usage: demo.sh RECIPELINT
#
# Builds a sample that forgets -lcuda in a scratch folder, and shows what recipelint says of it.
set -eu
samples=$(cd "$(dirname "$0")" && pwd)
recipelint=$(command -v "${1:-recipelint}") || { echo "not found: ${1:-recipelint}" >&2; exit 2; }
recipelint=$(cd "$(dirname "$recipelint")" && pwd)/$(basename "$recipelint")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$samples/underlinked/missing-lcuda-meta-yaml/faulty/." "$scratch"
cd "$scratch"

bash "$samples/_src/build.sh" recipe/build.sh
echo "Built sample_recipes/underlinked/missing-lcuda-meta-yaml/faulty. The compiler and the linker were content."
echo
echo "\$ recipelint check recipe --built out"
status=0
"$recipelint" check recipe --built out || status=$?
# Exit code 1 means a finding, which is what the demo is for.
[ "$status" -eq 1 ]
