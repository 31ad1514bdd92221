//! Errors and the log. Errors here are only ever printed, so any kind will do.

use std::io::{self, Write};
use std::path::Path;

pub type Result<T = (), E = Box<dyn std::error::Error + Send + Sync>> = std::result::Result<T, E>;

/// For `map_err`: adds the file and what was being done to it, as in "a.png: cannot read: …".
pub fn cannot(verb: &str, file: &Path) -> impl Fn(io::Error) -> String {
    move |cause| format!("{}: cannot {verb}: {cause}", file.display())
}

/// Writes a line among cargo's and the game's own. A closed terminal is no reason to fail.
pub fn log(line: &str) {
    _ = writeln!(io::stderr(), "{line}");
}
