//! Writes a file so that a crash or a full disk leaves either the old one or the new one.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use quadrille_ecs::{Error, Result};

use crate::{file_system, temp_files};

pub use crate::temp_files::clear_temporary_files;

/// As many symbolic links as Linux follows.
const MAX_LINKS: usize = 40;
/// Each waits a millisecond longer than the last, which comes to less than half a second.
const MAX_ATTEMPTS: u64 = 30;

/// Replaces the file at `path` with `bytes`, whole or not at all, and syncs it to the disk.
///
/// A symbolic link is followed, and a file keeps its permissions. A pipe or a device cannot be
/// replaced, so it is written to directly. Temporary files that killed writes to `path` left are deleted.
///
/// # Errors
///
/// Names the file and the cause. A file that was there is left as it was.
pub fn write_atomically(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result {
    temp_files::clear_beside(&follow_links(path.as_ref()));
    write_without_clearing(path.as_ref(), bytes.as_ref())
}

/// [`write_atomically`], for a caller that calls [`clear_temporary_files`] on the whole folder.
pub fn write_without_clearing(path: &Path, bytes: &[u8]) -> Result {
    write(path, bytes)
        .map_err(|cause| Error::new(format!("{}: cannot write: {cause}", path.display())))
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match fs::metadata(path) {
        // A mounted file system has only plain files.
        _ if cfg!(target_os = "unknown") => {}
        Ok(old) if !old.is_file() => return fs::write(path, bytes),
        // A rename needs only the folder's permission, so it would replace a read-only file.
        Ok(old) if old.permissions().readonly() => {
            return Err(io::Error::other("the file is read-only"));
        }
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
        _ => {}
    }
    let path = follow_links(path);
    let mut attempt = 1;
    loop {
        match file_system::replace(&path, bytes) {
            Err(cause) if is_in_use(&cause) => {
                temp_files::clear_failed(&path, bytes);
                if attempt == MAX_ATTEMPTS {
                    return Err(cause);
                }
            }
            outcome => return outcome,
        }
        std::thread::sleep(Duration::from_millis(attempt));
        attempt += 1;
    }
}

/// Windows cannot replace a file while another writer, or a virus scanner, has it open.
fn is_in_use(cause: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows)
        && matches!(
            cause.raw_os_error(),
            Some(ACCESS_DENIED | SHARING_VIOLATION)
        )
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else {
            break;
        };
        path.pop();
        path.push(target);
    }
    path
}
