//! A map from its start to its door: the camera, the lifts and the clock.

use quadrille::Outline;
use quadrille::local::LocalPrefab;
use quadrille::prelude::*;

use crate::effects::Effects;
use crate::hero::Hero;
use crate::sounds;

/// Keeps the camera inside its entity's rectangle. In Tiled it is a property of the map.
#[component]
pub struct Course;

/// Goes to the other end of its line and back, at this mean speed.
#[component]
pub struct Lift(f32);

#[component]
pub struct Door;

/// The level that comes after a door. Without one, the game starts over.
#[component]
#[derive(Default)]
pub struct LeadsTo(#[schema(asset = "level")] pub AssetPath);

/// The seconds that it has been on its way.
#[component]
pub struct Stopwatch(pub f32);

pub fn greet_hero(
    heroes: Entered<With<Hero>>,
    courses: Query<(&Position, &Size), With<Course>>,
    mut commands: Commands,
) {
    for hero in &heroes {
        let mut camera = Camera::following(hero).with_lag(0.12);
        (camera.offset, camera.dead_zone) = (vec2(0.0, 24.0), vec2(24.0, 56.0));
        if let Some((corner, size)) = courses.iter().next() {
            camera = camera.with_bounds(corner.0, corner.0 + size.0);
        }
        commands.spawn((camera, Position::default()));
        commands.spawn(LocalPrefab("hud".into()));
    }
}

pub fn start_lifts(
    lift: Entity,
    speed: &Lift,
    position: &Position,
    line: &Outline,
    commands: &mut CommandQueue,
    _: Without<Tween>,
) {
    let way = line.points.last().copied().unwrap_or_default();
    let trip = Tween::over(way.length() / speed.0).with_position(position.0 + way);
    let shuttle = trip.with_ease(Ease::InOutSine).ping_pong();
    commands.insert(lift, shuttle.playing(Playback::Loop));
}

pub fn keep_time(stopwatch: &mut Stopwatch, time: Res<Time>) {
    stopwatch.0 += time.delta();
}

pub fn finish(
    contacts: EventReader<ContactBegan>,
    (doors, heroes): (Query<&Door>, Query<&Hero>),
    (mut effects, mut commands): (Effects, Commands),
) {
    let mut pairs = contacts.iter().flat_map(ContactBegan::pairs);
    if pairs.any(|(door, hero)| doors.contains(door) && heroes.contains(hero)) {
        commands.spawn_prefab("finished", ());
        effects.play(sounds::GOAL);
    }
}
