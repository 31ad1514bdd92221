//! A player of middling skill, who sees the world and presses keys.

use quadrille::prelude::*;

use super::{get, ship_of};
use crate::damage::Armor;
use crate::flight::PlayerSteering;
use crate::power_ups::PowerUp;
use crate::weapons::LASER_SPEED;

/// Player 0 fetches any power-up, and otherwise turns on the nearest thing that can be destroyed.
pub fn fly(game: &mut Game) {
    let Some(ship) = ship_of(game, 0) else { return };
    let (at, velocity) = (get::<Position>(game, ship).0, get::<Velocity>(game, ship).0);
    let world = game.world();
    let nearest = |all: Vec<(&Position, &Velocity)>| {
        let offsets = all
            .into_iter()
            .map(|(position, velocity)| (position.0 - at, velocity.0));
        offsets.min_by(|a, b| a.0.length().total_cmp(&b.0.length()))
    };
    let prize = nearest(
        world
            .query_ref::<(&Position, &Velocity), With<PowerUp>>()
            .iter()
            .collect(),
    );
    let foes = world.query_ref::<(&Position, &Velocity), (With<Armor>, Without<PlayerSteering>)>();
    let foe = nearest(foes.iter().collect());
    let (aim, wants_to_move) = match (prize, foe) {
        (Some((offset, _)), _) if foe.is_none_or(|foe| foe.0.length() > 200.0) => {
            (offset.normalize_or_zero() * 260.0 - velocity, true)
        }
        (_, Some((offset, its))) => (
            offset + its * offset.length() / LASER_SPEED,
            offset.length() > 500.0,
        ),
        _ => (Vec2::X, false),
    };
    let heading = get::<Rotation>(game, ship).direction();
    let error = heading.angle_to(aim) - 0.08 * get::<AngularVelocity>(game, ship).0;
    for (key, is_down) in [
        (Key::A, error > 0.06),
        (Key::D, error < -0.06),
        (Key::W, wants_to_move && error.abs() < 0.5),
        (Key::S, !wants_to_move),
        (Key::Space, true),
    ] {
        game.controls().push(0, key, f32::from(is_down));
    }
}
