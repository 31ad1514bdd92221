//! Shields, armour, and what is left when those are gone. What has no armour cannot die.

use std::f32::consts::TAU;

use quadrille::prelude::*;

use crate::effects::Effects;
use crate::flight::PlayerSteering;

/// A slower bump does no harm.
const HARMLESS_SPEED: f32 = 70.0;
const DAMAGE_PER_SPEED: f32 = 0.09;

/// Takes damage first, and regains `rate` in a second.
#[component]
#[serde(default, deny_unknown_fields)]
pub struct Shield {
    pub cur: f32,
    pub max: f32,
    pub rate: f32,
}

impl Default for Shield {
    fn default() -> Self {
        Self {
            cur: 60.0,
            max: 60.0,
            rate: 5.0,
        }
    }
}

/// Health, which never comes back.
#[component]
#[serde(deny_unknown_fields)]
pub struct Armor {
    pub cur: f32,
    pub max: f32,
}

impl Armor {
    pub fn new(max: f32) -> Self {
        Self { cur: max, max }
    }
}

impl Default for Armor {
    fn default() -> Self {
        Self::new(80.0)
    }
}

/// Blows up on meeting the other side, for this much damage.
#[component]
pub struct Warhead(f32);

/// How it comes apart.
#[component]
#[derive(Default)]
#[serde(default, deny_unknown_fields)]
pub struct Wreck {
    /// The width of the explosion.
    pub size: f32,
    pub color: Color,
    /// The prefabs that fly out.
    pub pieces: Vec<String>,
}

#[event]
pub struct Damage {
    pub target: Entity,
    pub amount: f32,
    pub at: Vec2,
    pub is_by_player: bool,
}

/// Its armour is gone, and it lasts until `break_up` runs.
#[event]
pub struct Destroyed {
    pub entity: Entity,
    pub at: Vec2,
    pub is_by_player: bool,
}

pub fn recharge(shield: &mut Shield, time: Res<Time>) {
    shield.cur = math::min(shield.cur + shield.rate * time.delta(), shield.max);
}

/// Only a crash between the players' side and the rest does harm, so enemies never thin themselves out.
pub fn collide(
    contacts: EventReader<ContactBegan>,
    (players, warheads): (Query<&PlayerSteering>, Query<&Warhead>),
    mut damage: EventWriter<Damage>,
) {
    let is_crash =
        |it: &&ContactBegan| !it.is_sensor && players.contains(it.a) != players.contains(it.b);
    for contact in contacts.iter().filter(is_crash) {
        for (target, other) in contact.pairs() {
            let amount = match warheads.get(other) {
                _ if warheads.contains(target) => f32::MAX,
                Some(warhead) => warhead.0,
                None if contact.speed > HARMLESS_SPEED => contact.speed * DAMAGE_PER_SPEED,
                None => continue,
            };
            let is_by_player = players.contains(other) && !warheads.contains(target);
            damage.send(Damage {
                target,
                amount,
                at: contact.point,
                is_by_player,
            });
        }
    }
}

type Target<'a> = (
    &'a Position,
    Option<&'a Rotation>,
    Option<&'a mut Shield>,
    Option<&'a mut Armor>,
);

pub fn absorb(
    damage: EventReader<Damage>,
    mut targets: Query<Target>,
    mut destroyed: EventWriter<Destroyed>,
    (mut effects, mut commands): (Effects, Commands),
) {
    let mut dead = Set::new();
    for &Damage {
        target,
        mut amount,
        at,
        is_by_player,
    } in &damage
    {
        let Some((position, rotation, shield, armor)) = targets.get_mut(target) else {
            continue;
        };
        if let Some(shield) = shield {
            let taken = math::max(math::min(amount, shield.cur), 0.0);
            (shield.cur, amount) = (shield.cur - taken, amount - taken);
            let back = Rotation(rotation.map_or(0.0, |it| -it.0)).direction();
            let from = back.rotate((at - position.0).normalize_or(Vec2::X));
            effects.shield_hit(target, from, amount > 0.0, &mut commands);
        }
        effects.sparks(at, armor.is_some());
        if let Some(armor) = armor {
            armor.cur = math::max(armor.cur - amount, 0.0);
            if armor.cur > 0.0 && amount > 0.0 {
                effects.armor_hit(target, &mut commands);
            }
            if armor.cur == 0.0 && dead.insert(target) {
                destroyed.send(Destroyed {
                    entity: target,
                    at: position.0,
                    is_by_player,
                });
            }
        }
    }
}

pub fn break_up(
    destroyed: EventReader<Destroyed>,
    wrecks: Query<(&Wreck, Option<&Velocity>)>,
    mut rng: Rng,
    (mut effects, mut commands): (Effects, Commands),
) {
    for &Destroyed { entity, at, .. } in &destroyed {
        commands.despawn(entity);
        let Some((wreck, velocity)) = wrecks.get(entity) else {
            continue;
        };
        effects.explosion(at, wreck.size, wreck.color, &mut commands);
        let (drift, first) = (
            velocity.map_or(Vec2::ZERO, |it| it.0 * 0.6),
            rng.range(0.0..TAU),
        );
        for (number, piece) in wreck.pieces.iter().enumerate() {
            let angle = Rotation(first + TAU * number as f32 / wreck.pieces.len() as f32);
            let position = Position(at + angle.direction() * wreck.size * 0.25);
            let velocity = Velocity(drift + angle.direction() * rng.range(45.0..100.0));
            commands.spawn_prefab(piece, (position, velocity, angle));
        }
    }
}
