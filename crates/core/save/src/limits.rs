//! The newest formats and the largest size of save that this program reads.

/// The newest version of a binary save's layout. Each type in a save has a version of its own.
pub(crate) const BINARY_FORMAT: u32 = 3;
/// Format 3 changed only how the bytes are stored, so text has none.
pub(crate) const TEXT_FORMAT: u32 = 2;
pub(crate) const MAX_BYTES: u64 = 2 << 30;

/// The message for a file whose format this program does not know.
pub(crate) fn other_version(version: impl std::fmt::Display, newest: u32) -> String {
    format!(
        "the file is in format {version}, and this program reads up to format {newest}\n  \
         help: open it with a newer release"
    )
}
