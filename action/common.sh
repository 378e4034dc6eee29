# shellcheck shell=bash
# What the steps of action.yml share.
set -euo pipefail

# set_output NAME VALUE. The value may hold any lines, as it cannot guess the delimiter.
set_output() {
  local delimiter
  delimiter=$(nonce)
  printf '%s<<%s\n%s\n%s\n' "$1" "$delimiter" "$2" "$delimiter" >>"$GITHUB_OUTPUT"
}

nonce() {
  od -An -N12 -tx1 /dev/urandom | tr -d ' \n'
}

warn() {
  echo "::warning title=testsift::$1"
}

# Runs a command whose stderr may quote names. In a log, GitHub obeys `::` at the start of a line
# and `##[` anywhere in one.
as_text() {
  { "$@" 2>&1 >&3 3>&- | sed -u 's/##\[/## [/g; s/^/| /' >&2; } 3>&1
}

# Adds stdin to the job summary. GitHub drops all of one that is over 1 MiB.
summarise() {
  awk '(size += length($0) + 1) < 250000' >>"$GITHUB_STEP_SUMMARY"
}

state_folder() {
  local root
  root=$(git rev-parse --show-toplevel) && echo "$root/.testsift"
}

# With this as the map, everything runs, and the history is still the usual one.
absent_map() {
  local state
  state=$(state_folder) && echo "$state/absent.db"
}

deepen() {
  as_text "$GITHUB_ACTION_PATH/examples/ci/deepen" "$@"
}
