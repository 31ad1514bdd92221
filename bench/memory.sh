#!/usr/bin/env bash
# Plays the shooter headless for up to 100,000 ticks, and fails if its peak memory grows with the length of the run.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=scripts/packages.sh
. scripts/packages.sh

# `SHOOTER` may name a program that is built already.
if [ -z "${SHOOTER:-}" ]; then
  need_rust
  cargo build --locked --release -p quadrille-examples --no-default-features --bin shooter
  SHOOTER=${CARGO_TARGET_DIR:-target}/release/shooter
fi
need_packages time

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# A player who turns, fires and dashes about. Enter starts the game, and another after each game over.
{
  echo "2 press fire"
  echo "2 press turn_right 0.4"
  for ((tick = 0; tick < 100000; tick += 300)); do
    echo "$tick press Enter"
    echo "$((tick + 1)) release Enter"
    echo "$((tick + 100)) press thrust"
    echo "$((tick + 130)) release thrust"
    echo "$((tick + 170)) press brake"
    echo "$((tick + 210)) release brake"
  done
} >"$folder/input.txt"

printf '| ticks | peak memory |\n|---|---|\n'
for ticks in 12500 25000 50000 100000; do
  QUADRILLE_DATA_DIR=$folder /usr/bin/time -f %M -o "$folder/peak" \
    "$SHOOTER" --headless --seed 7 --threads 1 --ticks "$ticks" --input "$folder/input.txt"
  peak=$(<"$folder/peak")
  first=${first:-$peak}
  echo "| $ticks | $peak KB |"
done

if ((peak * 100 > first * 105)); then
  echo "the longest run takes over 5% more memory than the shortest" >&2
  exit 1
fi
