//! Reads other tools' files into Quadrille: maps from Tiled and LDtk, and sprite sheets from
//! Aseprite and TexturePacker.
//!
//! A map is read into a tree of `EntityDesc`s. A `GeneratedLevel` spawns those with their prefabs
//! and the components that their properties name, and `spawn` adds the rest.
//!
//! Games use these through the `quadrille` crate.

mod aseprite;
mod colliders;
mod component_properties;
mod context;
mod document;
mod entity_desc;
mod fields;
mod foreign;
mod formats;
mod generated_level;
mod keyed;
mod ldtk;
mod maps;
mod marker;
mod sheets;
mod spawn;
mod tiled;
mod visuals;
mod xml;

pub use maps::{Import, Imported, Outline};

use quadrille_animation::{AnimationPlugin, set_clip_reader};
use quadrille_content::Merge;
use quadrille_draw::{Camera, GameDrawing};
use quadrille_ecs::prelude::*;
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::text::decode_text;
use quadrille_level::Level;
use quadrille_runtime::{Files, Game, Importer, Plugin};
use quadrille_tiles::TilesPlugin;

use context::Warnings;

/// Reads maps and sprite sheets.
pub struct ImportPlugin;

impl Plugin for ImportPlugin {
    const NAME: &str = "quadrille:import";

    fn build(self, game: &mut Game) -> Result {
        game.add_plugin(TilesPlugin)?;
        game.add_plugin(AnimationPlugin)?;
        game.add_importer(MapImporter);
        game.add_painter(keyed::paint);
        game.add_painter(marker::paint);
        (game.assets()).add_loader("an atlas", aseprite::EXTENSIONS, |name, bytes| {
            if aseprite::is_aseprite(name) {
                return aseprite::read_atlas(name, &bytes);
            }
            let read =
                |root: document::DocNode| sheets::read_atlas(root, name, &Warnings::default());
            sheets::parse(name, decode_text(name, &bytes)?, read)
        });
        set_clip_reader(game, |name, bytes| {
            if aseprite::is_aseprite(name) {
                return aseprite::read_clips(name, bytes);
            }
            let read = |root: document::DocNode| sheets::read_clips(root, &Warnings::default());
            sheets::parse(name, decode_text(name, bytes)?, read)
        });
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
