//! The folder through which `quadrille dev` and its game talk. Each message is a file, so either
//! side may die at any moment.

use std::path::PathBuf;

use quadrille_ecs::Result;
use quadrille_files::write_atomically;

/// Gives the game the folder.
pub const VARIABLE: &str = "QUADRILLE_DEV";

#[derive(Clone, Copy, Debug)]
pub enum Message {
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
    pub fn file(&self, message: Message) -> PathBuf {
        self.0.join(format!("{message:?}").to_lowercase())
    }

    pub fn has(&self, message: Message) -> bool {
        self.file(message).exists()
    }

    pub fn read(&self, message: Message) -> Option<Vec<u8>> {
        std::fs::read(self.file(message)).ok()
    }

    pub fn send(&self, message: Message, contents: impl AsRef<[u8]>) -> Result {
        write_atomically(self.file(message), contents)
    }

    /// Whether there was one.
    pub fn take(&self, message: Message) -> bool {
        std::fs::remove_file(self.file(message)).is_ok()
    }
}
