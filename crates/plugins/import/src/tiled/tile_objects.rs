//! The picture and collision shapes of a tile object. It is drawn as a sprite if possible, or else
//! as a tile map of one cell.

use glam::{IVec2, Vec2};
use quadrille_draw::{Region, Sprite};
use quadrille_ecs::{Result, Set};
use quadrille_tiles::{Stagger, Tile, TileKind, TileLayout, TileMap, TileSet};

use super::geometry::Geometry;
use super::tileset::{TiledTileset, covers};
use crate::colliders::has_area;
use crate::entity_desc::EntityDesc;
use crate::visuals::{attach, has_visual};

/// Gives a tile object its size, and its picture unless its prefab has one.
pub fn show_tile(
    object: &mut EntityDesc,
    tileset: &TiledTileset,
    tile: Tile,
    size: Vec2,
    geometry: &Geometry,
) -> Result {
    let natural = tileset.tiles.look(tile, tileset.tile_size).size;
    let size = Vec2::select(size.cmpeq(Vec2::ZERO), natural, size);
    object.size = Some(size);
    let (scale, shift) = tileset.fit(natural, size);
    if let Some(sprite) = sprite(tileset, tile).filter(|_| shift.abs().max_element() < 0.01) {
        object.defer(move |world, entity| match has_visual(world, entity) {
            true => Ok(()),
            false => world.insert(entity, sprite),
        });
        return Ok(());
    }
    let layout = match geometry.is_hexagonal() {
        true => TileLayout::Hexagonal {
            stagger: Stagger::OddRows,
            side: 0.0,
        },
        false => TileLayout::Orthogonal,
    };
    let tiles = tile_set_for(tileset, tile, natural * scale, scale)?;
    let mut map = TileMap::new(size.abs().max(Vec2::ONE), layout, tiles)?;
    map.set(IVec2::ZERO, tile);
    object.defer(move |world, entity| match has_visual(world, entity) {
        true => Ok(()),
        false => attach(world, entity, shift, map),
    });
    Ok(())
}

/// The collision shapes of a tile object of this size, where its picture shows them. A tile that is
/// just its rectangle has none.
pub fn shapes(
    tileset: &TiledTileset,
    tile: Tile,
    size: Vec2,
    geometry: &Geometry,
) -> Vec<Vec<Vec2>> {
    let look = tileset.tiles.look(tile, tileset.tile_size);
    let (scale, shift) = tileset.fit(look.size, size);
    let flips = tile.flips(look.size * scale, geometry.is_hexagonal());
    let place = |&point: &Vec2| shift + look.offset * scale + flips.transform_point2(point * scale);
    let shapes = look.kind.iter().flat_map(|kind| &kind.shapes);
    let shapes = shapes.map(|shape| Vec::from_iter(shape.iter().map(place)));
    let shapes = Vec::from_iter(shapes.filter(|shape| has_area(shape)));
    match covers(&shapes, size) {
        true => Vec::new(),
        false => shapes,
    }
}

/// The part of a tileset that draws one tile, at a size that is `scale` times its own.
fn tile_set_for(tileset: &TiledTileset, tile: Tile, size: Vec2, scale: Vec2) -> Result<TileSet> {
    let frames = tileset.tiles.kind(tile).map_or(&[][..], |it| &it.frames);
    let ids = Set::from_iter(frames.iter().map(|frame| frame.0).chain([tile.id()]));
    let kinds = ids.into_iter().filter_map(|id| {
        let (full, mut kind) = (tileset.tiles.kind(Tile::new(id))?, TileKind::new(id));
        (kind.image, kind.region, kind.size) = (full.image, full.region, Some(size));
        (kind.offset, kind.frames) = (full.offset * scale, full.frames.clone());
        Some(kind)
    });
    let mut sheets = tileset.tiles.sheets().to_vec();
    for sheet in &mut sheets {
        (sheet.size, sheet.offset) = (Some(size), sheet.offset * scale);
    }
    TileSet::new(sheets, kinds.collect())
}

/// A sprite that looks the same, if one can.
fn sprite(tileset: &TiledTileset, tile: Tile) -> Option<Sprite> {
    let look = tileset.tiles.look(tile, tileset.tile_size);
    let flips = tile.flips(Vec2::ONE, true).matrix2;
    let unturned = tile.flips(Vec2::ONE, false).matrix2;
    let is_still = look.kind.is_none_or(|kind| kind.frames.is_empty());
    if !is_still || look.offset != Vec2::ZERO || flips != unturned {
        return None;
    }
    let rectangle = |region: [u32; 4]| {
        let fits = region.iter().all(|&number| number <= u32::from(u16::MAX));
        fits.then(|| Region::Rect(region.map(|number| number as u16)))
    };
    let mut sprite = match (look.sheet, look.kind) {
        (Some(sheet), _) if sheet.transparent.is_some() => return None,
        (Some(sheet), _) if sheet.margin == 0 && sheet.spacing == 0 => {
            let [width, height] = sheet.tile?.to_array().map(u16::try_from);
            (Sprite::new(sheet.image).with_grid(width.ok()?, height.ok()?)).with_region(tile.id())
        }
        (Some(sheet), _) => {
            let step = sheet.tile?.x.checked_add(sheet.spacing)?;
            let width = tileset
                .columns
                .checked_mul(step)?
                .checked_add(sheet.margin)?;
            let image = glam::uvec2(width.checked_sub(sheet.spacing)?, u16::MAX.into());
            let region = sheet.region(tile, tileset.tile_size, image)?;
            Sprite::new(sheet.image).with_region(rectangle(region)?)
        }
        (None, kind) => {
            let region = kind?.region.map_or(Some(Region::Whole), rectangle)?;
            Sprite::new(kind?.image?).with_region(region)
        }
    };
    (sprite.flip_x, sprite.flip_y) = (flips.x_axis.x < 0.0, flips.y_axis.y < 0.0);
    Some(sprite)
}
