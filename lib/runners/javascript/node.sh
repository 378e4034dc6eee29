#!/bin/sh
# Stands first on PATH as `node`, since scripts such as `NODE_OPTIONS=--experimental-vm-modules jest`
# replace the variable that loads the plug-in.
case ${NODE_OPTIONS-} in
  *"$TESTSIFT_PRELOAD"*) ;;
  *) export NODE_OPTIONS="$TESTSIFT_PRELOAD ${NODE_OPTIONS-}" ;;
esac
real=$(PATH=${PATH##*"${0%/*}":} && command -v node)
exec "$real" "$@"
