//! Enemies choose their prey, and the engine's steering flies them.

use std::f32::consts::{PI, TAU};

use quadrille::prelude::*;

use crate::flight::PlayerSteering;
use crate::space::Planet;

/// In radians a second.
const TURN_RATE: f32 = 3.5;

#[component(requires(Position, Rotation))]
#[serde(deny_unknown_fields)]
pub struct Hunter {
    speed: f32,
    acceleration: f32,
    /// How far from its prey it stops. With none it rams.
    distance: Option<f32>,
    pub prey: Option<Entity>,
}

type Unsteered = (Without<Steering>, Without<PlayerSteering>);
/// An enemy goes only for what it can see.
type Prey = (With<PlayerSteering>, With<Sprite>);

/// Gives the AI's steering to whoever has none: newcomers, and those who have their minds back.
pub fn wake(entity: Entity, hunter: &Hunter, commands: &mut CommandQueue, _: Unsteered) {
    let steering = Steering::new(hunter.speed, hunter.acceleration);
    let wander = Wander::new(2.5).with_weight(0.55);
    commands.insert(entity, (steering, wander, Separation::new(70.0)));
    commands.insert(entity, AngularVelocity(0.0));
}

pub fn hunt(
    mut hunters: Query<(Entity, &mut Hunter, &Position, &Velocity, &mut Rotation), With<Steering>>,
    prey: Query<(Entity, &Position), Prey>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, hunter, position, velocity, rotation) in &mut hunters {
        let distance = |it: &(Entity, &Position)| it.1.0.distance_squared(position.0);
        let nearest = prey
            .iter()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        hunter.prey = nearest.map(|it| it.0);
        let mut facing = velocity.0;
        match (nearest, hunter.distance) {
            (None, _) => {
                commands.remove::<Seek>(entity);
                commands.remove::<Arrive>(entity);
            }
            (Some((target, _)), None) => commands.insert(entity, Seek::target(target)),
            (Some((target, place)), Some(distance)) => {
                commands.insert(entity, Arrive::target(target).with_distance(distance));
                facing = place.0 - position.0;
            }
        }
        let turn = (facing.to_angle() - rotation.0 + PI).rem_euclid(TAU) - PI;
        rotation.0 += math::clamp(turn, -TURN_RATE * time.delta(), TURN_RATE * time.delta());
    }
}

pub fn avoid_planets(
    hunters: Query<(Entity, &Position), With<Steering>>,
    planets: Query<(&Planet, &Position)>,
    mut commands: Commands,
) {
    for (hunter, position) in &hunters {
        let mut reaches = planets
            .iter()
            .map(|(planet, at)| (at.0, planet.radius + 55.0));
        if let Some((middle, reach)) = reaches.find(|it| it.0.distance(position.0) < it.1) {
            commands.insert(
                hunter,
                Flee::point(middle).with_range(reach).with_weight(1.1),
            );
        }
    }
}
