//! Adds the visible parts of imported entities: tile maps, backgrounds and editor markers.

use glam::Vec2;
use quadrille_draw::{Layer, Shape, Sprite, Text};
use quadrille_draw_list::Color;
use quadrille_ecs::{Bundle, Entity, Result, World};
use quadrille_space::{Anchor, Position, Size};
use quadrille_tiles::{Blocking, TileKind, TileMap};

use crate::entity_desc::EntityDesc;
use crate::marker::Marker;

/// Under any layer that a game is likely to use.
const BACKGROUND: Layer = Layer(-30_000);

/// The bottom-left corner of an entity's rectangle, from its position.
pub fn corner(world: &World, entity: Entity) -> Vec2 {
    let size = world.get::<Size>(entity).map_or(Vec2::ZERO, |size| size.0);
    Vec2::ZERO - size * world.get::<Anchor>(entity).map_or(Vec2::ZERO, |it| it.0)
}

/// Spawns a child at a point of its parent's rectangle, measured from the bottom-left corner.
pub fn attach(world: &mut World, parent: Entity, at: Vec2, parts: impl Bundle) -> Result {
    let child = world.spawn((Position(corner(world, parent) + at), parts));
    world.set_parent(child, parent)
}

/// Whether a prefab or a property has given an object something to show.
pub fn has_visual(world: &World, entity: Entity) -> bool {
    let tree = world.tree();
    let mut parts = [entity].into_iter().chain(tree.descendants(entity));
    parts.any(|it| world.has::<Sprite>(it) || world.has::<Shape>(it) || world.has::<Text>(it))
}

pub fn background(map: &mut EntityDesc, size: Vec2, color: Color) {
    map.defer(move |world, map| attach(world, map, Vec2::ZERO, (Size(size), color, BACKGROUND)));
}

/// Outlines an object that has no picture. The points are from the corner of its rectangle.
pub fn marker(object: &mut EntityDesc, mut points: Vec<Vec2>, closed: bool, color: Color) {
    object.defer(move |world, object| {
        if has_visual(world, object) {
            return Ok(());
        }
        let corner = corner(world, object);
        points.iter_mut().for_each(|point| *point += corner);
        world.insert(
            object,
            Marker {
                points,
                closed,
                color,
            },
        )
    });
}

/// Gives a layer its tiles, and a collider if any of them block movement. `solid`, if set, makes
/// all or none of them solid.
pub fn set_tiles(layer: &mut EntityDesc, map: TileMap, solid: Option<bool>) {
    let map = map.with_solid(solid == Some(true));
    let blocks = || (map.iter()).any(|(cell, _)| map.blocking(cell) != Blocking::Clear);
    let could = |kind: &TileKind| kind.solid || kind.one_way || !kind.shapes.is_empty();
    if solid.unwrap_or_else(|| map.tile_set().kinds().iter().any(could) && blocks()) {
        layer.collider = Some(r#""tiles""#.to_owned());
    }
    layer.insert_if_missing(map);
}

/// The corners of a rectangle from the origin, counter-clockwise.
pub fn rectangle(size: Vec2) -> Vec<Vec2> {
    vec![Vec2::ZERO, size * Vec2::X, size, size * Vec2::Y]
}
