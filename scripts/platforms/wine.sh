# shellcheck shell=bash
# Sourced after builds.sh: a Wine of this repository's own, with a display of its own.

# After this, `wine PROGRAM` works in this shell, and its windows open on `DISPLAY`.
start_wine() {
  need_packages wine wine64 xvfb gcc-mingw-w64-x86-64-win32
  # The overrides stop Wine from offering to download .NET and a browser, and from writing desktop menus.
  export WINEPREFIX=$TARGET/platforms/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  mkdir -p "$WINEPREFIX"
  trap stop_wine EXIT

  # Xvfb finds a free display, and writes its number once it is ready.
  local number
  exec 3< <(exec Xvfb -displayfd 1 -nolisten tcp -screen 0 1600x1000x24 2>"$OUT/xvfb.log")
  display_process=$!
  read -r number <&3
  export DISPLAY=:$number
  unset WAYLAND_DISPLAY

  # A server that stays spares each program the seconds that Wine takes to start.
  wineserver --foreground --persistent &
  wine_process=$!
  sleep 1
  wine wineboot >"$OUT/wineboot.log" 2>&1
  local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  [ -e "$library" ] ||
    x86_64-w64-mingw32-gcc -shared -Wall -Wextra -Werror -o "$library" "$ROOT/scripts/platforms/bcryptprimitives.c"
}

# Wine's server ends its programs as it goes.
stop_wine() {
  local process
  for process in ${wine_process:-} ${display_process:-}; do
    if kill -INT "$process" 2>/dev/null; then wait "$process" || true; fi
  done
}
