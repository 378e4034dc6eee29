#!/bin/sh
# For `go test -exec`: keeps the test binary and the way it was to be started, and runs nothing.
set -eu
kept=$(mktemp -d "$TESTSIFT_BINARIES/XXXXXX")
name=$(basename "$1")
cp "$1" "$kept/$name"
shift
env -0 >"$kept/environment"
printf '%s\0' "$(pwd -P)" "$kept/$name" "$@" >"$kept/command"
