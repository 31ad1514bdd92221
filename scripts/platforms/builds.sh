# shellcheck shell=bash
# Sourced by each part of check-platforms: where its files go, and how to build for each platform.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cd "$ROOT" || exit
# shellcheck source=scripts/packages.sh
. scripts/packages.sh
# shellcheck source=scripts/toolchains.sh
. scripts/toolchains.sh
need_rust || exit

TARGET=$(realpath -m "${CARGO_TARGET_DIR:-target}")
# What this part's last run left: its saves, replays, logs and pictures.
OUT=$TARGET/platforms/$(basename "$0")
rm -rf "$OUT" && mkdir -p "$OUT"

ARM=aarch64-unknown-linux-gnu
WINDOWS=x86_64-pc-windows-gnu
# shellcheck disable=SC2034
QEMU=(qemu-aarch64 -L /usr/aarch64-linux-gnu)

# Settings for cargo. Physics is too slow to emulate unoptimised.
QUICK=()
[ -n "${OPTIMISE:-}" ] || QUICK=(
  --config profile.release.opt-level=0
  --config profile.release.package.rapier2d.opt-level=2
  --config profile.release.package.parry2d.opt-level=2
)

# Builds the examples and the `quadrille` command for this machine, in the folder `LINUX_PROGRAMS`.
build_for_linux() {
  need_packages "${BUILD_PACKAGES[@]}"
  if [ -n "${OPTIMISE:-}" ]; then
    LINUX_PROGRAMS=$TARGET/release
    cargo build --locked --release -p quadrille -p quadrille-examples --bins
  else
    LINUX_PROGRAMS=$TARGET/debug
    # This builds the programs too, and reuses what `scripts/test` has built.
    cargo test --locked --workspace --no-run --quiet
  fi
}

# cargo_for TRIPLE SUBCOMMAND ARGUMENTS…, on the examples and on the crates whose tests are run there.
# The packages are always the same, so that their dependencies are built only once.
cargo_for() {
  local target=$1 subcommand=$2 features=
  shift 2
  need_target "$target"
  case $target in
    # With sound or gamepads it would need Arm's ALSA and udev.
    "$ARM") need_packages qemu-user ;;
    "$WINDOWS") features=quadrille/audio,quadrille/gamepad,quadrille/net,quadrille/window ;;
  esac
  cargo "$subcommand" --locked --release "${QUICK[@]}" --target "$target" --no-default-features --features "$features" \
    -p quadrille-examples -p quadrille-physics -p quadrille-files "$@"
}

# ship EXAMPLE ARGUMENTS…, into `OUT/EXAMPLE`, after `build_for_linux`.
ship() {
  local name=$1
  shift
  "$LINUX_PROGRAMS/quadrille" ship --locked --bin "$name" --check-with "$LINUX_PROGRAMS/$name" --out "$OUT/$name" "$@"
}
