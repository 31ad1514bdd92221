//! A game's folder of saves, each in a slot with a name that a player may have typed.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use quadrille_ecs::{Error, Result, Save};
use quadrille_formats::atomic::{clear_temporary_files, write_without_clearing};
use quadrille_formats::file_system;
use quadrille_formats::spelling::{hint, shown};

use crate::binary;
use crate::file::{SaveForm, encode_save, failed, make_folder_of, read_save};
use crate::profile::Profile;

/// Escaped, a name takes up to three times this, which fits every file system.
const MAX_NAME_BYTES: usize = 72;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
/// Keeps a slot named `con` or `nul` from meaning a device on Windows.
const PREFIX: &str = "slot-";
const SUFFIX: &str = ".save";
const PROFILE: &str = "profile.json";
/// A folder with more entries than this is not searched for temporary files at every write.
const ENTRIES_SEARCHED_A_WRITE: usize = 256;

/// The folder that holds one game's saves and its [`Profile`]. It is made at the first write.
///
/// A slot's name is any text of 1 to 72 bytes. Two names that differ are two slots on every platform.
#[derive(Clone, Debug)]
pub struct SaveFolder {
    path: PathBuf,
    is_for_test: bool,
}

/// A save in a [`SaveFolder`], not yet read.
#[derive(Clone, Debug)]
pub struct Slot {
    name: String,
    path: PathBuf,
    modified: SystemTime,
}

fn check_length(what: &str, name: &str) -> Result {
    if name.is_empty() || name.len() > MAX_NAME_BYTES {
        let name = shown(name);
        return Err(Error::new(format!(
            "a {what}'s name is 1 to {MAX_NAME_BYTES} bytes long, which `{name}` is not"
        )));
    }
    Ok(())
}

/// Capitals are marked, as some file systems ignore letter case.
fn file_name(slot: &str) -> String {
    let escape = |letter: char| match letter {
        'A'..='Z' => format!("+{}", letter.to_ascii_lowercase()),
        _ => utf8_percent_encode(letter.encode_utf8(&mut [0; 4]), ESCAPED).to_string(),
    };
    format!(
        "{PREFIX}{}{SUFFIX}",
        String::from_iter(slot.chars().map(escape))
    )
}

/// The slot whose file has this name, if one has.
pub fn slot_of_file(file: &str) -> Option<String> {
    let mut pieces = file.strip_prefix(PREFIX)?.strip_suffix(SUFFIX)?.split('+');
    let mut escaped = String::from(pieces.next()?);
    for piece in pieces {
        let (capital, rest) = piece.split_at_checked(1)?;
        escaped += &(capital.to_ascii_uppercase() + rest);
    }
    let name = percent_decode_str(&escaped).decode_utf8().ok()?;
    (!name.is_empty() && file_name(&name) == file).then(|| name.into_owned())
}

/// The folder that games' folders are in, and whether it is a test's.
#[cfg(not(target_os = "unknown"))]
fn data_folder() -> Result<(PathBuf, bool)> {
    let chosen = std::env::var_os("QUADRILLE_DATA_DIR").filter(|path| !path.is_empty());
    let of_test = chosen.is_none().then(crate::test_folder::data_folder);
    let of_test = of_test.flatten();
    let is_for_test = of_test.is_some();
    let folder = (chosen.map(PathBuf::from))
        .or(of_test)
        .or_else(dirs::data_dir);
    let missing = || Error::new("this user has no data folder\n  help: set `QUADRILLE_DATA_DIR`");
    Ok((folder.ok_or_else(missing)?, is_for_test))
}

/// The browser host keeps whatever has an absolute path in the browser's storage.
#[cfg(target_os = "unknown")]
fn data_folder() -> Result<(PathBuf, bool)> {
    Ok(("/saves".into(), false))
}

impl SaveFolder {
    /// The folder named after `game` in the platform's data folder, or in `QUADRILLE_DATA_DIR` if that is set.
    ///
    /// A test that does not set the variable gets a [folder of its own](Self::is_for_test) instead.
    ///
    /// # Errors
    ///
    /// If there is no such place, or the name is empty or longer than 72 bytes.
    pub fn of_game(game: &str) -> Result<SaveFolder> {
        check_length("game", game)?;
        let (data, is_for_test) = data_folder()?;
        let name = utf8_percent_encode(game, ESCAPED)
            .to_string()
            .replace("%20", "+");
        let path = data.join(name);
        Ok(SaveFolder { path, is_for_test })
    }

    /// The folder at `path`.
    pub fn at(path: impl Into<PathBuf>) -> SaveFolder {
        SaveFolder {
            path: path.into(),
            is_for_test: false,
        }
    }

    /// Where the folder is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether [`of_game`](Self::of_game) found that a test is running, and gave it a temporary folder in
    /// place of the player's.
    pub fn is_for_test(&self) -> bool {
        self.is_for_test
    }

    /// Deletes the temporary files that were left here by processes killed while they wrote. A game
    /// does this as it starts, and so does [`write`](Self::write).
    pub fn clear_temporary_files(&self) {
        self.clear_and_count();
    }

    fn clear_and_count(&self) -> usize {
        // These are the engine's files, but for a copy that the player may have made.
        let kinds = [SUFFIX, PROFILE, ".replay", ".desync"];
        clear_temporary_files(&self.path, |name, ending| {
            kinds.iter().any(|kind| name.ends_with(kind.as_bytes()))
                && !ending.eq_ignore_ascii_case(b"backup")
        })
    }

    /// Clears seldom enough that a write costs no more in a folder of many slots.
    fn clear_if_due(&self) {
        static WRITES_LEFT: AtomicUsize = AtomicUsize::new(0);
        let left = WRITES_LEFT.load(Ordering::Relaxed).checked_sub(1);
        let left = left.unwrap_or_else(|| self.clear_and_count() / ENTRIES_SEARCHED_A_WRITE);
        WRITES_LEFT.store(left, Ordering::Relaxed);
    }

    fn file(&self, slot: &str) -> Result<PathBuf> {
        check_length("slot", slot).map(|()| self.path.join(file_name(slot)))
    }

    /// The file of a slot that is in use.
    fn used(&self, slot: &str) -> Result<PathBuf> {
        let file = self.file(slot)?;
        if file_system::info(&file).is_err_and(|cause| cause.kind() == ErrorKind::NotFound) {
            let hint = hint(slot, self.list()?.iter().map(Slot::name));
            return Err(Error::new(format!(
                "{}: no save in slot `{}`{hint}",
                self.path.display(),
                shown(slot)
            )));
        }
        Ok(file)
    }

    /// Puts a save in a slot, in binary.
    ///
    /// # Errors
    ///
    /// Names the file and the cause. The save that was in the slot is left as it was.
    pub fn write(&self, slot: &str, save: &Save) -> Result {
        let file = self.file(slot)?;
        make_folder_of(&file)?;
        self.clear_if_due();
        let bytes = encode_save(save, SaveForm::Binary);
        write_without_clearing(
            &file,
            &bytes.map_err(|error| error.context(file.display()))?,
        )
    }

    /// The save in a slot.
    ///
    /// # Errors
    ///
    /// If the slot is empty, and as [`read_save`].
    pub fn read(&self, slot: &str) -> Result<Save> {
        read_save(self.used(slot)?)
    }

    /// Deletes the save in a slot.
    ///
    /// # Errors
    ///
    /// If the slot is empty, or its file cannot be deleted.
    pub fn remove(&self, slot: &str) -> Result {
        let file = self.used(slot)?;
        file_system::remove(&file).map_err(|cause| failed(&file, "delete", cause))
    }

    /// The slots that are in use, by name. It opens none of them.
    ///
    /// # Errors
    ///
    /// If the folder is there and cannot be read.
    pub fn list(&self) -> Result<Vec<Slot>> {
        let files = match file_system::list(&self.path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            files => files.map_err(|cause| failed(&self.path, "read", cause))?,
        };
        let slot = |file: String| {
            let (name, path) = (slot_of_file(&file)?, self.path.join(file));
            let info = file_system::info(&path).ok().filter(|it| it.is_file)?;
            Some(Slot {
                name,
                path,
                modified: info.modified,
            })
        };
        let mut slots = Vec::from_iter(files.into_iter().filter_map(slot));
        slots.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(slots)
    }

    /// The game's settings, bindings and unlocks.
    ///
    /// # Errors
    ///
    /// If its file is there and cannot be read, or is damaged.
    pub fn profile(&self) -> Result<Profile> {
        Profile::open(self.path.join(PROFILE))
    }
}

impl Slot {
    /// The slot's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its file, which any platform's build of the game can load.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// When it was last written.
    pub fn modified(&self) -> SystemTime {
        self.modified
    }

    /// The save's [metadata](Save::metadata), read from the start of its file alone.
    ///
    /// # Errors
    ///
    /// If that cannot be read, or is damaged or of a newer format.
    pub fn metadata(&self) -> Result<BTreeMap<String, String>> {
        let opened = file_system::open(&self.path);
        let (mut file, _) = opened.map_err(|cause| failed(&self.path, "read", cause))?;
        let start = binary::read_start(&mut file);
        Ok(start.map_err(|error| error.context(self.path.display()))?.1)
    }
}
