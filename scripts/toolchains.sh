# shellcheck shell=bash
# Sourced by the other scripts, after packages.sh: how to get what builds for another platform.

# Holds a copy of the compiler, with the standard libraries that had to be built here.
TOOLCHAINS=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/target/toolchains

# After this, `cargo build --target TRIPLE` and `cargo clippy --target TRIPLE` work in this shell, with
# the same version of Rust as before. Windows with MSVC and macOS get no linker, and can only be checked.
need_target() {
  local target=$1
  need_rust || return
  need_linker "$target"
  has_target "$target" && return
  local copy
  copy=$TOOLCHAINS/$(rustc --version | cut -d' ' -f2)
  if [ ! -d "$copy/lib/rustlib/$target" ]; then
    # Without a network, rustup can take minutes to give up.
    if command -v rustup >/dev/null && timeout 120 rustup target add "$target" >&2; then
      has_target "$target" && return
    fi
    echo "rustup did not install $target. Building its standard library, which takes a minute or two." >&2
    if ! { copy_compiler "$copy" && build_standard_library "$copy" "$target"; }; then
      echo "There is no standard library for $target. Run: rustup target add $target" >&2
      return 1
    fi
  fi
  export PATH=$copy/bin:$PATH
  has_target "$target"
}

has_target() {
  compgen -G "$(rustc --print target-libdir --target "$1")/libstd-*.rlib" >/dev/null
}

need_linker() {
  [ "$1" != "$(rustc --print host-tuple)" ] || return 0
  case $1 in
    x86_64-pc-windows-gnu) need_packages gcc-mingw-w64-x86-64-win32 ;;
    aarch64-unknown-linux-gnu)
      need_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross
      export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=${CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER:-aarch64-linux-gnu-gcc}
      ;;
  esac
}

# rustc looks for standard libraries beside its own files. Adding one to a copy leaves the installed
# toolchain as it is, and cargo sees the same compiler, so it rebuilds nothing.
copy_compiler() {
  local copy=$1 installed
  [ ! -d "$copy" ] || return 0
  installed=$(rustc --print sysroot)
  if [ ! -f "$installed/lib/rustlib/multirust-config.toml" ]; then
    echo "The compiler in $installed is not one of rustup's, so it cannot be copied." >&2
    return 1
  fi
  rm -rf "$copy.part" && mkdir -p "$copy.part" || return
  # Hard links take no room, and work only within a disk.
  cp -al "$installed/bin" "$installed/lib" "$copy.part" 2>/dev/null ||
    cp -a --remove-destination "$installed/bin" "$installed/lib" "$copy.part" || return
  mv "$copy.part" "$copy"
}

build_standard_library() {
  local copy=$1 target=$2
  local source=$copy/lib/rustlib/src/rust/library work=$copy/work
  if [ ! -d "$source" ]; then
    if ! command -v micromamba >/dev/null; then
      echo "That needs the library's source, from rustup's rust-src or from conda-forge by micromamba." >&2
      return 1
    fi
    rm -rf "$work" &&
      micromamba create --yes --quiet --no-deps --prefix "$work" --channel conda-forge "rust-src=$(basename "$copy")" >&2 &&
      cp -a "$work/lib/rustlib/src" "$copy/lib/rustlib/" || return
  fi

  # Cargo builds the standard library only for a package, so it is given an empty one.
  rm -rf "$work" && mkdir -p "$work/src" && touch "$work/src/lib.rs" || return
  printf '[package]\nname = "empty"\nedition = "2024"\n[workspace]\n' >"$work/Cargo.toml"
  local crates=std,panic_abort,panic_unwind,test
  # RUSTC_BOOTSTRAP lets the stable compiler take the nightly flag. The bitcode is for link-time optimisation.
  env -u CARGO_ENCODED_RUSTFLAGS -u CARGO_BUILD_BUILD_DIR PATH="$copy/bin:$PATH" RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Cembed-bitcode=yes \
    cargo build --quiet --release -Zbuild-std=$crates --target "$target" \
    --manifest-path "$work/Cargo.toml" --target-dir "$work/target" >&2 || return

  mkdir -p "$work/$target/lib" &&
    find "$work/target/$target" -name '*.rlib' ! -name 'libempty*' -exec mv -t "$work/$target/lib" {} + &&
    mv "$work/$target" "$copy/lib/rustlib/" &&
    rm -rf "$work"
}
