//! Four power-ups that only add or remove components. No other system knows of them: enemies hunt
//! what has a sprite, physics stops what has a collider, damage kills what has armour, and a player
//! flies what has their steering.

use std::f32::consts::TAU;

use quadrille::prelude::*;

use crate::crew::{HULL, Pilot, livery};
use crate::damage::{Armor, Destroyed};
use crate::effects::Effects;
use crate::enemies::Hunter;
use crate::flight::PlayerSteering;
use crate::hud::News;
use crate::space::SIZE;

pub const SECONDS: f32 = 9.0;
pub const MORTAL_ARMOR: f32 = 320.0;
const MINDS: usize = 3;
const REACH: f32 = 42.0;
const DROP_CHANCE: f32 = 0.2;
const MOST_ON_OFFER: usize = 3;
/// How long an immortal enemy is at large before its cure turns up.
const CURE_SECONDS: f32 = 5.0;

#[component]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum PowerUp {
    Invisibility,
    Ghost,
    Mortality,
    MindControl,
}

/// The time until the sprite comes back.
#[component]
pub struct Invisible(pub Timer);

/// The time until the collider does.
#[component]
pub struct Ghost(pub Timer);

/// The time until the AI does.
#[component]
pub struct Enthralled(pub Timer);

pub type Immortal = (With<Hunter>, Without<Armor>);
type FreeMinded = (With<Hunter>, Without<PlayerSteering>);

pub fn make_ghost(ship: Entity, seconds: f32, commands: &mut Commands) {
    commands.remove::<Collider>(ship);
    commands.insert(
        ship,
        (
            Ghost(Timer::once(seconds)),
            Tint(Color::rgba(190, 255, 220, 110)),
        ),
    );
}

pub fn collect(
    (power_ups, pilots): (Query<(Entity, &PowerUp, &Position)>, Query<&Pilot>),
    ships: Grid<With<Pilot>>,
    enemies: Query<(Entity, &Position), FreeMinded>,
    immortals: Query<Entity, Immortal>,
    (mut effects, mut commands): (Effects, Commands),
) {
    for (entity, power_up, &Position(at)) in &power_ups {
        let taker = ships.nearest_where(at, REACH, |_| true);
        let Some((ship, pilot)) = taker.and_then(|ship| Some((ship, pilots.get(ship)?))) else {
            continue;
        };
        let news = match power_up {
            PowerUp::Invisibility => {
                commands.remove::<Sprite>(ship);
                commands.insert(ship, Invisible(Timer::once(SECONDS)));
                "hint-invisibility"
            }
            PowerUp::Ghost => {
                make_ghost(ship, SECONDS, &mut commands);
                "hint-ghost"
            }
            PowerUp::Mortality => {
                for enemy in &immortals {
                    commands.insert(enemy, Armor::new(MORTAL_ARMOR));
                }
                "hint-mortality"
            }
            PowerUp::MindControl => {
                let mut nearest = Vec::from_iter(&enemies);
                nearest.sort_by(|a, b| a.1.0.distance(at).total_cmp(&b.1.0.distance(at)));
                for (enemy, _) in nearest.into_iter().take(MINDS) {
                    commands.insert(
                        enemy,
                        (PlayerSteering(pilot.0), Enthralled(Timer::once(SECONDS))),
                    );
                }
                "hint-mind-control"
            }
        };
        commands.despawn(entity);
        effects.pick_up(at, news, &mut commands);
    }
}

pub fn reappear(
    ship: Entity,
    pilot: &Pilot,
    invisible: &mut Invisible,
    time: Res<Time>,
    commands: &mut CommandQueue,
) {
    if invisible.0.tick(time.delta()) > 0 {
        commands.remove::<Invisible>(ship);
        commands.insert(ship, livery(pilot.0));
    }
}

pub fn solidify(ship: Entity, ghost: &mut Ghost, time: Res<Time>, commands: &mut CommandQueue) {
    if ghost.0.tick(time.delta()) > 0 {
        commands.remove::<Ghost>(ship);
        commands.remove::<Tint>(ship);
        commands.insert(ship, HULL);
    }
}

pub fn set_free(
    enemy: Entity,
    enthralled: &mut Enthralled,
    time: Res<Time>,
    commands: &mut CommandQueue,
) {
    if enthralled.0.tick(time.delta()) > 0 {
        commands.remove::<Enthralled>(enemy);
        commands.remove::<PlayerSteering>(enemy);
    }
}

/// Each drifts through the middle of the arena, so that none stays out of reach in a planet.
fn offer(prefab: &str, at: Vec2, commands: &mut Commands) {
    let velocity = Velocity((SIZE / 2.0 - at).normalize_or_zero() * 30.0);
    commands.spawn_prefab(prefab, (Position(at), velocity));
}

pub fn drop(
    destroyed: EventReader<Destroyed>,
    (hunters, power_ups): (Query<&Hunter>, Query<&PowerUp>),
    mut rng: Rng,
    mut commands: Commands,
) {
    for kill in destroyed
        .iter()
        .filter(|it| it.is_by_player && hunters.contains(it.entity))
    {
        if power_ups.count() < MOST_ON_OFFER && rng.chance(DROP_CHANCE) {
            offer(
                ["invisibility", "ghost", "mind_control"][rng.range(0..3)],
                kill.at,
                &mut commands,
            );
        }
    }
}

pub fn offer_mortality(
    (immortals, power_ups): (Query<Entity, Immortal>, Query<&PowerUp>),
    (mut waited, time, mut rng): (Local<f32>, Res<Time>, Rng),
    mut news: EventWriter<News>,
    mut commands: Commands,
) {
    let is_needed = !immortals.is_empty() && !power_ups.iter().any(|it| *it == PowerUp::Mortality);
    *waited = if is_needed {
        *waited + time.delta()
    } else {
        0.0
    };
    if *waited > CURE_SECONDS {
        let way = Rotation(rng.range(0.0..TAU)).direction();
        offer("mortality", SIZE * (0.5 + 0.4 * way), &mut commands);
        news.send(News::Hint("hint-warden".into()));
    }
}
