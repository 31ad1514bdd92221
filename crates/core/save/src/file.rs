//! Reads and writes a [`Save`] as a file, in readable JSON or in compact binary.
//!
//! Both forms hold the same values, so turning one into the other needs none of a game's types.

use std::io;
use std::path::Path;

use quadrille_ecs::{Error, Result, Save};
use quadrille_formats::atomic::write_atomically;
use quadrille_formats::file_system;
use quadrille_formats::text::{check_size, read_up_to};

use crate::limits::{MAX_BYTES, TEXT_FORMAT};
use crate::{binary, text};

/// How a save is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SaveForm {
    /// JSON, which may be edited by hand and so has no hash.
    Text,
    /// Compressed bytes with a length and a hash, so that any damage is found.
    Binary,
}

impl SaveForm {
    /// `Text` for a name that ends in `.json`, and `Binary` for any other.
    pub fn of_path(path: impl AsRef<Path>) -> SaveForm {
        match path.as_ref().extension() {
            Some(extension) if extension.eq_ignore_ascii_case("json") => SaveForm::Text,
            _ => SaveForm::Binary,
        }
    }
}

/// Writes a save whole or not at all, as text if its name ends in `.json`, and else in binary.
///
/// # Errors
///
/// Names the file and the cause. A file that was there is left as it was.
pub fn write_save(path: impl AsRef<Path>, save: &Save) -> Result {
    let path = path.as_ref();
    let bytes = encode_save(save, SaveForm::of_path(path));
    write_atomically(path, bytes.map_err(|error| error.context(path.display()))?)
}

/// Reads a save of either form, whatever its name.
///
/// # Errors
///
/// If the file cannot be read or is larger than 2 GB, is not a save, or is cut short, damaged or of a
/// newer format.
pub fn read_save(path: impl AsRef<Path>) -> Result<Save> {
    let path = path.as_ref();
    decode_save(&path.display().to_string(), &read_up_to(path, MAX_BYTES)?)
}

/// The bytes of a file that holds `save`.
///
/// # Errors
///
/// If they would be more than the 2 GB that can be read back.
pub fn encode_save(save: &Save, form: SaveForm) -> Result<Vec<u8>> {
    let bytes = match form {
        SaveForm::Text => text::write("save", save.format(), save.to_value()?)?.into_bytes(),
        SaveForm::Binary => binary::write(save)?,
    };
    check_size("cannot write the save", bytes.len() as u64, MAX_BYTES)?;
    Ok(bytes)
}

/// The save in the bytes of a file of either form.
///
/// # Errors
///
/// If they are not a save, or are cut short, damaged or of a newer format. The message starts with `name`.
pub fn decode_save(name: &str, bytes: &[u8]) -> Result<Save> {
    let save = match binary::is_binary(bytes) {
        true => binary::read(bytes),
        false => Save::from_value(&text::read("save", TEXT_FORMAT, name, bytes)?),
    };
    save.map_err(|error| error.context(name))
}

pub(crate) fn failed(path: &Path, verb: &str, cause: io::Error) -> Error {
    Error::new(format!("{}: cannot {verb}: {cause}", path.display()))
}

pub(crate) fn make_folder_of(file: &Path) -> Result {
    let folder = file.parent().unwrap_or(file);
    file_system::make_folder(folder).map_err(|cause| failed(folder, "make the folder", cause))
}
