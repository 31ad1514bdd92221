//! Caves, in which the daylight fades and torches show.

use quadrille::prelude::*;

use crate::hero::Hero;

/// How far in the hero must be for it to be wholly dark.
const TWILIGHT: f32 = 56.0;

/// A rectangle of a map, with the light that is left inside it.
#[component]
pub struct Cave(Color);

pub fn dim_daylight(
    heroes: Query<Entity, With<Hero>>,
    caves: Query<(Entity, &Cave, &Size)>,
    poses: Poses,
    mut lighting: ResMut<Lighting>,
) {
    let hero = heroes.iter().next().and_then(|hero| poses.get(hero));
    let inside = |(entity, cave, size): (Entity, &Cave, &Size)| {
        let at = poses.get(entity)?.to_local(hero?.position());
        let depth = math::min(at.x, size.0.x - at.x) / TWILIGHT;
        let is_inside = depth > 0.0 && (-TWILIGHT..size.0.y).contains(&at.y);
        is_inside.then(|| Color::WHITE.mix(cave.0, math::min(depth, 1.0)))
    };
    lighting.ambient = caves.iter().find_map(inside).unwrap_or(Color::WHITE);
}
