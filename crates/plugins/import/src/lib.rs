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

use quadrille_ecs::prelude::*;
use quadrille_files::decode_text;
use quadrille_runtime::{Camera, Game};

use context::Warnings;

#[doc(hidden)]
pub fn install(game: &mut Game) -> Result {
    game.add_import_hook(maps::import_all);
    game.add_update_hook(maps::update_all);
    game.add_level_format(|path, bytes, files| formats::level(path, bytes, files, false));
    game.add_file_check(formats::check);
    game.add_painter(keyed::paint);
    game.add_painter(marker::paint);
    (game.assets()).add_loader("an atlas", aseprite::EXTENSIONS, |name, bytes| {
        if aseprite::is_aseprite(name) {
            return aseprite::read_atlas(name, &bytes);
        }
        let read = |root: document::DocNode| sheets::read_atlas(root, name, &Warnings::default());
        sheets::parse(name, decode_text(name, &bytes)?, read)
    });
    game.set_clip_reader(|name, bytes| {
        if aseprite::is_aseprite(name) {
            return aseprite::read_clips(name, bytes);
        }
        let read = |root: document::DocNode| sheets::read_clips(root, &Warnings::default());
        sheets::parse(name, decode_text(name, bytes)?, read)
    });
    Ok(())
}

/// Has a map that is played as a level outline its objects, as its editor does.
#[doc(hidden)]
pub fn show_markers(game: &mut Game) {
    game.add_level_format(|path, bytes, files| formats::level(path, bytes, files, true));
}

/// Whether a world has nothing but what one import made, and no camera to say what is seen of it.
#[doc(hidden)]
pub fn is_only_a_map(world: &World) -> bool {
    let roots = world.query_ref::<Entity, Without<Parent>>();
    let has_camera = !world.query_ref::<Entity, With<Camera>>().is_empty();
    !has_camera && roots.single().is_ok_and(|root| world.has::<Imported>(root))
}
