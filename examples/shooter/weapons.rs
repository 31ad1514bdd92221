//! Guns and their shots.

use quadrille::prelude::*;

use crate::damage::Damage;
use crate::effects::sound;
use crate::enemies::Hunter;
use crate::files;
use crate::flight::PlayerSteering;

pub const FIRE: Action = Action::new("fire", &[Key::Space, Key::PadSouth, Key::PadRightBumper])
    .for_player(1, &[Key::Enter, Key::ShiftRight]);

pub const LASER_SPEED: f32 = 820.0;
const LASER_PERIOD: f32 = 0.15;
const BOLT_SPEED: f32 = 250.0;
const BOLT_RANGE: f32 = 520.0;
const FAN_ANGLE: f32 = 0.24;

#[component]
#[serde(default, deny_unknown_fields)]
pub struct Gun {
    /// The seconds between shots, in an enemy's hands.
    period: f32,
    /// How many shots it fans out.
    barrels: u8,
    /// How far ahead of the ship's middle they start.
    muzzle: f32,
    wait: f32,
}

impl Default for Gun {
    fn default() -> Self {
        Self {
            period: 2.0,
            barrels: 1,
            muzzle: 28.0,
            wait: 0.0,
        }
    }
}

impl Gun {
    /// Where each shot starts, and its heading.
    fn shots(
        &self,
        position: &Position,
        aim: &Rotation,
    ) -> impl Iterator<Item = (Position, Rotation)> {
        (0..self.barrels).map(move |barrel| {
            let off = f32::from(barrel) - f32::from(self.barrels - 1) / 2.0;
            let heading = Rotation(aim.0 + off * FAN_ANGLE);
            (
                Position(position.0 + heading.direction() * self.muzzle),
                heading,
            )
        })
    }
}

#[component]
#[serde(deny_unknown_fields)]
pub struct Shot {
    damage: f32,
    pub is_by_player: bool,
}

pub fn fire_by_players(
    mut ships: Query<(&PlayerSteering, &mut Gun, &Position, &Rotation, &Velocity)>,
    (input, time, mut rng): (Res<Input>, Res<Time>, Rng),
    mut sounds: EventWriter<PlaySound>,
    mut commands: Commands,
) {
    for (player, gun, position, aim, velocity) in &mut ships {
        gun.wait = math::clamp(gun.wait - time.delta(), 0.0, LASER_PERIOD);
        if gun.wait == 0.0 && input.player(player.0).held(FIRE) {
            gun.wait = LASER_PERIOD;
            for (start, heading) in gun.shots(position, aim) {
                // It takes on the ship's speed along its heading only, so it goes where it is aimed.
                let speed = LASER_SPEED + math::max(velocity.0.dot(heading.direction()), 0.0);
                commands.spawn_prefab(
                    "laser",
                    (start, heading, Velocity(heading.direction() * speed)),
                );
            }
            sounds.send(
                sound(files::LASER)
                    .at(position.0)
                    .with_speed(rng.range(0.94..1.06)),
            );
        }
    }
}

pub fn fire_by_enemies(
    mut enemies: Query<(&Hunter, &mut Gun, &Position, &Rotation), Without<PlayerSteering>>,
    (positions, time, mut rng): (Query<&Position>, Res<Time>, Rng),
    mut sounds: EventWriter<PlaySound>,
    mut commands: Commands,
) {
    for (hunter, gun, position, aim) in &mut enemies {
        let prey = hunter.prey.and_then(|prey| positions.get(prey));
        if !prey.is_some_and(|prey| prey.0.distance(position.0) < BOLT_RANGE) {
            continue;
        }
        gun.wait -= time.delta();
        if gun.wait <= 0.0 {
            gun.wait = gun.period * rng.range(0.8..1.2);
            for (start, heading) in gun.shots(position, aim) {
                commands.spawn_prefab(
                    "bolt",
                    (start, heading, Velocity(heading.direction() * BOLT_SPEED)),
                );
            }
            sounds.send(sound(files::BOLT).at(position.0));
        }
    }
}

/// A shot passes through its own side, and is spent on the first other thing that it meets.
pub fn strike(
    contacts: EventReader<ContactBegan>,
    shots: Query<(&Shot, &Position)>,
    (players, hunters): (Query<&PlayerSteering>, Query<&Hunter>),
    mut damage: EventWriter<Damage>,
    mut commands: Commands,
) {
    let mut spent = Set::new();
    for (entity, target) in contacts.iter().flat_map(ContactBegan::pairs) {
        let Some((
            &Shot {
                damage: amount,
                is_by_player,
            },
            position,
        )) = shots.get(entity)
        else {
            continue;
        };
        let is_own_side = match players.contains(target) {
            true => is_by_player,
            false => hunters.contains(target) && !is_by_player,
        };
        if !is_own_side && spent.insert(entity) {
            damage.send(Damage {
                target,
                amount,
                at: position.0,
                is_by_player,
            });
            commands.despawn(entity);
        }
    }
}
