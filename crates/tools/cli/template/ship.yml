# Ships the game for Linux, Windows, macOS and the web, for each tag such as v0.1.0, or when started by hand.
# Each zip is kept as an artifact of the run.
#
# GitHub's machines must be able to get the engine. If Cargo.toml names it by a path on your own disk, change
# that to `git = "…"`, or to the relative path of a submodule. Commit Cargo.lock too.
name: Ship

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  ship:
    name: ${{ matrix.target }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # A game runs on the C library that it was built on or a later one, so this is an old Ubuntu.
          - { target: linux, os: ubuntu-22.04 }
          - { target: windows, os: windows-latest }
          - { target: macos, os: macos-latest }
          - { target: web, os: ubuntu-latest }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      RUSTUP_TOOLCHAIN: stable
      TARGET_NAME: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: recursive
          lfs: true
          persist-credentials: false

      - name: Install Rust
        run: rustup toolchain install stable --profile minimal --target wasm32-unknown-unknown

      - name: Install the headers for sound and gamepads
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libasound2-dev libudev-dev pkg-config

      - name: Install the command, from the game's own version of the engine
        run: |
          engine=$(cargo metadata --format-version 1 | jq '.packages[] | select(.name == "quadrille-engine")')
          package=$(jq -j '.manifest_path | rtrimstr("Cargo.toml")' <<<"$engine")../tools/cli
          if [ -d "$package" ]; then
            cargo install --locked --path "$package"
          else
            cargo install --locked quadrille-cli --version "$(jq -j .version <<<"$engine")"
          fi

      - run: cargo quadrille ship --target "$TARGET_NAME"

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/*.zip
          if-no-files-found: error
