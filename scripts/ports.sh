# shellcheck shell=bash
# What test-ports and package-windows share: building for a toolchain of cmake/toolchains.
# The first argument of the script that includes this is the folder to work in.
set -euo pipefail
mkdir -p "$1"
work=$(realpath "$1")
shift
cd "$(dirname "$0")/.."

jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}
export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=$jobs

# With lists of its own, so that the system's need no deb-src lines and stay as they are.
fetch_sources() {
  local packages=(expat cmocka jansson zlib libzstd cglm libuv1 civetweb enet) new=$work/sources.new
  [ "$(cat "$work/sources/packages" 2>/dev/null)" != "${packages[*]}" ] || return 0
  rm -rf "$new" "$work/sources"
  mkdir -p "$new/lists/partial"
  # shellcheck disable=SC2016 # apt-get fills these in
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' \
    'Origin: Debian' 'Component: main' | sort -u >"$new/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$new/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$new/lists" -o "Dir::Cache=$new")
  "${apt[@]}" update
  (cd "$new" && "${apt[@]}" source "${packages[@]}" >/dev/null)
  echo "${packages[*]}" >"$new/packages"
  mv "$new" "$work/sources"
}

# configure PORT SOURCE FOLDER OPTION...
configure() {
  cmake -S "$2" -B "$3" --toolchain "$PWD/cmake/toolchains/$1.cmake" --log-level=NOTICE \
    --no-warn-unused-cli -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE=-O1 "${@:4}"
}

# configure_port PORT FOLDER OPTION...: builds the port's dependencies, and configures Troupe.
configure_port() {
  local libraries=$work/$1-libraries
  local shipped=$libraries/root/shipped unshipped=$libraries/root/unshipped
  fetch_sources
  configure "$1" cmake/libraries "$libraries" -DSOURCES="$work/sources" \
    -DCMAKE_INSTALL_PREFIX="$libraries/root" -DCMAKE_INSTALL_MESSAGE=NEVER
  cmake --build "$libraries" --target install
  # shellcheck disable=SC2086 # one word for each option
  configure "$1" . "$2" -DCMAKE_CXX_COMPILER=NOTFOUND -DCMAKE_DISABLE_FIND_PACKAGE_SDL2=ON \
    -DCMAKE_PREFIX_PATH="$shipped;$unshipped" -DCMAKE_FIND_ROOT_PATH="$libraries/root" \
    -DEXPAT_INCLUDE_DIR="$shipped/include" -DEXPAT_LIBRARY="$shipped/lib/libexpat.a" \
    -DPKG_CONFIG_EXECUTABLE="env;PKG_CONFIG_LIBDIR=$shipped/lib/pkgconfig:$unshipped/lib/pkgconfig;pkg-config" \
    -DTROUPE_BUNDLE="$shipped" "${@:3}" ${CMAKE_FLAGS-}
}
