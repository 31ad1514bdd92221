//! Pages that settle, make room again and hold rare values, against a plain map.

use proptest::collection::vec;
use proptest::prelude::any;
use quadrille_ecs::prelude::*;
use std::collections::BTreeMap;
use std::fmt::Debug;

/// A component that carries a number, whatever its size.
trait Numbered: Component + Debug {
    fn new(number: u32) -> Self;
    fn number(&self) -> u32;
}

macro_rules! numbered {
    ($($Name:ident($Inner:ty): $new:expr, $number:expr;)*) => {$(
        #[component]
        struct $Name($Inner);

        impl Numbered for $Name {
            fn new(number: u32) -> Self { Self($new(number)) }
            fn number(&self) -> u32 { $number(&self.0) }
        }
    )*};
}

numbered! {
    Odd([u8; 3]): |n: u32| [n as u8, (n >> 8) as u8, (n >> 16) as u8], |b: &[u8; 3]| u32::from_le_bytes([b[0], b[1], b[2], 0]);
    Owning(Box<u32>): Box::new, |boxed: &u32| *boxed;
    Large([u32; 20]): |n| [n; 20], |all: &[u32; 20]| all[0] & all[19];
    LargeOwning([String; 2]): |n: u32| [n.to_string(), String::new()], |text: &[String; 2]| text[0].parse().unwrap();
}

#[component]
struct Companion(u32);

fn check<T: Numbered>(world: &mut World, model: &BTreeMap<Entity, Option<u32>>) {
    let held = model.iter().filter_map(|(&entity, &n)| Some((entity, n?)));
    let all = world.query::<(Entity, &T)>();
    assert!(
        all.iter()
            .map(|(entity, it)| (entity, it.number()))
            .eq(held.clone())
    );
    let mut sliced = Vec::new();
    (world.query::<&T>()).for_each_slice(|slice| sliced.extend(slice.iter().map(T::number)));
    assert!(sliced.into_iter().eq(held.map(|(_, n)| n)));
    for (&entity, &n) in model {
        assert_eq!(world.get::<T>(entity).map(T::number), n);
    }
}

fn follows_the_model<T: Numbered>() {
    let steps = vec((0..10_u8, any::<u32>()), 1..30);
    super::for_random(25, steps, |steps| {
        let (mut world, mut model) = (World::new(), BTreeMap::new());
        let mut schedule = Schedule::new();
        let bump = |value: &mut T| *value = T::new(value.number() + 1);
        let in_a_loop = move |mut all: Query<&mut T>| {
            for value in &mut all {
                bump(value);
            }
        };
        let for_each =
            move |mut all: Query<(&mut T, &Companion)>| all.for_each(|(value, _)| bump(value));
        schedule.add((bump, in_a_loop, for_each)).unwrap();
        let mut earlier = (world.snapshot(), model.clone());
        let mut serial = 0..;
        for (action, seed) in [(0, 400)].into_iter().chain(steps) {
            // From a few of the entities to half of them.
            let is_picked = |entity: &&Entity| {
                let hash = (entity.slot() as u32 ^ seed).wrapping_mul(0x9e37_79b9) >> 12;
                hash.is_multiple_of([2, 7, 60][seed as usize % 3])
            };
            let picked = Vec::from_iter(model.keys().filter(is_picked).copied());
            let numbers = Vec::from_iter(serial.by_ref().take(seed as usize % 401));
            let bundles = numbers.iter().map(|&n| (T::new(n), Companion(n)));
            let values = numbers.iter().map(|&n| Some(n));
            match action {
                0 => model.extend(world.spawn_batch(bundles).zip(values)),
                1 => model.extend(bundles.take(9).map(|it| world.spawn(it)).zip(values)),
                2 => model.extend(
                    world
                        .spawn_batch(numbers.iter().map(|&n| Companion(n)))
                        .map(|it| (it, None)),
                ),
                3 => {
                    world.despawn_batch(&picked).unwrap();
                    picked.iter().for_each(|entity| _ = model.remove(entity));
                }
                4 => {
                    for (&entity, n) in picked.iter().rev().zip(serial.by_ref()) {
                        world.insert(entity, T::new(n)).unwrap();
                        model.insert(entity, Some(n));
                    }
                }
                5 => {
                    for &entity in &picked {
                        let removed = world.remove::<T>(entity).map(|it| it.number());
                        assert_eq!(Some(removed), model.insert(entity, None));
                    }
                }
                6 => earlier = (world.snapshot(), model.clone()),
                7 => {
                    world.restore(&earlier.0);
                    model = earlier.1.clone();
                }
                _ => {}
            }
            check::<T>(&mut world, &model);
            if seed % 4 > 0 {
                schedule.run(&mut world).unwrap();
                model.values_mut().flatten().for_each(|n| *n += 3);
                check::<T>(&mut world, &model);
            }
        }
    });
}

#[test]
fn small_values_keep_their_owners() {
    follows_the_model::<Odd>();
    follows_the_model::<Owning>();
}

#[test]
fn large_values_keep_their_owners() {
    follows_the_model::<Large>();
    follows_the_model::<LargeOwning>();
}
