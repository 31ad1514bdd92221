//! Gives a tile object colliders from the collision polygons drawn on its tile.
//!
//! Physics is optional, so its components are reached by name.

use glam::Vec2;
use quadrille_ecs::value::to_value;
use quadrille_ecs::{Entity, Map, Result, World};
use quadrille_level::StoredType;
use quadrille_space::{Position, Size};

use crate::visuals::corner;

/// The most points that physics takes in a polygon.
const MAX_POINTS: usize = 1024;
/// These describe one collider, so each further polygon needs a copy.
const PER_COLLIDER: [&str; 6] = [
    "quadrille:sensor",
    "quadrille:one_way",
    "quadrille:friction",
    "quadrille:bounce",
    "quadrille:density",
    "quadrille:collision_layers",
];

/// The first polygon becomes the entity's collider, and each other one a child's. Their points are
/// from the bottom-left corner of a rectangle of `size`, which is stretched to the entity's own.
pub fn add_polygons(
    world: &mut World,
    entity: Entity,
    polygons: Vec<Vec<Vec2>>,
    size: Vec2,
) -> Result {
    let named =
        |world: &World, name| StoredType::component_named(world, name).map(StoredType::Component);
    if polygons.is_empty() {
        return Ok(());
    }
    let Ok(collider) = named(world, "quadrille:collider") else {
        return Ok(());
    };
    let scale = world
        .get::<Size>(entity)
        .map_or(Vec2::ONE, |it| it.0 / size);
    let corner = corner(world, entity);
    for (index, mut points) in polygons.into_iter().enumerate() {
        (points.iter_mut()).for_each(|point| *point = corner + *point * scale);
        let mut holder = entity;
        if index > 0 {
            holder = world.spawn((Position(Vec2::ZERO),));
            world.set_parent(holder, entity)?;
            for name in PER_COLLIDER {
                let component = named(world, name)?;
                if let Some(value) = component.get(world, Some(entity)) {
                    component.put(world, Some(holder), &value)?;
                }
            }
        }
        let polygon = to_value(&Map::from([("polygon", points)]))?;
        collider.put(world, Some(holder), &polygon)?;
    }
    Ok(())
}

/// Whether a polygon encloses anything, as a collider must.
pub fn has_area(points: &[Vec2]) -> bool {
    let edges = points.iter().zip(points.iter().cycle().skip(1));
    let twice: f32 = edges.map(|(from, to)| from.perp_dot(*to)).sum();
    twice.abs() > 0.01
}

/// Whether physics can fill a polygon: it has not too many points, and no two edges cross.
pub fn can_be_filled(points: &[Vec2]) -> bool {
    let edge = |index: usize| (points[index], points[(index + 1) % points.len()]);
    let splits = |(a, b): (Vec2, Vec2), (c, d): (Vec2, Vec2)| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    let cross = |i, j| splits(edge(i), edge(j)) && splits(edge(j), edge(i));
    points.len() <= MAX_POINTS && !(0..points.len()).any(|i| (0..i).any(|j| cross(i, j)))
}
