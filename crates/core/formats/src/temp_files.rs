//! Deletes the temporary files of atomic writes whose process was killed.
//!
//! A write to `NAME` goes through a file called `.NAME.XXXXXX`, which ends in six random letters and
//! digits. The system releases a process's files however it ends, so a temporary file that no
//! process holds will never be finished.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::Path;

/// Locks the file until it is closed, which shows that a live process is writing it.
#[cfg(not(target_os = "unknown"))]
pub(crate) fn lock_while_writing(file: &File) {
    // Windows shows whether a file is open, and a lock there would keep readers out.
    if cfg!(not(windows)) {
        // On a file system with no locks the search gets none either, and so deletes nothing.
        _ = file.lock();
    }
}

/// Deletes the abandoned temporary files in `folder` that `is_ours` accepts, given the name of the
/// file that was being written and the random ending. Returns how many entries the folder had.
pub fn clear_temporary_files(folder: &Path, is_ours: impl Fn(&[u8], &[u8]) -> bool) -> usize {
    let mut count = 0;
    let entries = Path::new(".").join(folder).read_dir();
    for entry in entries.into_iter().flatten().flatten() {
        count += 1;
        if parts(&entry.file_name()).is_some_and(|(name, ending)| is_ours(name, ending))
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && is_abandoned(&entry.path())
        {
            // Another process may have been quicker, or the folder may be read-only.
            _ = fs::remove_file(entry.path());
        }
    }
    count
}

/// Deletes what killed writes to `file` left beside it.
pub(crate) fn clear_beside(file: &Path) {
    if let Some((folder, own)) = file.parent().zip(file.file_name()) {
        clear_temporary_files(folder, |name, ending| {
            name == own.as_encoded_bytes() && !is_word_or_number(ending)
        });
    }
}

/// Deletes what a write of these bytes left when it could not replace `file`, whatever its ending looks like.
pub(crate) fn clear_failed(file: &Path, bytes: &[u8]) {
    if let Some((folder, own)) = file.parent().zip(file.file_name()) {
        clear_temporary_files(folder, |name, ending| {
            let left = folder.join(format!(
                ".{}.{}",
                own.display(),
                String::from_utf8_lossy(ending)
            ));
            let age = || fs::metadata(&left).ok()?.modified().ok()?.elapsed().ok();
            name == own.as_encoded_bytes()
                && age().is_none_or(|it| it.as_secs() < 5)
                && fs::read(&left).is_ok_and(|it| it == bytes)
        });
    }
}

/// Whether an ending looks chosen by a person, who may keep a `.level.json.Backup`, `.BAK001` or
/// `.260131` in the folder. Only an ending with a capital among small letters counts as random,
/// which seven in eight random ones have.
fn is_word_or_number(ending: &[u8]) -> bool {
    let mut letters = ending.iter().filter(|it| it.is_ascii_alphabetic());
    letters.clone().skip(1).all(u8::is_ascii_lowercase) || letters.all(u8::is_ascii_uppercase)
}

/// The `NAME` and `XXXXXX` of `.NAME.XXXXXX`.
fn parts(file: &OsStr) -> Option<(&[u8], &[u8])> {
    let rest = file.as_encoded_bytes().strip_prefix(b".")?;
    let (name, ending) = rest.split_last_chunk::<6>()?;
    let is_random = ending.iter().all(u8::is_ascii_alphanumeric);
    is_random.then_some((name.strip_suffix(b".")?, ending))
}

#[cfg(windows)]
fn is_abandoned(path: &Path) -> bool {
    use std::os::windows::fs::OpenOptionsExt;
    // Sharing nothing fails while any process has the file open.
    File::options().read(true).share_mode(0).open(path).is_ok()
}

#[cfg(not(windows))]
fn is_abandoned(path: &Path) -> bool {
    // Linux names a temporary file only once it is written. Elsewhere, a file that is new and
    // empty may belong to a writer that is about to lock it.
    let is_about_to_be_held = |info: fs::Metadata| {
        let age = info.modified().ok().and_then(|time| time.elapsed().ok());
        cfg!(not(target_os = "linux")) && info.len() == 0 && age.is_none_or(|it| it.as_secs() < 60)
    };
    File::open(path).is_ok_and(|file| {
        !file.metadata().is_ok_and(is_about_to_be_held) && file.try_lock_shared().is_ok()
    })
}
