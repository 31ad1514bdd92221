//! Joins tile maps to a game: how they are drawn, checked, and merged with a patch.

use quadrille_content::Prefer;
use quadrille_draw::{DrawPlugin, GameDrawing, Sprite};
use quadrille_ecs::Result;
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::{Value, from_value, to_value};
use quadrille_runtime::{Game, Plugin};

use crate::map::TileMap;
use crate::paint::paint;
use crate::properties::Properties;
use crate::shadows::add_outline;

/// Draws tile maps, and has a patch or a reload merge them cell by cell.
pub struct TilesPlugin;

impl Plugin for TilesPlugin {
    const NAME: &str = "quadrille:tiles";

    fn build(self, game: &mut Game) -> Result {
        game.add_plugin(DrawPlugin)?;
        game.add_painter(paint);
        game.add_shadow_caster(add_outline);
        game.add_check(request_images);
        let (rules, map) = (game.merge_rules()?, ComponentType::of::<TileMap>());
        rules
            .progress
            .extend([map, ComponentType::of::<Properties>()]);
        rules.bulk.push((map, merge_cells));
        Ok(())
    }
}

fn request_images(game: &mut Game) -> Result {
    for map in game.world().query_ref::<&TileMap, ()>() {
        let sprites = Vec::from_iter(map.tile_set().images().map(Sprite::new));
        game.request_drawn_files(&sprites, &[]);
    }
    Ok(())
}

/// Merges tile maps cell by cell, because a map's serialised value holds each chunk as one string.
fn merge_cells(values: [&Value; 3], prefer: Prefer) -> Option<[Value; 3]> {
    let [old, new, played] = values.map(|value| from_value::<TileMap>(value).ok());
    let (mut old, mut new, mut played) = (old?, new?, played?);
    for cell in Vec::from_iter(new.differences(&old)) {
        if prefer == Prefer::Content || played.get(cell) == old.get(cell) {
            played.set(cell, new.get(cell));
        }
    }
    for map in [&mut old, &mut new] {
        for cell in Vec::from_iter(map.differences(&played)) {
            map.set(cell, played.get(cell));
        }
    }
    let [old, new, played] = [old, new, played].map(|map| to_value(&map).ok());
    Some([old?, new?, played?])
}
