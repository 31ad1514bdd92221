//! The components that ask for an import, and those that it leaves for the game to read.

use std::sync::Arc;

use glam::Vec2;
use quadrille_ecs::component;
use quadrille_formats::asset_path::AssetPath;

use crate::map_override::{MapOverride, MapSources};

/// Asks for a Tiled map or world, or an LDtk project. Once its level has spawned, or at the end of the
/// tick, each map becomes a child of this entity, which is then marked [`Imported`].
///
/// In a level it is `"import": "cave.tmx"`, or an object of these fields.
#[component(name = "quadrille:import", storage = packed)]
#[derive(Default, PartialEq)]
#[serde(rename = "Import=file", deny_unknown_fields)]
#[non_exhaustive]
pub struct Import {
    /// The file.
    #[schema(asset = "map")]
    pub file: AssetPath,
    /// The levels of a project, or the maps of a world, to take. With none, all are taken.
    #[serde(default)]
    pub levels: Vec<String>,
    /// The names of layers, classes of tile, IntGrid values and tile tags that are solid.
    #[serde(default)]
    pub solid: Vec<String>,
    /// Whether to outline the objects that have no picture, as a map editor does.
    #[serde(default)]
    pub markers: bool,
    /// The names of properties that set no component, whatever their values.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keep: Vec<String>,
    /// Changes to what the map holds, which outlast its next export. The editor writes them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<MapOverride>,
}

impl Import {
    /// Asks for all that is in a file.
    pub fn new(file: impl Into<AssetPath>) -> Self {
        Self {
            file: file.into(),
            ..Self::default()
        }
    }
}

/// Marks an entity whose [`Import`] has been carried out.
#[component(name = "quadrille:imported", storage = packed)]
#[derive(Default)]
#[serde(deny_unknown_fields)]
pub struct Imported {
    #[serde(skip)]
    pub(crate) warnings: Vec<String>,
    /// Empty unless the world's levels can be edited.
    #[serde(skip)]
    pub(crate) sources: Arc<MapSources>,
}

impl Imported {
    /// What the files hold that was left out or changed, as it was logged. These are not saved.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// The points of an object that is a line or a polygon, relative to its entity.
#[component(name = "quadrille:outline", storage = packed)]
#[derive(PartialEq)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Outline {
    /// The points, in order.
    pub points: Vec<Vec2>,
    /// Whether the last is joined to the first.
    #[serde(default)]
    pub closed: bool,
}

impl Outline {
    /// A line through these points, which may be closed.
    pub fn new(points: Vec<Vec2>, closed: bool) -> Self {
        Self { points, closed }
    }
}
