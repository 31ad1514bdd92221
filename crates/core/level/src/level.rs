//! [`Level`]: a parsed level file, where it came from, and the ways to spawn it.
//!
//! What only importers and tools need is in free functions, to keep the type's own API small.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use quadrille_ecs::{Entity, Result, World, data, resource};
use quadrille_formats::asset_path::{self, AssetPath};
use quadrille_formats::json::{JsonNode, JsonTree};
use quadrille_formats::text::{decode_text, read_text};

use crate::plan::Plan;
use crate::prefabs::Prefabs;
use crate::sections::{MAX_DEPTH, Sections};
use crate::spawn;

/// A parsed level file, which can be spawned into any number of worlds. Clones share the text.
///
/// Every error starts with the file's name, and with the line and column where there is one.
#[derive(Clone)]
pub struct Level {
    tree: Arc<JsonTree>,
    folder: AssetPath,
    location: Location,
}

impl Level {
    /// Reads the level at `path`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, and as [`Level::parse`].
    pub fn read(path: impl AsRef<Path>) -> Result<Level> {
        let path = path.as_ref();
        let level = Level::of_text(path.display().to_string(), read_text(path)?)?;
        let (path, folder) = (level.name().to_owned(), String::new());
        let location = Location::Disk { path, folder };
        Ok(Level { location, ..level })
    }

    /// Parses a level that is in memory. Errors call it `name`.
    ///
    /// # Errors
    ///
    /// For a bad encoding, bad syntax, a bad top-level key or a newer version, and past 256 MB or
    /// 128 levels of nesting. The rest is checked by [`Level::spawn`], which knows the types.
    pub fn parse(name: &str, bytes: impl AsRef<[u8]>) -> Result<Level> {
        Level::of_text(name.to_owned(), decode_text(name, bytes.as_ref())?)
    }

    fn of_text(name: String, text: String) -> Result<Level> {
        let location = Location::Memory(name.clone());
        let tree = JsonTree::parse(name, text, MAX_DEPTH)?;
        Sections::of(tree.root())?;
        Ok(Level {
            tree: Arc::new(tree),
            folder: AssetPath::NONE,
            location,
        })
    }

    /// Says where the level is, from the game's folder. The paths in it are relative to that.
    #[must_use]
    pub fn in_folder(self, folder: impl Into<AssetPath>) -> Level {
        let folder = folder.into();
        Level { folder, ..self }
    }

    /// Says which of the game's files it is, where a load then looks for a later version of it.
    #[must_use]
    pub fn at_path(self, path: AssetPath) -> Level {
        let location = Location::File(path.to_string());
        Level { location, ..self }.in_folder(path.folder())
    }

    /// The same level with another text.
    ///
    /// # Errors
    ///
    /// As [`Level::parse`].
    pub fn with_text(&self, text: impl Into<String>) -> Result<Level> {
        let tree = Level::of_text(self.name().to_owned(), text.into())?.tree;
        Ok(Level {
            tree,
            ..self.clone()
        })
    }

    /// The folder that its paths are relative to: the game's own, unless [`in_folder`](Self::in_folder) says.
    pub fn folder(&self) -> AssetPath {
        self.folder
    }

    /// Adds the level's entities, resources and prefabs to `world`.
    ///
    /// Returns every new entity in the order written, each parent before its children.
    ///
    /// # Errors
    ///
    /// At the first thing that is wrong. The world is then exactly as it was.
    pub fn spawn(&self, world: &mut World) -> Result<Vec<Entity>> {
        match world.find_resource::<SpawnHooks>() {
            Some(hooks) => (hooks.spawn_level)(self, world),
            None => spawn_unrecorded(self, world),
        }
    }

    /// What errors call it, which for a file is its path.
    pub fn name(&self) -> &str {
        self.tree.name()
    }

    /// Its text, with `\n` line ends.
    pub fn text(&self) -> &str {
        self.tree.text()
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Level").field(&self.tree.name()).finish()
    }
}

/// Where a level's text is found again.
#[data]
#[derive(PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
pub enum Location {
    /// One of the game's files, by its path from the game's folder.
    File(String),
    /// A file that the game read by its name on the machine.
    Disk {
        /// That name.
        path: String,
        /// The folder that the level's own paths start from.
        folder: String,
    },
    /// A text that the program has, by the name that it gives it.
    Memory(String),
}

impl Location {
    /// The name of one of the game's files, without its folder.
    pub fn file_name(&self) -> Option<&str> {
        match self {
            Location::File(path) => path.rsplit('/').next(),
            _ => None,
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Location::File(name) | Location::Disk { path: name, .. } | Location::Memory(name)) =
            self;
        write!(f, "{}", name.escape_debug())
    }
}

/// A world that has this resource is told of the levels and prefabs that are spawned in it, so that
/// it can keep a record of them.
#[resource(name = "quadrille:spawn_hooks", transient)]
pub struct SpawnHooks {
    /// Runs in place of [`Level::spawn`]. It must do the spawning, with [`spawn_unrecorded`].
    pub spawn_level: fn(&Level, &mut World) -> Result<Vec<Entity>>,
    /// Runs after [`spawn_prefab`](crate::SpawnPrefab::spawn_prefab), with the prefab's name and the
    /// new entities, the top one first. If it fails, they are despawned.
    pub prefab_spawned: fn(&mut World, &str, &[Entity]) -> Result,
}

/// [`Level::spawn`] without the world's [`SpawnHooks`]. It suits generated text, which is never
/// reloaded or edited.
pub fn spawn_unrecorded(level: &Level, world: &mut World) -> Result<Vec<Entity>> {
    spawn_planned(level, world, |_, entities| entities)
}

/// Like [`spawn_unrecorded`], and gives each entity with its class: the JSON that it has under `is`.
pub fn spawn_with_classes(level: &Level, world: &mut World) -> Result<Vec<(Entity, String)>> {
    spawn_planned(level, world, |plan, entities| plan.with_classes(entities))
}

fn spawn_planned<T>(
    level: &Level,
    world: &mut World,
    then: impl FnOnce(&Plan, Vec<Entity>) -> T,
) -> Result<T> {
    asset_path::read_in(level.folder, || {
        spawn::spawn(&sections_of(level), world, then)
    })
}

/// Checks the level's prefabs, and returns `stored` with them added. The world gives only its types.
pub fn add_prefabs(level: &Level, world: &World, stored: &Prefabs) -> Result<Prefabs> {
    asset_path::read_in(level.folder, || {
        spawn::add_prefabs(&sections_of(level), world, stored)
    })
}

/// The level's outermost JSON value.
pub fn json_of(level: &Level) -> JsonNode<'_> {
    level.tree.root()
}

/// The level's resources, prefabs and entities, as written.
pub fn sections_of(level: &Level) -> Sections<'_> {
    // Parsing has checked them.
    Sections::of(json_of(level)).unwrap_or_default()
}

/// Where the level's text can be read again.
pub fn location_of(level: &Level) -> &Location {
    &level.location
}

/// Whether two levels have the same text. For clones it takes no time.
pub fn have_same_text(a: &Level, b: &Level) -> bool {
    Arc::ptr_eq(&a.tree, &b.tree) || a.text() == b.text()
}
