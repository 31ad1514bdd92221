//! Reads maps from Tiled and LDtk into a world.
//!
//! ```
//! use quadrille_import::{Import, ImportPlugin};
//!
//! let folder = tempfile::tempdir()?;
//! let map = r#"<map width="4" height="4" tilewidth="16" tileheight="16">
//!     <objectgroup name="things"><object name="door" x="16" y="32"/></objectgroup>
//! </map>"#;
//! std::fs::write(folder.path().join("cave.tmx"), map)?;
//!
//! let mut game = quadrille_runtime::Game::new("Cave");
//! game.add_plugin(ImportPlugin)?;
//! game.assets().set_folder(folder.path());
//! let holder = game.world_mut().spawn(Import::new("cave.tmx"));
//! game.tick()?;
//! assert!(game.world().tree().lookup_from(holder, "cave/things/door").is_some());
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```
//!
//! A map is read into a tree of `EntityDesc`s. A `GeneratedLevel` spawns those with their prefabs
//! and the components that their properties name, and `spawn` adds the rest.

mod colliders;
mod component_properties;
mod components;
mod context;
mod entity_desc;
mod fields;
mod foreign;
mod formats;
mod generated_level;
mod keyed;
mod ldtk;
mod map_override;
mod maps;
mod marker;
mod overriding;
mod places;
mod spawn;
mod tiled;
mod tiled_project;
mod visuals;

pub use components::{Import, Imported, Outline};
pub use map_override::MapOverride;
pub use places::MapPlace;

use quadrille_content::Merge;
use quadrille_draw::{Camera, GameDrawing};
use quadrille_ecs::prelude::*;
use quadrille_formats::asset_path::AssetPath;
use quadrille_level::Level;
use quadrille_runtime::{Files, Game, Importer, Plugin};
use quadrille_sheets::SheetsPlugin;
use quadrille_tiles::TilesPlugin;

/// Reads maps, and adds the [`SheetsPlugin`] for sprite sheets.
pub struct ImportPlugin;

impl Plugin for ImportPlugin {
    const NAME: &str = "quadrille:import";

    fn build(self, game: &mut Game) -> Result {
        game.add_plugin(TilesPlugin)?;
        game.add_plugin(SheetsPlugin)?;
        game.add_importer(MapImporter);
        game.add_painter(keyed::paint);
        game.add_painter(marker::paint);
        Ok(())
    }
}

struct MapImporter;

impl Importer for MapImporter {
    fn import(&self, world: &mut World, files: &Files) -> Result {
        maps::import_all(world, files)
    }

    fn update(&self, world: &mut World, files: &Files, merge: &mut Merge) -> Result {
        maps::update_all(world, files, merge)
    }

    fn level(&self, path: AssetPath, bytes: &[u8], files: &Files) -> Option<Result<Level>> {
        formats::level(path, bytes, files, false)
    }

    fn check(&self, path: AssetPath, bytes: &[u8], files: &Files) -> Option<Result<String>> {
        formats::check(path, bytes, files)
    }
}

/// Has a map that is played as a level outline its objects, as its editor does.
pub struct ShowMarkers;

impl Importer for ShowMarkers {
    fn level(&self, path: AssetPath, bytes: &[u8], files: &Files) -> Option<Result<Level>> {
        formats::level(path, bytes, files, true)
    }
}

/// Whether a world has nothing but what one import made, and no camera to say what is seen of it.
pub fn is_only_a_map(world: &World) -> bool {
    let roots = world.query_ref::<Entity, Without<Parent>>();
    let has_camera = !world.query_ref::<Entity, With<Camera>>().is_empty();
    !has_camera && roots.single().is_ok_and(|root| world.has::<Imported>(root))
}
