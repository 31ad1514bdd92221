//! The game's files in a browser. An absolute path is in the browser's storage, and a relative one
//! is among the files that the page fetched. Writing to a relative path downloads the file.

use std::io::{self, ErrorKind};
use std::path::{Component, Path};
use std::time::{Duration, SystemTime};

use quadrille_formats::file_system::{self, FileInfo, FileSystem};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = ["quadrille", "files"])]
extern "C" {
    fn read(path: &str) -> Option<Vec<u8>>;
    /// The size in bytes, and the time of the last write in milliseconds.
    fn describe(path: &str) -> Option<Vec<f64>>;
    fn list(prefix: &str) -> Vec<String>;
    /// Returns the cause if it fails.
    fn write(path: &str, bytes: &[u8]) -> Option<String>;
    fn remove(path: &str);
    #[wasm_bindgen(js_name = keepSavesInMemory)]
    fn use_memory();
}

#[wasm_bindgen(js_namespace = Date)]
extern "C" {
    fn now() -> f64;
}

struct PageFiles;

pub(super) fn mount() {
    file_system::mount(&PageFiles);
}

/// Gives the game empty storage that lasts only as long as the page, in place of the player's.
pub fn keep_saves_in_memory() {
    use_memory();
}

/// The path as the page knows it, with no `.` and no `..` that can be resolved.
fn key(path: &Path) -> String {
    let mut parts = Vec::new();
    for part in path.components() {
        match part {
            Component::ParentDir if parts.last().is_some_and(|last| last != "..") => {
                parts.pop();
            }
            Component::Normal(_) | Component::ParentDir => {
                parts.push(part.as_os_str().to_string_lossy());
            }
            _ => {}
        }
    }
    let root = if path.has_root() { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

fn time(milliseconds: f64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_millis(milliseconds as u64)
}

fn missing() -> io::Error {
    io::Error::new(ErrorKind::NotFound, "there is no such file")
}

impl FileSystem for PageFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        read(&key(path)).ok_or_else(missing)
    }

    fn info(&self, path: &Path) -> io::Result<FileInfo> {
        match describe(&key(path)).as_deref() {
            Some(&[size, modified]) => Ok(FileInfo {
                is_file: true,
                size: size as u64,
                modified: time(modified),
            }),
            _ => Err(missing()),
        }
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        match key(folder) {
            top if top.is_empty() || top == "/" => list(&top),
            folder => list(&(folder + "/")),
        }
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        write(&key(path), bytes).map_or(Ok(()), |cause| Err(io::Error::other(cause)))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.info(path).map(|_| remove(&key(path)))
    }

    fn now(&self) -> SystemTime {
        time(now())
    }
}
