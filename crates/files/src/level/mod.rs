//! Levels: entities, resources and prefabs as people write them.
//!
//! Loading goes in steps, and only the last touches the world: `template` checks each entity
//! object, `plan` expands the prefabs, `read` makes the values, and `spawn` puts them in.

mod catalog;
pub mod content;
mod dump;
mod expanded;
mod files;
mod known_names;
mod origins;
mod parsed_value;
mod plan;
mod prefabs;
mod read;
mod relocate;
mod revise;
mod spawn;
mod stored_type;
mod template;
mod value_writer;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use quadrille_ecs::{Entity, Result, World};

use self::content::{Location, Presence};
use self::prefabs::Prefabs;
use self::stored_type::StoredType;
use crate::asset_path::AssetPath;
use crate::json::{Fault, Kind, Node, Tree};
use crate::text::{decode_text, read_text};

pub use dump::dump;
pub use files::named_files;
pub use known_names::KnownNames;
pub use origins::{Origin, Origins};
pub use prefabs::SpawnPrefab;

/// What an editor needs to read single values and to write edits into a level.
pub mod editing {
    pub use super::content::match_level_entities;
    pub use super::parsed_value::{ParsedValue, value_text};
    pub use super::prefabs::{Prefabs, prefab_names, spawn_copy};
    pub use super::relocate::relocated;
    pub use super::revise::{LevelEntityRef, Revised, Revision, ValueEdit, revise};
    pub use super::stored_type::{StoredType, link_target, link_targets};
    pub use crate::fields::{FieldPath, FieldStep, copy_fields, differences, part};
    pub use crate::text::encode_like;
}

/// How deep arrays and objects may nest, and prefabs within prefabs.
const MAX_DEPTH: usize = 128;
const VERSION: u32 = 1;
const SECTIONS: [&str; 4] = ["version", "resources", "prefabs", "entities"];
/// The key by which a text editor finds a level's schema. It means nothing here.
const SCHEMA: &str = "$schema";

/// A parsed level file, which can be spawned into any number of worlds. Clones share the text.
///
/// Every error starts with the file's name, and with the line and column where there is one.
#[derive(Clone)]
pub struct Level {
    tree: Arc<Tree>,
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
        let tree = Tree::parse(name, text, MAX_DEPTH)?;
        Sections::of(tree.root())?;
        Ok(Level {
            tree: Arc::new(tree),
            folder: AssetPath::NONE,
            location,
        })
    }

    /// Says where the level is, from the game's folder. The paths in it are relative to that.
    #[doc(hidden)]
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

    /// The folder that its paths are relative to: the game's own, unless [`in_folder`](Self::in_folder) says.
    #[doc(hidden)]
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
        content::spawn_level(self, world, Presence::Present)
    }

    /// Like [`spawn`](Self::spawn), but the world keeps no record of it. For generated text, which
    /// is never reloaded or edited.
    #[doc(hidden)]
    pub fn spawn_unrecorded(&self, world: &mut World) -> Result<Vec<Entity>> {
        self.spawn_planned(world, |_, entities| entities)
    }

    /// Like [`spawn_unrecorded`](Self::spawn_unnoted), and returns each entity with its class: the
    /// prefabs that it names under `is`.
    fn spawn_with_classes(&self, world: &mut World) -> Result<Vec<(Entity, String)>> {
        self.spawn_planned(world, |plan, entities| plan.with_classes(entities))
    }

    fn spawn_planned<T>(
        &self,
        world: &mut World,
        then: impl FnOnce(&plan::Plan, Vec<Entity>) -> T,
    ) -> Result<T> {
        AssetPath::read_in(self.folder, || spawn::spawn(&self.sections(), world, then))
    }

    /// `stored` with the level's own prefabs, once those are checked.
    fn add_prefabs(&self, world: &World, stored: &Prefabs) -> Result<Prefabs> {
        AssetPath::read_in(self.folder, || {
            spawn::add_prefabs(&self.sections(), world, stored)
        })
    }

    fn sections(&self) -> Sections<'_> {
        // Parsing has checked them.
        Sections::of(self.tree.root()).unwrap_or_default()
    }

    fn prefab_names(&self) -> impl Iterator<Item = String> {
        (self.sections().prefabs()).map(|(name, _)| name.text().into_owned())
    }

    fn has_no_entities(&self) -> bool {
        self.sections().entities().next().is_none()
    }

    fn has_resources(&self) -> bool {
        self.sections().resources().next().is_some()
    }

    /// The resources that it sets.
    fn resource_types(&self, world: &World) -> Vec<StoredType> {
        let names = self.sections().resources();
        let kinds =
            names.filter_map(|(name, _)| StoredType::resource_named(world, &name.text()).ok());
        kinds.map(StoredType::Resource).collect()
    }

    /// Brings each level of this name that the world has [noted](Origins) up to this text, by
    /// changing only what the two texts differ in. Returns how many things that was. After an
    /// error the world is as it was.
    #[doc(hidden)]
    pub fn reload(&self, world: &mut World) -> Result<usize> {
        content::reload(self, world)
    }

    /// What errors call it, which for a file is its path.
    #[doc(hidden)]
    pub fn name(&self) -> &str {
        self.tree.name()
    }

    /// Its text, with `\n` line ends.
    #[doc(hidden)]
    pub fn text(&self) -> &str {
        self.tree.text()
    }

    /// Its text with the root JSON value replaced by `body`, keeping the comments around that.
    fn with_body(&self, body: &str) -> String {
        let (text, root) = (self.text(), self.tree.root());
        let end = root.start() + root.source().len();
        [&text[..root.start()], body, &text[end..]].concat()
    }

    /// Whether the two have the same text.
    #[doc(hidden)]
    pub fn has_same_text(&self, other: &Level) -> bool {
        Arc::ptr_eq(&self.tree, &other.tree) || self.text() == other.text()
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Level").field(&self.tree.name()).finish()
    }
}

/// The parts of a level.
#[derive(Default)]
struct Sections<'t> {
    resources: Option<Node<'t>>,
    prefabs: Option<Node<'t>>,
    /// An array of entities, or the one entity that is the whole file.
    entities: Option<Node<'t>>,
}

impl<'t> Sections<'t> {
    fn of(root: Node<'t>) -> Result<Self, Fault<'t>> {
        let mut sections = Sections::default();
        if root.kind() != Kind::Array {
            root.require(Kind::Object, "a level: an object or an array")?;
        }
        if let Some(mark) = root.get("quadrille_save") {
            return Err(mark.fault("this is a save, not a level\n  help: open it with `--load`"));
        }
        let is_empty = root.items().next().is_none();
        let has_sections = || (SECTIONS.iter().chain([&SCHEMA])).any(|key| root.get(key).is_some());
        if root.kind() == Kind::Array || !(is_empty || has_sections()) {
            sections.entities = Some(root);
            return Ok(sections);
        }
        // First, since a newer version may have keys that this one does not know.
        root.get("version").map_or(Ok(()), check_version)?;
        root.check_keys()?;
        for (key, value) in root.entries() {
            let object = |what| value.require(Kind::Object, what).and(value.check_keys());
            match &*key.text() {
                "version" => {}
                SCHEMA => drop(value.require(Kind::String, "the path of a schema")?),
                "resources" => {
                    object("an object of resources by name")?;
                    sections.resources = Some(value);
                }
                "prefabs" => {
                    object("an object of prefabs by name")?;
                    sections.prefabs = Some(value);
                }
                "entities" => {
                    sections.entities = Some(value.require(Kind::Array, "an array of entities")?);
                }
                _ => return Err(key.unknown("top-level key", SECTIONS)),
            }
        }
        Ok(sections)
    }

    fn resources(&self) -> impl Iterator<Item = (Node<'t>, Node<'t>)> + use<'t> {
        self.resources.into_iter().flat_map(Node::entries)
    }

    fn prefabs(&self) -> impl Iterator<Item = (Node<'t>, Node<'t>)> + use<'t> {
        self.prefabs.into_iter().flat_map(Node::entries)
    }

    fn entities(&self) -> impl Iterator<Item = Node<'t>> + use<'t> {
        let list = self.entities.filter(|node| node.kind() == Kind::Array);
        let single = self.entities.filter(|_| list.is_none());
        list.into_iter().flat_map(Node::items).chain(single)
    }
}

fn check_version(version: Node) -> Result<(), Fault> {
    match version.raw().parse::<f64>() {
        Ok(number) if number == f64::from(VERSION) => Ok(()),
        Ok(number) if number > f64::from(VERSION) => Err(version.fault(format!(
            "the level is version {}, and this program reads version {VERSION}\n  \
             help: open it with a newer release",
            version.shown()
        ))),
        _ => Err(version.expected(&format!("version {VERSION}"))),
    }
}
