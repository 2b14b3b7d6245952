#!/usr/bin/env bash
# The GitHub Action. Its inputs come as environment variables, so no shell ever reads one as code.
set -euo pipefail
package=$(cd "$(dirname "$0")/.." && pwd)
arguments=("--out=$INPUT_OUT")

# add PREFIX TEXT: an argument for each line of TEXT that is not blank.
add() {
  local line
  while read -r line; do
    [ -z "$line" ] || arguments+=("$1$line")
  done <<<"${2//$'\r'/}"
}

"$INPUT_PYTHON" -m pip install --quiet "$package"

if [ -n "$INPUT_MERGE" ]; then
  # download-artifact gives each artifact a directory of its own, unless there is only one.
  shopt -s nullglob
  reports=("$INPUT_MERGE"/*/report.json)
  exec "$INPUT_PYTHON" -P -m gpuconform report "${arguments[@]}" -- "${reports[@]:-$INPUT_MERGE}"
fi

[ -z "$INPUT_COMMAND" ] || arguments+=("--command=$INPUT_COMMAND")
add --profile= "$INPUT_PROFILES"
add --spec= "$INPUT_SPEC"
add --known-failures= "$INPUT_KNOWN_FAILURES"
add --shard= "$INPUT_SHARD"
add "" "$INPUT_ARGUMENTS"
arguments+=(--)
add "" "$INPUT_TARGETS"

read -ra extras <<<"$("$INPUT_PYTHON" -P -m gpuconform.child conformance.cli.extras "" "${arguments[@]}")"
if [ ${#extras[@]} -gt 0 ]; then
  echo "Installing the extras: ${extras[*]}"
  [ "$INPUT_INSTALL_DRIVERS" = false ] || bash "$package/tools/install-drivers.sh" "${extras[@]}"
  "$INPUT_PYTHON" -m pip install --quiet "${package}[$(IFS=, && echo "${extras[*]}")]"
fi
exec "$INPUT_PYTHON" -P -m gpuconform certify "${arguments[@]}"
