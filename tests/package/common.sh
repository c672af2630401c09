# shellcheck shell=bash
# What the package tests share. They work in a scratch folder outside the checkout, and their game
# is the starter.
set -euo pipefail
unset DESTDIR
here=$(realpath "$(dirname "$0")")
checkout=$(realpath "$here/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "$*" >&2
  exit 1
}

# refused TEXT COMMAND...: it must fail, and say that.
refused() {
  if "${@:2}" >refusal 2>&1 || ! grep -qF -- "$1" refusal; then
    fail "${*:2} must fail with '$1': $(cat refusal)"
  fi
}

# plays COMMAND...: it must play the starter's scene to the end, without a diagnostic.
plays() {
  "$@" >played 2>&1 || fail "$* failed: $(cat played)"
  printf 'Hare reached the flag\nTortoise reached the flag\n' | diff - played
}

# guest FOLDER: the starter's sources, with the CMakeLists.txt that takes Troupe in every way.
guest() {
  cp -R "$checkout/cli/starter" "$1"
  cp "$here"/guest/* "$1"
}

# starter_works PREFIX
starter_works() {
  local troupe=$1/bin/troupe game="$scratch/my games/première"
  "$troupe" new "$game"
  # CMake finds the package beside a tool that is on the path.
  (cd "$game" && PATH=$1/bin:$PATH cmake -B build && cmake --build build)
  plays "$game/build/game"
  plays "$troupe" run "$game" --frames 600
  "$troupe" check "$game"
}
