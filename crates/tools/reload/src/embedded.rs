//! Reads the files of `embed!` from the game's package, so that a development build has them as
//! they are now without being built again.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use quadrille_ecs::Map;

type File = (&'static str, &'static [u8]);

/// What `embed!(path)` would hold if the package of this `name` were built now, or `None` if it is not
/// on this machine. The files are read once, and kept until the process ends.
pub fn read_embedded(
    name: &str,
    built_in: &'static str,
    path: &'static str,
) -> Option<&'static [File]> {
    static READ: Mutex<Map<(&str, &str), &[File]>> = Mutex::new(Map::new());
    // Cargo does not build a package again when it is copied or moved, but says where it runs from.
    let is_it = |folder: &PathBuf| {
        let manifest = std::fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
        let own = format!("name = \"{name}\"");
        manifest.lines().any(|line| line.starts_with(&own))
    };
    let running = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let folder = &running.filter(is_it).unwrap_or_else(|| built_in.into());
    if !folder.join("Cargo.toml").is_file() {
        return None;
    }
    let mut read = READ.lock().unwrap_or_else(PoisonError::into_inner);
    Some(read.entry((built_in, path)).or_insert_with(|| {
        let mut files = Vec::new();
        add(folder, path.replace('\\', "/"), &mut files);
        files.leak()
    }))
}

/// Adds the file at `path`, or every file below it whose name does not start with a dot.
fn add(package: &Path, path: String, files: &mut Vec<File>) {
    let place = package.join(&path);
    let read = || -> io::Result<()> {
        if !place.is_dir() {
            let bytes = std::fs::read(&place)?;
            files.push((path.leak(), bytes.leak()));
            return Ok(());
        }
        for entry in place.read_dir()? {
            let name = entry?.file_name();
            if !name.as_encoded_bytes().starts_with(b".") {
                add(package, format!("{path}/{}", name.display()), files);
            }
        }
        Ok(())
    };
    if let Err(cause) = read() {
        tracing::warn!("cannot embed {}: {cause}", place.display());
    }
}
