//! Reads and edits a running game by names and paths, with no window.
