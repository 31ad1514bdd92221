//! Random schedules of rules, fused and on several threads, against the same code run as plain loops,
//! one system after the other.

use proptest::collection::vec;
use proptest::prelude::any;
use quadrille_ecs::{Systems, prelude::*};
use std::time::Duration;

#[component(name = "fused_a")]
#[derive(PartialEq)]
struct A(u32);
#[component(name = "fused_b")]
#[derive(PartialEq)]
struct B(u64);
#[component(storage = packed, name = "fused_c")]
#[derive(PartialEq)]
struct C(u16);
#[component(name = "fused_large")]
#[derive(PartialEq)]
struct Large([u32; 12]);
#[component(name = "fused_tag")]
struct Tag;
#[resource(name = "fused_total")]
struct Total(u32);
#[event(name = "fused_said")]
struct Said(u32);

fn mix(a: u32, b: u32) -> u32 {
    (a ^ b.rotate_left(7))
        .wrapping_mul(0x9e37_79b9)
        .rotate_left(13)
}

/// The same code as a rule, and as a system with a `for` loop.
macro_rules! both_ways {
    (|$($name:ident: $Data:ty),*; $Filter:ty; $($other:ident: $Rule:ty = $System:ty),*| $body:expr) => {{
        #[allow(unused_mut)]
        let rule = |$($name: $Data,)* _: ($Filter, Entity), $(mut $other: $Rule),*| $body;
        #[allow(unused_mut)]
        let system = |mut query: Query<($($Data,)*), $Filter>, $(mut $other: $System),*| {
            for ($(mut $name,)*) in &mut query {
                $body
            }
        };
        [rule.into_systems(), system.into_systems()]
    }};
    // With no `Entity` and no filter, a settled page runs as one slice.
    (|$($name:ident: $Data:ty),*| $body:expr) => {{
        let system = |mut query: Query<($($Data,)*)>| {
            for ($($name,)*) in &mut query {
                $body
            }
        };
        [(|$($name: $Data),*| $body).into_systems(), system.into_systems()]
    }};
}

fn twice<M>(system: impl IntoSystems<M> + Copy) -> [Systems; 2] {
    [system.into_systems(), system.into_systems()]
}

const KINDS: u8 = 16;

fn step(kind: u8) -> [Systems; 2] {
    match kind {
        0 => both_ways!(|a: &mut A| a.0 = mix(a.0, 1)),
        1 => both_ways!(|a: &mut A, b: &B| a.0 = mix(a.0, b.0 as u32)),
        2 => both_ways!(|b: &mut B, a: &A| b.0 += u64::from(a.0 >> 8)),
        3 => both_ways!(|c: &mut C, a: &mut A| (c.0, a.0) = (a.0 as u16, mix(a.0, c.0.into()))),
        4 => both_ways!(|a: &mut A, b: Option<&mut B>| match b {
            Some(b) => b.0 ^= u64::from(a.0),
            None => a.0 = mix(a.0, 4),
        }),
        5 => both_ways!(|large: &mut Large, a: &A| large.0[a.0 as usize % 12] ^= a.0),
        6 => {
            both_ways!(|a: &mut A; With<Tag>; total: Res<Total> = Res<Total>| a.0 = mix(a.0, total.0))
        }
        7 => both_ways!(|b: &mut B; Without<Tag>;| b.0 = b.0.rotate_left(3) >> 1),
        8 => both_ways!(|a: &A; Without<C>; said: EventWriter<Said> = EventWriter<Said>| {
            if a.0.is_multiple_of(5) {
                said.send(Said(a.0));
            }
        }),
        9 => both_ways!(|a: &mut A, b: &mut B; Changed<B>;| (a.0, b.0) = (mix(a.0, 9), b.0 ^ 9)),
        10 => both_ways!(|entity: Entity, a: &A; With<B>; commands: &mut CommandQueue = Commands| {
            match a.0 % 32 {
                0 | 1 => commands.despawn(entity),
                2 => commands.run(|world| _ = world.spawn((A(10), B(10)))),
                3 => commands.insert(entity, Tag),
                4 => commands.remove::<B>(entity),
                _ => {}
            }
        }),
        11 => both_ways!(|b: &mut B, a: &A; Or<(Changed<A>, With<C>)>;| b.0 += u64::from(a.0 % 7)),
        // Systems that are no rules, and depend on the order of all that came before.
        12 => twice(|all: Query<&A>, mut total: ResMut<Total>| {
            total.0 = all.iter().fold(total.0, |total, a| mix(total, a.0));
        }),
        13 => twice(|said: EventReader<Said>, mut total: ResMut<Total>| {
            total.0 = said.iter().fold(total.0, |total, said| mix(total, said.0));
        }),
        14 => twice(|all: Query<(Entity, &A)>, mut column: Column<B>| {
            for (entity, a) in all.iter().filter(|(_, a)| a.0 % 3 == 0) {
                column.insert(entity, B(a.0.into())).unwrap();
            }
        }),
        _ => step(0).map(|system| {
            system.run_if(|all: Query<&A>| all.iter().fold(0, |sum, a| sum ^ a.0) % 2 == 0)
        }),
    }
}

/// Several pages of each of three kinds, with holes in some and a tag on some.
fn populated(seed: u32, threads: usize) -> World {
    let mut world = World::new();
    world.set_threads(threads);
    world.insert_resource(Total(seed));
    world.spawn_batch((0..900).map(|n| (A(mix(n, seed)), B(n.into()))));
    world.spawn_batch((0..600).map(|n| (A(n), B(0), C(n as u16))));
    world.spawn_batch((0..300).map(|n| (A(n), Large([n; 12]))));
    for (entity, n) in Vec::from_iter(world.entities()).into_iter().zip(0..) {
        let (page, row) = (mix(n / 256, seed) >> 8, mix(n, seed) >> 8);
        if row % 8 < page % 7 {
            world.despawn(entity).unwrap();
        } else if row / 8 % 4 < page / 7 % 5 {
            world.insert(entity, Tag).unwrap();
        }
    }
    world
}

fn contents(world: &mut World) -> impl PartialEq + use<> {
    let all = world.query::<(
        Entity,
        &A,
        Option<&B>,
        Option<&C>,
        Option<&Large>,
        Option<&Tag>,
    )>();
    let all = Vec::from_iter(all.iter().map(|(entity, a, b, c, large, tag)| {
        (
            entity,
            a.clone(),
            b.cloned(),
            c.cloned(),
            large.cloned(),
            tag.is_some(),
        )
    }));
    (all, world.resource::<Total>().unwrap().0)
}

#[test]
fn fused_and_spread_rules_equal_plain_loops_run_one_by_one() {
    let inputs = (vec(0..KINDS, 2..14), any::<u32>(), 1..=4_usize);
    super::for_random(60, inputs, |(kinds, seed, threads)| {
        let (mut rules, mut loops) = (Schedule::new(), Schedule::new());
        // The last reads the events that are left.
        for kind in kinds.into_iter().chain([13]) {
            let [rule, system] = step(kind);
            rules.add(rule.cost(Duration::from_millis(1))).unwrap();
            loops.add(system).unwrap();
        }
        let (mut world, mut model) = (populated(seed, threads), populated(seed, 1));
        for run in 0..3 {
            rules.run(&mut world).unwrap();
            (loops.run_stepwise(&mut model, &mut |_| {}, |_, _| {})).unwrap();
            assert!(contents(&mut world) == contents(&mut model), "run {run}");
        }
    });
}
