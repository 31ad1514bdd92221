//! [`AssetPath`]: an interned path to one of a game's files, which is the same on every machine.

mod interner;
mod normalize;
mod scope;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;

use quadrille_ecs::schema::{Form, HasSchema, Schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub use normalize::GAME_PREFIX;
pub use scope::{read_by, read_in, reading_folder, text_to_write, written_as, written_by};

/// The path of an image, a sound or any other file, from the game's folder. It is all that the
/// world holds of the file, and is as cheap to copy and compare as a number.
///
/// In a level it is a string, relative to the level's own folder unless it starts with `game://`.
/// Backslashes, `.` and `..` are resolved, so two spellings of one path are equal. The default is
/// the empty path, which names no file.
///
/// ```
/// use quadrille_formats::asset_path::AssetPath;
///
/// let hero = AssetPath::new(r"levels\..\art\hero.png");
/// assert_eq!(hero.as_str(), "art/hero.png");
/// assert_eq!(hero.sibling("sword.png"), "art/sword.png".into());
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct AssetPath(NonZeroU32);

impl AssetPath {
    /// The empty path.
    pub const NONE: AssetPath = AssetPath(interner::EMPTY);

    /// A path from the game's folder.
    ///
    /// A path has at most 1,024 bytes, and a process makes at most 262,144 different ones. Past
    /// either limit the result is the path of a file that is always missing, and whose name says why.
    pub fn new(path: &str) -> Self {
        Self::NONE.join(path)
    }

    /// The path, with `/` between its parts.
    pub fn as_str(self) -> &'static str {
        interner::text(self.0)
    }

    /// Whether it names no file.
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// The image that a camera draws under this name, which a level writes as `camera://NAME`.
    pub fn of_camera(name: &str) -> Self {
        Self::new(&format!("{}{name}", normalize::CAMERA_PREFIX))
    }

    /// The name in a path that [`of_camera`](Self::of_camera) made.
    pub fn camera_name(self) -> Option<&'static str> {
        self.as_str().strip_prefix(normalize::CAMERA_PREFIX)
    }

    /// The last part.
    pub fn file_name(self) -> &'static str {
        self.as_str().rsplit('/').next().unwrap_or_default()
    }

    /// What follows the last dot of the last part, as written, or `""`.
    pub fn extension(self) -> &'static str {
        let parts = self.file_name().rsplit_once('.');
        parts.map_or("", |(_, extension)| extension)
    }

    /// What `path` means when it is written inside this file.
    #[must_use]
    pub fn sibling(self, path: &str) -> Self {
        self.folder().join(path)
    }

    /// The folder that holds this file. The game's own is the empty path.
    #[must_use]
    pub fn folder(self) -> Self {
        match self.is_empty() {
            true => self,
            false => self.join(".."),
        }
    }

    /// How a level in `folder` writes this path.
    pub fn relative_to(self, folder: AssetPath) -> String {
        normalize::relative(self.as_str(), folder.as_str())
    }

    fn join(self, path: &str) -> Self {
        self.try_join(path).unwrap_or_else(Self)
    }

    fn try_join(self, path: &str) -> Result<Self, NonZeroU32> {
        interner::intern(&normalize::join(self.as_str(), path)).map(Self)
    }
}

/// A small number for `path`, to index a cache by. It differs from run to run.
#[inline]
pub fn index(path: AssetPath) -> usize {
    path.0.get() as usize - 1
}

/// What `path` means in `folder`. `None` past the limits that [`AssetPath::new`] gives.
pub fn resolve(folder: AssetPath, path: &str) -> Option<AssetPath> {
    folder.try_join(path).ok()
}

impl Default for AssetPath {
    fn default() -> Self {
        Self::NONE
    }
}

impl From<&str> for AssetPath {
    fn from(path: &str) -> Self {
        Self::new(path)
    }
}

impl From<String> for AssetPath {
    fn from(path: String) -> Self {
        Self::new(&path)
    }
}

impl From<&String> for AssetPath {
    fn from(path: &String) -> Self {
        Self::new(path)
    }
}

/// Compares the texts, because the interned numbers depend on which path a run met first.
impl Ord for AssetPath {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for AssetPath {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for AssetPath {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.as_str().hash(hasher);
    }
}

impl fmt::Display for AssetPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for AssetPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl Serialize for AssetPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match text_to_write(*self) {
            Some(text) => serializer.serialize_str(&text),
            None => serializer.serialize_str(self.as_str()),
        }
    }
}

impl HasSchema for AssetPath {
    fn schema() -> Schema {
        Schema::new(Form::Asset)
    }
}

impl<'de> Deserialize<'de> for AssetPath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Visitor)
    }
}

struct Visitor;

impl de::Visitor<'_> for Visitor {
    type Value = AssetPath;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the path of a file")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<AssetPath, E> {
        if text.is_empty() {
            return Ok(AssetPath::NONE);
        }
        if !text.starts_with(normalize::CAMERA_PREFIX) {
            scope::note_read(text);
        }
        let path = reading_folder().try_join(text);
        path.map_err(|refusal| E::custom(interner::text(refusal).trim_matches(['<', '>'])))
    }
}
