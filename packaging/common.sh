# shellcheck shell=bash disable=SC2034
# What the packaging scripts share. Each takes a finished build folder and a folder for its result.
set -euo pipefail
umask 022

project=$(realpath "$(dirname "$0")/..")
build=$(realpath "$1")
mkdir -p "$2"
out=$(realpath "$2")
version=$("$build/testsift" --version | cut -d ' ' -f 2)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# install_component NAME PREFIX
install_component() {
  cmake --install "$build" --component "$1" --prefix "$2" --strip >/dev/null
}

# add_notices FOLDER: the licences of the libraries that we build with, many of which are headers
# that end up in the program.
add_notices() {
  local package
  while read -r package; do
    install -D --mode=644 "/usr/share/doc/$package/copyright" "$1/${package%-dev}"
  done < <(awk '$1 == "build" && $2 ~ /-dev$/ { print $2 }' "$project/scripts/packages.txt")
}
