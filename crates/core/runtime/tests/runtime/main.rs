//! The loop, input, saves and replays, with the game stepped by hand on a clock that the test moves.

mod actions;
mod arena;
mod assets;
mod autosaves;
mod determinism;
mod editing;
mod failed_ticks;
mod history;
mod input;
mod pacing;
mod plugins;
mod rebinding;
mod recording;
mod replays;
mod saves;
mod scenes;
mod scripts;
mod touch;
