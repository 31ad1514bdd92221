//! The folder through which `dev` and its game talk. Each message is a file, so either side may die
//! at any moment. The game's side is in `quadrille-reload`, and uses the same names.

use std::fs;

use tempfile::TempDir;

use crate::error::Result;

/// The environment variable that tells the game where the folder is.
pub const MAILBOX_ENV_VAR: &str = "QUADRILLE_DEV";

/// To the game: the compiler's errors.
pub const ERRORS: &str = "errors";
/// To the game: it is to save and end. It removes this when it has seen it.
pub const RESTART: &str = "restart";
/// From the game: it has run a tick or drawn a frame.
pub const PLAYING: &str = "playing";
/// From the game: it ended because it was asked to.
pub const SUSPENDED: &str = "suspended";

pub struct Mailbox(pub TempDir);

impl Mailbox {
    pub fn has(&self, message: &str) -> bool {
        self.0.path().join(message).exists()
    }

    /// Renames the file into place, so that the game never reads half of it.
    pub fn send(&self, message: &str, text: &str) -> Result {
        let (draft, file) = (self.0.path().join("draft"), self.0.path().join(message));
        let sent = fs::write(&draft, text).and_then(|()| fs::rename(&draft, &file));
        sent.map_err(|cause| format!("{}: cannot write: {cause}", file.display()).into())
    }

    /// Removes a message, and returns whether there was one.
    pub fn take(&self, message: &str) -> bool {
        fs::remove_file(self.0.path().join(message)).is_ok()
    }
}
