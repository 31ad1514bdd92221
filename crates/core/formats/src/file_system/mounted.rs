//! Files on a platform that has none, from a stand-in that the host mounts.

use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::OnceLock;
use std::time::SystemTime;

use super::FileInfo;

static MOUNTED: OnceLock<&dyn FileSystem> = OnceLock::new();

/// A stand-in for files. A folder is only a part of its files' names, and so needs no making.
pub trait FileSystem: Sync {
    /// A file's bytes.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// A file's description, which should cost less than reading it.
    fn info(&self, path: &Path) -> io::Result<FileInfo>;

    /// The names of the files and folders in a folder.
    fn list(&self, folder: &Path) -> Vec<String>;

    /// Writes a file, whole or not at all.
    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    /// Deletes a file.
    fn remove(&self, path: &Path) -> io::Result<()>;

    /// The time by the clock that dates files.
    fn now(&self) -> SystemTime;
}

/// Sends every file operation to `files` from now on. Only the first call counts.
pub fn mount(files: &'static dyn FileSystem) {
    _ = MOUNTED.set(files);
}

fn mounted() -> io::Result<&'static dyn FileSystem> {
    (MOUNTED.get().copied()).ok_or_else(|| io::Error::other("this platform has no files"))
}

/// Opens a file for reading, and gives its size.
pub fn open(path: &Path) -> io::Result<(impl Read + use<>, u64)> {
    let bytes = mounted()?.read(path)?;
    let size = bytes.len() as u64;
    Ok((Cursor::new(bytes), size))
}

/// Describes the file at `path`.
pub fn info(path: &Path) -> io::Result<FileInfo> {
    mounted()?.info(path)
}

/// The names in a folder, in no order.
pub fn list(folder: &Path) -> io::Result<Vec<String>> {
    Ok(mounted()?.list(folder))
}

/// Does nothing, as folders need no making here.
pub fn make_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Puts a new file in the place of whatever is at `path`, whole or not at all.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    mounted()?.replace(path, bytes)
}

/// Deletes a file.
pub fn remove(path: &Path) -> io::Result<()> {
    mounted()?.remove(path)
}

/// The time by the clock that dates files.
pub fn now() -> SystemTime {
    mounted().map_or(SystemTime::UNIX_EPOCH, FileSystem::now)
}
