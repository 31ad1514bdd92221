# shellcheck shell=bash
# Sourced by the other scripts: the system packages that they need, and how to install the missing ones.

# shellcheck disable=SC2034
{
  # A linker, and the headers for sound and gamepads.
  BUILD_PACKAGES=(gcc libc6-dev pkg-config libasound2-dev libudev-dev)
  # A Vulkan driver for most GPUs, and a software one for machines with none.
  DRAWING_PACKAGES=(libvulkan1 mesa-vulkan-drivers)
  # winit loads these when it opens a window on X11.
  WINDOW_PACKAGES=(libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)
  # An X display, a hand on its keyboard and mouse, a Wayland display, the headers for a mock driver, and OpenGL.
  TEST_PACKAGES=(xvfb xdotool weston libvulkan-dev libegl1 libegl-mesa0 libgl1-mesa-dri)
}

# Mesa's device chooser looks for a desktop, and prints an error if there is none.
[ -n "${XDG_RUNTIME_DIR:-}" ] || export NODEVICE_SELECT=1

need_rust() {
  command -v cargo >/dev/null && return
  PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
  command -v cargo >/dev/null && return
  echo "Rust is not installed. Install version 1.95 or later with rustup, then try again." >&2
  return 1
}

# Installs those of the named Debian packages that are missing. If that cannot be done it says so and
# goes on, since the machine may have what is needed under another name.
need_packages() {
  [ "$(uname -s)" = Linux ] || return 0
  if ! command -v apt-get >/dev/null; then
    echo "If something is missing, install this system's equivalents of: $*" >&2
    return 0
  fi

  local package missing=() as_root=()
  for package in "$@"; do
    [[ "$(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null)" == *ii* ]] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0

  echo "Installing missing system packages with apt-get: ${missing[*]}" >&2
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
  # One unreachable source fails the update, and need not stop the install.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 ||
    echo "That failed. Going on without them; as root, run: apt-get install ${missing[*]}" >&2
}
