//! Writers and readers that run at random intervals, against one plain queue for each reader.

use proptest::collection::vec;
use proptest::prelude::{Strategy, any};
use quadrille_ecs::{Systems, prelude::*};
use std::time::Duration;

const LIMIT: usize = 12;
const SYSTEMS: usize = 6;
/// The first reader comes before all writers, and the last is on only in `Mode::On`.
const READERS: [usize; 3] = [0, 3, 5];

#[event(limit = LIMIT)]
struct Ping(u32);

#[event(limit = LIMIT, key = target, merge = |first, later| first.numbers.extend(&later.numbers))]
struct Hit {
    target: u32,
    numbers: Vec<u32>,
}

#[state]
enum Mode {
    On,
    Off,
}

#[resource]
struct Tick {
    is_on: bool,
    sent_before: Vec<u32>,
    /// For each system, whether it runs, and what it sends if it is a writer.
    turns: Vec<(bool, Vec<u32>)>,
}

#[data]
#[derive(PartialEq)]
struct Delivery {
    reader: usize,
    missed: u64,
    pings: Vec<u32>,
    hits: Vec<Vec<u32>>,
}

#[resource]
struct Deliveries(Vec<Delivery>);

fn hit(number: u32) -> Hit {
    let (target, numbers) = (number % 3, vec![number]);
    Hit { target, numbers }
}

fn system(place: usize) -> Systems {
    let write = move |tick: Res<Tick>, mut pings: EventWriter<Ping>, mut hits: EventWriter<Hit>| {
        let numbers = || tick.turns[place].1.iter().copied();
        pings.extend(numbers().map(Ping));
        numbers().for_each(|number| hits.send(hit(number)));
    };
    let read =
        move |pings: EventReader<Ping>, hits: EventReader<Hit>, mut all: ResMut<Deliveries>| {
            assert_eq!(
                (pings.missed(), pings.is_empty()),
                (hits.missed(), hits.is_empty())
            );
            all.0.push(Delivery {
                reader: place,
                missed: pings.missed(),
                pings: pings.iter().map(|ping| ping.0).collect(),
                hits: hits.iter().map(|hit| hit.numbers.clone()).collect(),
            });
        };
    let system = match place {
        5 => read.in_state(Mode::On),
        _ if READERS.contains(&place) => read.into_systems(),
        _ => write.read_only(),
    };
    // Of two writers the later costs more, so on threads it starts first.
    (system.run_if(move |tick: Res<Tick>| tick.turns[place].0))
        .cost(Duration::from_secs(1 << place))
}

/// The numbers by target, in the order in which the targets first come.
fn merged(numbers: &[u32]) -> Vec<Vec<u32>> {
    let mut groups: Vec<Vec<u32>> = Vec::new();
    for &number in numbers {
        match groups.iter_mut().find(|group| group[0] % 3 == number % 3) {
            Some(group) => group.push(number),
            None => groups.push(vec![number]),
        }
    }
    groups
}

/// For each reader, the numbers that wait and how many it has missed.
type Queues = [(Vec<u32>, u64); 3];

fn deliver(tick: &Tick, queues: &mut Queues) -> Vec<Delivery> {
    let send = |queues: &mut Queues, numbers: &[u32]| {
        queues.iter_mut().for_each(|queue| queue.0.extend(numbers));
    };
    send(queues, &tick.sent_before);
    let mut deliveries = Vec::new();
    for (place, (runs, numbers)) in tick.turns.iter().enumerate() {
        match READERS.iter().position(|&reader| reader == place) {
            Some(2) if !tick.is_on => queues[2] = Default::default(),
            _ if !runs => {}
            None => send(queues, numbers),
            Some(queue) => {
                let (pings, missed) = std::mem::take(&mut queues[queue]);
                let (reader, hits) = (place, merged(&pings));
                deliveries.push(Delivery {
                    reader,
                    missed,
                    pings,
                    hits,
                });
            }
        }
    }
    for (waiting, missed) in queues {
        *missed += waiting.drain(..waiting.len().saturating_sub(LIMIT)).len() as u64;
    }
    deliveries
}

#[test]
fn each_reader_gets_each_event_once_in_system_order() {
    let numbers = || vec(0..1000_u32, 0..6);
    let tick = (
        any::<bool>(),
        numbers(),
        vec((any::<bool>(), numbers()), SYSTEMS),
    )
        .prop_map(|(is_on, sent_before, turns)| Tick {
            is_on,
            sent_before,
            turns,
        });
    super::for_random(40, (vec(tick, 0..25), 1..4_usize), |(ticks, threads)| {
        let (mut world, mut schedule) = (World::new(), Schedule::new());
        world.set_threads(threads);
        schedule.add_state(Mode::On).unwrap();
        (0..SYSTEMS).for_each(|place| schedule.add(system(place)).unwrap());
        schedule.prepare(&mut world).unwrap();

        let mut queues = Queues::default();
        for tick in ticks {
            let expected = deliver(&tick, &mut queues);
            for &number in &tick.sent_before {
                world.send(Ping(number));
                world.send(hit(number));
            }
            let mode = if tick.is_on { Mode::On } else { Mode::Off };
            world.resource_mut::<States<Mode>>().unwrap().set(mode);
            world.insert_resource(tick);
            world.insert_resource(Deliveries(Vec::new()));
            schedule.run(&mut world).unwrap();
            assert_eq!(world.resource::<Deliveries>().unwrap().0, expected);
        }
    });
}
