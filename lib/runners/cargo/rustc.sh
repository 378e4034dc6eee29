#!/bin/sh
# RUSTC_WRAPPER: adds coverage to the repository's own crates. RUSTFLAGS would slow down every
# dependency too, and would replace the flags in the project's Cargo config.
case "${CARGO_MANIFEST_DIR-}/" in
  "$TESTSIFT_ROOT"/*) exec "$@" -C instrument-coverage ;;
  *) exec "$@" ;;
esac
