#!/bin/sh
# Cargo's target runner: gives each test a folder for its profiles, and for its trace on descriptor 9.
if [ -z "${NEXTEST_TEST_NAME-}" ]; then
  exec "$@" 9>/dev/null # nextest is only listing the tests.
fi
folder=$(mktemp -d "$TESTSIFT_TESTS/XXXXXX") || exit
printf '%s\0' "$NEXTEST_BINARY_ID" "$NEXTEST_TEST_NAME" "$(pwd -P)" >"$folder/test"
export LLVM_PROFILE_FILE="$folder/%p.profraw"
exec "$@" 9>"$folder/trace"
