//! Files that are part of the executable.

/// A folder's files, built into the executable by `quadrille::embed!`.
#[derive(Clone, Copy)]
pub struct Embedded(pub(crate) &'static [(&'static str, &'static [u8])]);

impl Embedded {
    /// Each file's path from the game's folder, with its bytes.
    pub const fn new(files: &'static [(&'static str, &'static [u8])]) -> Self {
        Self(files)
    }
}

impl std::fmt::Debug for Embedded {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        (f.debug_list().entries(self.0.iter().map(|file| file.0))).finish()
    }
}
