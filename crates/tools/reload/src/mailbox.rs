//! The folder through which `quadrille dev` and its game talk. Each message is a file, so either
//! side may die at any moment. The command's side is in `quadrille-cli`, and uses the same names.

use std::path::PathBuf;

use quadrille_ecs::Result;
use quadrille_formats::atomic::write_atomically;

/// The environment variable that tells the game where the folder is.
pub const MAILBOX_ENV_VAR: &str = "QUADRILLE_DEV";

#[derive(Clone, Copy, Debug)]
pub enum DevMessage {
    /// To the game: the compiler's errors.
    Errors,
    /// To the game: it is to save and end. It removes this when it has seen it.
    Restart,
    /// From the game: it has run a tick or drawn a frame.
    Playing,
    /// From the game: it ended because it was asked to.
    Suspended,
    /// To the next game: the save.
    Save,
}

#[derive(Clone)]
pub struct Mailbox(pub PathBuf);

impl Mailbox {
    pub fn file(&self, message: DevMessage) -> PathBuf {
        self.0.join(format!("{message:?}").to_lowercase())
    }

    pub fn has(&self, message: DevMessage) -> bool {
        self.file(message).exists()
    }

    pub fn read(&self, message: DevMessage) -> Option<Vec<u8>> {
        std::fs::read(self.file(message)).ok()
    }

    pub fn send(&self, message: DevMessage, contents: impl AsRef<[u8]>) -> Result {
        write_atomically(self.file(message), contents)
    }

    /// Removes a message, and returns whether there was one.
    pub fn take(&self, message: DevMessage) -> bool {
        std::fs::remove_file(self.file(message)).is_ok()
    }
}
