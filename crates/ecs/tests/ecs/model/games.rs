//! Random games: schedules drawn from a pool of systems that take every sort of parameter.
//!
//! Each system folds all that it reads into what it writes, so two that swap places show, and so
//! does any state that is lost. Random costs make the scheduler start them far out of order.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::{Strategy, any};
use quadrille_ecs::{Systems, prelude::*};
use std::time::Duration;

#[component]
pub struct Heat(pub u32);

#[component(storage = packed)]
struct Charge(u32);

#[component(index)]
pub struct Cell(pub u32);

#[component]
#[derive(Default)]
pub struct Wet;

#[component(excludes(Wet), storage = map)]
pub struct Burning(u32);

#[relation(many)]
struct Admires(usize);

#[state]
enum Weather {
    Fair,
    Rain,
}

#[resource]
struct Total(u32);

#[event]
pub struct Spark(pub Entity, pub u32);

/// What a system that only reads has seen. Writers of events do not wait for each other, so this
/// adds no order of its own.
#[event]
struct Sighting(u32);

#[resource]
struct Sightings(Vec<u32>);

fn mix(a: u32, b: u32) -> u32 {
    (a ^ b)
        .wrapping_mul(0x9e37_79b1)
        .rotate_left(13)
        .wrapping_add(1)
}

fn digest(numbers: impl IntoIterator<Item = u32>) -> Sighting {
    Sighting(numbers.into_iter().fold(0, mix))
}

fn number(entity: Entity) -> u32 {
    mix(entity.to_bits() as u32, (entity.to_bits() >> 32) as u32)
}

fn conduct(mut query: Query<(&mut Heat, &Charge)>) {
    query.for_each(|(heat, charge)| heat.0 = mix(heat.0, charge.0));
}

fn recharge(mut query: Query<(&mut Charge, Option<&Heat>)>, total: Res<Total>) {
    query.par_for_each(|(charge, heat)| {
        charge.0 = mix(charge.0, heat.map_or(total.0, |heat| heat.0))
    });
}

fn cool_the_wet(mut query: Query<&mut Heat, With<Wet>>, mut rng: Rng) {
    query.for_each(|heat| heat.0 = mix(heat.0, rng.u64() as u32));
}

fn warm_some_dry(mut query: Query<Mut<Heat>, Without<Wet>>, mut runs: Local<u32>) {
    *runs += 1;
    for mut heat in query.iter_mut().filter(|heat| heat.0 % 3 == 0) {
        heat.0 = mix(heat.0, *runs);
    }
}

fn soak(query: Query<(Entity, &Charge)>, mut wet: Column<Wet>) -> Result {
    for (entity, charge) in &query {
        match charge.0 % 5 {
            0 => wet.insert(entity, Wet)?,
            1 => _ = wet.remove(entity),
            _ => {}
        }
    }
    Ok(())
}

fn ignite(sparks: EventReader<Spark>, mut burning: Column<Burning>) {
    for &Spark(entity, fuel) in &sparks {
        _ = burning.insert(entity, Burning(fuel));
    }
}

fn spark(mut query: Query<(Entity, &Heat)>, mut sparks: EventWriter<Spark>) {
    query.par_for_each_with(&mut sparks, |(entity, heat), sparks| {
        sparks.extend((heat.0 % 11 == 0).then_some(Spark(entity, heat.0)));
    });
}

fn echo(heard: EventReader<Spark>, mut sparks: EventWriter<Spark>) {
    sparks.extend(
        heard
            .iter()
            .step_by(9)
            .map(|spark| Spark(spark.0, !spark.1)),
    );
}

fn tally(mut total: ResMut<Total>, burning: Query<&Burning>) {
    total.0 = burning
        .iter()
        .fold(total.0, |total, burning| mix(total, burning.0));
}

fn wander(mut query: Query<(&mut Cell, &Charge)>) {
    query.for_each(|(cell, charge)| cell.0 = charge.0 % 4);
}

fn survey(index: Index<Cell>, mut seen: EventWriter<Sighting>) {
    seen.send(digest(index.find(&Cell(1)).map(number)));
}

fn watch_heat(changed: Query<&Heat, Changed<Heat>>, mut seen: EventWriter<Sighting>) {
    seen.send(digest(changed.iter().map(|heat| heat.0)));
}

fn settle(mut changed: Query<&mut Heat, (Changed<Heat>, With<Wet>)>) {
    changed.for_each(|heat| heat.0 = mix(heat.0, 5));
}

fn watch_wet(came: Entered<With<Wet>>, went: Left<With<Wet>>, mut seen: EventWriter<Sighting>) {
    seen.send(digest(came.iter().chain(&went).map(number)));
}

fn watch_fires(out: Removed<Burning>, mut seen: EventWriter<Sighting>) {
    seen.send(digest(
        out.iter().map(|(entity, last)| mix(number(entity), last.0)),
    ));
}

fn breed(query: Query<(Entity, &Heat)>, mut commands: Commands, mut rng: Rng) {
    for (parent, heat) in query.iter().filter(|(_, heat)| heat.0 % 23 == 0) {
        let child = commands.spawn((Heat(rng.range(0..1000)), Charge(heat.0)));
        commands.insert(child, Cell(number(child) % 4));
        commands.set_parent(child, parent);
    }
}

fn cull(mut query: Query<(Entity, &Charge)>, mut commands: Commands) {
    query.par_for_each_with(&mut commands, |(entity, charge), commands| {
        match charge.0 % 41 {
            0 => commands.despawn(entity),
            1 => commands.spawn(Heat(charge.0)),
            2 => commands.remove::<Charge>(entity),
            _ => {}
        }
    });
}

fn count_heads(world: &mut World) -> Result {
    let heads = (world.len() + world.query::<&Wet>().count()) as u32;
    let total = world.resource_mut::<Total>()?;
    total.0 = mix(total.0, heads);
    Ok(())
}

fn complain(total: Res<Total>, wet: Query<(), With<Wet>>) -> Result {
    match mix(total.0, wet.count() as u32) {
        even if even % 2 == 0 => Err(Error::new(even)),
        _ => Ok(()),
    }
}

fn record(seen: EventReader<Sighting>, mut all: ResMut<Sightings>) {
    all.0.extend(seen.iter().map(|sighting| sighting.0));
}

fn befriend(
    cells: Query<(Entity, &Cell)>,
    admires: Relations<Admires>,
    mut commands: Commands,
    mut rng: Rng,
) {
    let all = Vec::from_iter(cells.iter().map(|(entity, _)| entity));
    for _ in 0..5 {
        if let Some((&fan, &idol)) = rng.pick(&all).zip(rng.pick(&all)) {
            commands.link(fan, Admires(admires.sources(idol).len()), idol);
            commands.set_name(fan, rng.range(0..9).to_string());
        }
    }
}

fn call_names(tree: Tree, mut seen: EventWriter<Sighting>) {
    seen.send(digest(
        (0..9)
            .filter_map(|name| tree.lookup(&format!("/{name}")))
            .map(number),
    ));
}

fn turn_weather(mut weather: ResMut<States<Weather>>, mut commands: Commands, total: Res<Total>) {
    commands.spawn((Heat(total.0), During(weather.current().clone())));
    match weather.current() {
        Weather::Fair => weather.push(Weather::Rain),
        Weather::Rain => weather.pop(),
    }
}

macro_rules! pool {
    ($($system:ident)*) => { &[$(|| $system.into_systems()),*] };
}

const POOL: &[fn() -> Systems] = pool!(
    conduct recharge cool_the_wet warm_some_dry soak ignite spark echo tally wander survey
    watch_heat settle watch_wet watch_fires breed cull count_heads complain befriend call_names turn_weather
);

#[derive(Clone, Debug)]
struct Entry {
    system: usize,
    condition: usize,
    seconds: u64,
    /// A system to be ordered against. The one of lower rank goes first, so there is no cycle.
    against: Option<usize>,
    rank: u8,
}

#[derive(Clone, Debug)]
pub struct RandomGame {
    entries: Vec<Entry>,
    seed: u64,
}

pub fn random_game() -> impl Strategy<Value = RandomGame> {
    let numbers = (
        0..POOL.len(),
        0..10_usize,
        1..1000_u64,
        option::weighted(0.2, 0..99_usize),
        any::<u8>(),
    );
    let entry = numbers.prop_map(|(system, condition, seconds, against, rank)| Entry {
        system,
        condition,
        seconds,
        against,
        rank,
    });
    (vec(entry, 2..24), any::<u64>()).prop_map(|(entries, seed)| RandomGame { entries, seed })
}

impl RandomGame {
    /// Each system's key is its place in the order of adding.
    pub fn schedule(&self) -> Schedule {
        let mut schedule = Schedule::new();
        schedule.add_state(Weather::Fair).unwrap();
        for (place, entry) in self.entries.iter().enumerate() {
            let system = POOL[entry.system]().named(&place.to_string());
            let system = match entry.condition {
                0 => system.run_if(|total: Res<Total>| total.0 % 3 < 2),
                1 => system.run_if(|wet: Query<&Heat, With<Wet>>| wet.count() % 3 < 2),
                2 => system.run_if(|mut rng: Rng| rng.chance(0.5)),
                3 => system.in_state(Weather::Fair),
                _ => system,
            };
            let system = match self.constraint(place) {
                Some([first, second]) if first == place => system.before(&*second.to_string()),
                Some([first, _]) => system.after(&*first.to_string()),
                None => system,
            };
            schedule
                .add(system.cost(Duration::from_secs(entry.seconds)))
                .unwrap();
        }
        schedule.add(record).unwrap();
        schedule
    }

    /// The places of two systems, in the order that the one at `place` asks for.
    pub fn constraint(&self, place: usize) -> Option<[usize; 2]> {
        let other = self.entries[place].against? % self.entries.len();
        let mut pair = [place, other];
        pair.sort_by_key(|&place| (self.entries[place].rank, place));
        (other != place).then_some(pair)
    }

    pub fn world(&self, threads: usize) -> World {
        let mut world = World::new();
        world.set_threads(threads);
        world.set_seed(self.seed);
        world.insert_resource(Total(self.seed as u32));
        world.insert_resource(Sightings(Vec::new()));
        world.spawn_batch((0..300).map(|n| (Heat(n), Charge(mix(n, 1)), Cell(n % 4))));
        let wet = Vec::from_iter(world.spawn_batch((0..40).map(|n| (Heat(n), Wet))));
        world.link(wet[0], Admires(0), wet[1]).unwrap();
        world.set_name(wet[0], "0").unwrap();
        world
    }
}

/// Every entity and resource, a line each, by a way that owes nothing to snapshots.
pub fn contents(world: &World) -> Vec<String> {
    let entities = world.entities().map(|entity| world.describe(entity));
    entities
        .chain([format!("{:?}", world.resource_values())])
        .collect()
}

#[track_caller]
pub fn assert_holds(world: &World, expected: &[String]) {
    let found = contents(world);
    let difference = found
        .iter()
        .zip(expected)
        .find(|(found, expected)| found != expected);
    assert_eq!((difference, found.len()), (None, expected.len()));
}
