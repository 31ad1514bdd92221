//! What hurts the hero. Enemies need no code to move: a beetle has `Navigate` and `Walker`, so it finds
//! a path, and a ghost has `Seek` and no collider, so it flies through walls.

use quadrille::prelude::*;

use crate::checkpoints::Fallen;
use crate::effects::Effects;
use crate::hero::InPlay;
use crate::sounds;

pub const MOST_HEARTS: u8 = 3;
/// The seconds after a wound in which nothing wounds again.
const MERCY: f32 = 1.5;
const KNOCK: Vec2 = vec2(80.0, 210.0);
const STOMP_BOUNCE: f32 = 260.0;
/// Below the map there is nothing to land on.
const DEPTHS: f32 = -32.0;

#[component]
pub struct Hearts(pub u8);

/// Wounds on touch.
#[component]
pub struct Enemy;

/// Dies when it is landed on.
#[component]
pub struct Squashy;

#[component]
pub struct Hurt(Timer);

impl Hurt {
    pub fn is_fresh(&self) -> bool {
        self.0.fraction() < 0.25
    }
}

#[event]
pub struct Wound {
    hero: Entity,
    /// The way that it throws the hero: -1 for left, 0 or 1.
    way: f32,
}

pub fn meet_enemies(
    (heroes, enemies): (Grid<InPlay>, Grid<With<Enemy>>),
    (poses, squashy): (Poses, Query<Entity, With<Squashy>>),
    mut velocities: Query<&mut Velocity>,
    mut wounds: EventWriter<Wound>,
    (mut effects, mut commands): (Effects, Commands),
) {
    for (hero, enemy) in heroes.pairs_with(&enemies) {
        let [own, its] =
            [hero, enemy].map(|it| poses.get(it).map_or(Vec2::ZERO, |it| it.position()));
        match velocities.get_mut(hero) {
            Some(velocity) if velocity.0.y < 0.0 && squashy.contains(enemy) => {
                velocity.0.y = STOMP_BOUNCE;
                commands.despawn(enemy);
                effects.burst(its, Color::rgb(169, 91, 214), sounds::STOMP);
                effects.shake(1.5);
            }
            _ => {
                let way = (own.x - its.x).signum();
                wounds.send(Wound { hero, way });
            }
        }
    }
}

/// Goes by the classes that the map's tiles have in Tiled.
pub fn meet_hazards(
    (heroes, maps): (Query<Entity, InPlay>, Query<(Entity, &TileMap)>),
    poses: Poses,
    mut wounds: EventWriter<Wound>,
    (mut effects, mut commands): (Effects, Commands),
) {
    for (hero, pose) in heroes.iter().filter_map(|it| Some((it, poses.get(it)?))) {
        let ankle = pose.to_world(vec2(0.0, 8.0));
        let is_in = |class: &str| {
            maps.iter().any(|(layer, map)| {
                let point = poses.get(layer).map_or(ankle, |it| it.to_local(ankle));
                (map.kind(map.grid().cell_at(point))).is_some_and(|kind| kind.name == class)
            })
        };
        if is_in("water") || ankle.y < DEPTHS {
            effects.burst(ankle, Color::rgb(234, 252, 255), sounds::SPLASH);
            commands.insert(hero, Fallen::default());
        } else if is_in("spikes") {
            wounds.send(Wound { hero, way: 0.0 });
        }
    }
}

pub fn wound(
    wounds: EventReader<Wound>,
    mut heroes: Query<(&Position, &mut Hearts, &mut Velocity), Without<Hurt>>,
    (mut effects, mut commands): (Effects, Commands),
) {
    let mut wounded = Set::new();
    for &Wound { hero, way } in wounds.iter().filter(|it| wounded.insert(it.hero)) {
        if let Some((position, hearts, velocity)) = heroes.get_mut(hero) {
            hearts.0 = hearts.0.saturating_sub(1);
            velocity.0 = KNOCK * vec2(way, 1.0);
            commands.insert(hero, Hurt(Timer::once(MERCY)));
            if hearts.0 == 0 {
                commands.insert(hero, Fallen::default());
            }
            effects.burst(
                position.0 + 10.0 * Vec2::Y,
                Color::rgb(232, 56, 79),
                sounds::HURT,
            );
            effects.shake(4.0);
        }
    }
}

/// The hero blinks for as long as the mercy lasts.
pub fn recover(
    hero: Entity,
    Hurt(mercy): &mut Hurt,
    tint: &mut Tint,
    time: Res<Time>,
    commands: &mut CommandQueue,
) {
    if mercy.tick(time.delta()) > 0 {
        commands.remove::<Hurt>(hero);
    }
    let is_solid = mercy.remaining() % 0.2 < 0.1;
    tint.0.a = if is_solid { 255 } else { 90 };
}
