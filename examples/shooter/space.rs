//! The arena, whose edges wrap round, with its planets and its sky.

use quadrille::prelude::*;

use crate::crew::Pilot;
use crate::effects::image;
use crate::files;
use crate::weapons::Shot;

pub const SIZE: Vec2 = vec2(1280.0, 720.0);
/// How far past an edge things go before they come back at the other.
pub const MARGIN: f32 = 30.0;

/// In a level without one, space has no edges.
#[component]
#[serde(deny_unknown_fields)]
pub struct Arena {
    /// Multiplies the nebula's colours.
    sky: Color,
}

#[component]
#[serde(deny_unknown_fields)]
pub struct Planet {
    pub radius: f32,
    /// The acceleration at its surface. It fades to nothing at three times the radius.
    pull: f32,
}

pub fn pull(
    planets: Query<(&Planet, &Position)>,
    mut bodies: Query<(&Position, &mut Velocity), With<Body>>,
    time: Res<Time>,
) {
    for (planet, middle) in &planets {
        bodies.for_each(|(position, velocity)| {
            let (way, distance) = (middle.0 - position.0).normalize_and_length();
            let strength = math::clamp(1.5 - distance / (2.0 * planet.radius), 0.0, 1.0);
            if distance > 0.0 && strength > 0.0 {
                velocity.0 += way * planet.pull * strength * time.delta();
            }
        });
    }
}

type Drifting = (With<Velocity>, Without<Shot>, Without<Parent>);

pub fn has_edges(arenas: Query<&Arena>) -> bool {
    !arenas.is_empty()
}

pub fn wrap(entity: Entity, position: &mut Position, commands: &mut CommandQueue, _: Drifting) {
    let (from_edge, span) = (position.0 + MARGIN, SIZE + 2.0 * MARGIN);
    if from_edge.min_element() < 0.0 || from_edge.cmpgt(span).any() {
        position.0 = from_edge.rem_euclid(span) - MARGIN;
        commands.insert(entity, Teleported);
    }
}

pub fn draw_sky(mut draw: Draw, arenas: Query<&Arena>, pilots: Query<&Pilot>, time: Res<Time>) {
    const TILE: f32 = 512.0;
    if arenas.is_empty() && pilots.is_empty() {
        return;
    }
    // The picture is larger than the screen, which may shake.
    let (corner, size) = (Vec2::splat(-MARGIN), SIZE + 2.0 * MARGIN);
    let tint = arenas.iter().next().map_or(Color::WHITE, |arena| arena.sky);
    let mut sky = draw.layer(-10);
    sky.sprite_in(&image(files::NEBULA), corner, size, tint);
    let drift = TILE * (time.elapsed() / 120.0).fract() as f32;
    let stars = image(files::STARS).with_repeat(Repeat::Fill);
    sky.sprite_in(
        &stars,
        corner - drift * Vec2::X,
        size + TILE * Vec2::X,
        Color::WHITE,
    );
}
