//! The system's own files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::SystemTime;

use super::FileInfo;
use crate::temp_files;

/// Opens a file, a pipe or a device for reading, and gives its size if it has one.
pub fn open(path: &Path) -> io::Result<(impl Read + use<>, u64)> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    Ok((file, size))
}

/// Describes what is at `path`, following symbolic links.
pub fn info(path: &Path) -> io::Result<FileInfo> {
    let metadata = fs::metadata(path)?;
    Ok(FileInfo {
        is_file: metadata.is_file(),
        size: metadata.len(),
        modified: metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH),
    })
}

/// The names in a folder, in no order. A name that is not Unicode is left out.
pub fn list(folder: &Path) -> io::Result<Vec<String>> {
    let entries = Path::new(".").join(folder).read_dir()?;
    let names = entries.map(|entry| Ok(entry?.file_name().into_string().ok()));
    names.filter_map(Result::transpose).collect()
}

/// Makes a folder and those above it, unless they are there.
pub fn make_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

/// Puts a new file in the place of whatever is at `path`, whole or not at all.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = atomic_write_file::AtomicWriteFile::open(path)?;
    temp_files::lock_while_writing(&file);
    file.write_all(bytes)?;
    file.commit()
}

/// Deletes a file.
pub fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

/// The time by the clock that dates files.
pub fn now() -> SystemTime {
    SystemTime::now()
}
