# shellcheck shell=bash
# start_wine FOLDER: gives this script a Windows of its own there, until it calls stop_wine.
# One server stays up for all its programs, which would otherwise each wait for Wine to start.
start_wine() {
  export LC_ALL=C.UTF-8 # Wine names files by the locale
  export WINEPREFIX=$1 WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  mkdir -p "$WINEPREFIX"
  stop_wine
  wineserver --persistent
  wineboot --init >/dev/null 2>&1
}

stop_wine() {
  wineserver --kill || true
  wineserver --wait
}
