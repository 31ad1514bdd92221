//! Files that are part of the executable.

type FileList = &'static [(&'static str, &'static [u8])];

/// A folder's files, built into the executable by `quadrille::embed!`.
#[derive(Clone, Copy)]
pub struct Embedded(FileList, fn() -> Option<FileList>);

impl Embedded {
    /// Each file's path from the game's folder, with its bytes.
    pub const fn new(files: &'static [(&'static str, &'static [u8])]) -> Self {
        Self(files, || None)
    }

    /// For `embed!`: the files that `newer` returns, if any, are used instead.
    #[doc(hidden)]
    pub const fn replaced_by(self, newer: fn() -> Option<FileList>) -> Self {
        Self(self.0, newer)
    }

    pub(crate) fn files(self) -> FileList {
        self.1().unwrap_or(self.0)
    }
}

impl std::fmt::Debug for Embedded {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        (f.debug_list()
            .entries(self.files().iter().map(|file| file.0)))
        .finish()
    }
}
