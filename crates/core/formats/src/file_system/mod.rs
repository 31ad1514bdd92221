//! The file operations that a game needs wherever it runs. On the desktop they are the system's. A
//! browser has no files, so there the host mounts a stand-in.
//!
//! ```
//! use quadrille_formats::file_system;
//!
//! let info = file_system::info("Cargo.toml".as_ref())?;
//! assert!(info.is_file && info.size > 0);
//! assert!(file_system::list("src".as_ref())?.contains(&"lib.rs".to_owned()));
//! # Ok::<(), std::io::Error>(())
//! ```

#[cfg(target_os = "unknown")]
mod mounted;
#[cfg(not(target_os = "unknown"))]
mod native;

use std::time::SystemTime;

#[cfg(target_os = "unknown")]
pub use mounted::{FileSystem, mount};
#[cfg(target_os = "unknown")]
pub use mounted::{info, list, make_folder, now, open, remove, replace};
#[cfg(not(target_os = "unknown"))]
pub use native::{info, list, make_folder, now, open, remove, replace};

/// What is known of a file without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileInfo {
    /// False for a folder, a pipe or a device.
    pub is_file: bool,
    /// In bytes.
    pub size: u64,
    /// When it was last written, or the start of 1970 if that is not known.
    pub modified: SystemTime,
}
