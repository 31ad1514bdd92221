//! `requires`, `excludes`, `group` and `unique` on every path, against a table of the same
//! constraints.

use super::{queue, queue_all};
use proptest::collection::vec;
use proptest::prelude::{Strategy, prop_oneof};
use proptest::sample::select;
use quadrille_ecs::prelude::*;
use quadrille_ecs::reflect::AnyComponent;
use std::collections::{BTreeMap, BTreeSet};

/// A component under constraints. Its default holds 0, and a given value never does.
trait Ruled: Component + From<u32> {
    fn number(&self) -> u32;
}

macro_rules! ruled {
    ($($Name:ident ($($options:tt)*))*) => {
        $(
            #[component($($options)*)]
            #[derive(Default)]
            struct $Name(u32);

            impl From<u32> for $Name {
                fn from(number: u32) -> Self { Self(number) }
            }

            impl Ruled for $Name {
                fn number(&self) -> u32 { self.0 }
            }
        )*

        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        enum Part { $($Name),* }

        const PARTS: &[Part] = &[$(Part::$Name),*];

        impl Part {
            fn paths(self) -> Paths {
                match self { $(Part::$Name => Paths::of::<$Name>()),* }
            }
        }
    };
}

ruled! {
    Mass()
    Legs(requires(Mass), storage = packed)
    Runner(requires(Legs), group = "gait")
    Crawler(group = "gait", storage = map)
    Ghost(excludes(Mass))
    Haunter(requires(Ghost))
    Crown(unique)
    King(unique, requires(Crown, Legs))
}

impl Part {
    /// Itself and all that it requires, directly or not.
    fn needs(self) -> &'static [Part] {
        use Part::*;
        match self {
            Mass => &[Mass],
            Legs => &[Legs, Mass],
            Runner => &[Runner, Legs, Mass],
            Crawler => &[Crawler],
            Ghost => &[Ghost],
            Haunter => &[Haunter, Ghost],
            Crown => &[Crown],
            King => &[King, Crown, Legs, Mass],
        }
    }

    fn rules_out(self, other: Part) -> bool {
        let apart = [[Part::Runner, Part::Crawler], [Part::Ghost, Part::Mass]];
        let (own, others) = (self.needs(), other.needs());
        (apart.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]))
            .any(|[a, b]| own.contains(&a) && others.contains(&b))
    }

    fn is_unique(self) -> bool {
        matches!(self, Part::Crown | Part::King)
    }
}

/// The typed calls for one part.
struct Paths {
    any: fn(u32) -> AnyComponent,
    get: fn(&World, Entity) -> Option<u32>,
    spawn: [fn(&mut World, u32) -> Entity; 3],
    insert: [fn(&mut World, Entity, u32) -> Result; 4],
    remove: [fn(&mut World, Entity); 4],
}

impl Paths {
    fn of<T: Ruled>() -> Paths {
        Paths {
            any: |number| AnyComponent::new(T::from(number)),
            get: |world, entity| world.get(entity).map(T::number),
            spawn: [
                |world, number| world.spawn(T::from(number)),
                |world, number| world.spawn_batch([T::from(number)]).next().unwrap(),
                |world, number| {
                    queue_all(world, vec![number], |commands, number| {
                        commands.spawn(T::from(number))
                    })[0]
                },
            ],
            insert: [
                |world, entity, number| world.insert(entity, T::from(number)),
                |world, entity, number| {
                    world.insert_any(entity, AnyComponent::new(T::from(number)))
                },
                |world, entity, number| {
                    world.run(move |mut column: Column<T>| column.insert(entity, T::from(number)))
                },
                |world, entity, number| {
                    world
                        .run(move |mut commands: Commands| commands.insert(entity, T::from(number)))
                },
            ],
            remove: [
                |world, entity| _ = world.remove::<T>(entity),
                |world, entity| _ = world.try_remove::<T>(entity),
                |world, entity| world.column::<T>().retain(|holder, _| holder != entity),
                |world, entity| {
                    queue(world, vec![entity], |commands, entity| {
                        commands.remove::<T>(entity)
                    })
                },
            ],
        }
    }
}

#[derive(Default)]
struct Model(BTreeMap<Entity, BTreeMap<Part, u32>>);

impl Model {
    /// Each part pushes out what it cannot be with, and then those that remain get their defaults.
    fn insert(&mut self, entity: Entity, parts: &[Part], number: u32) {
        for &part in parts {
            self.0
                .entry(entity)
                .or_default()
                .retain(|held, _| !part.rules_out(*held));
            self.give(entity, part, number);
        }
        let held = self.0.entry(entity).or_default().keys();
        for &part in BTreeSet::from_iter(held.flat_map(|part| part.needs())) {
            if !self.0[&entity].contains_key(&part) {
                self.give(entity, part, 0);
            }
        }
    }

    fn give(&mut self, entity: Entity, part: Part, number: u32) {
        for (&holder, held) in &mut self.0 {
            if holder == entity {
                held.insert(part, number);
            } else if part.is_unique() {
                held.retain(|held, _| !held.needs().contains(&part));
            }
        }
    }

    fn remove(&mut self, entity: Entity, part: Part) {
        let held = self.0.get_mut(&entity).unwrap();
        if !held.keys().any(|other| other.needs()[1..].contains(&part)) {
            held.remove(&part);
        }
    }
}

#[derive(Clone, Debug)]
enum Operation {
    Spawn(Part),
    SpawnAny(Vec<Part>),
    Insert(Part),
    InsertBundle,
    Remove(Part),
    Despawn,
}

fn insert_bundle(world: &mut World, entity: Entity, which: usize, n: u32) -> &'static [Part] {
    let (inserted, parts): (_, &[Part]) = match which % 4 {
        0 => (
            world.insert(entity, (Runner(n), Ghost(n))),
            &[Part::Runner, Part::Ghost],
        ),
        1 => (
            world.insert(entity, (Haunter(n), King(n))),
            &[Part::Haunter, Part::King],
        ),
        2 => (
            world.insert(entity, (Legs(n), Mass(n))),
            &[Part::Legs, Part::Mass],
        ),
        _ => (
            world.insert(entity, (Legs(n), Haunter(n))),
            &[Part::Legs, Part::Haunter],
        ),
    };
    inserted.unwrap();
    parts
}

#[test]
fn rules_hold_on_every_path() {
    let operation = prop_oneof![
        1 => select(PARTS).prop_map(Operation::Spawn),
        1 => vec(select(PARTS), 0..4).prop_map(Operation::SpawnAny),
        6 => select(PARTS).prop_map(Operation::Insert),
        2 => proptest::strategy::Just(Operation::InsertBundle),
        4 => select(PARTS).prop_map(Operation::Remove),
        2 => proptest::strategy::Just(Operation::Despawn),
    ];
    super::for_random(
        50,
        vec((operation, 0..12_usize, 0..60_usize), 0..60),
        |steps| {
            let (mut world, mut model) = (World::new(), Model::default());
            for ((operation, path, choice), number) in steps.into_iter().zip(1..) {
                let chosen = model.0.keys().copied().cycle().nth(choice);
                match (operation, chosen) {
                    (Operation::Spawn(part), _) => {
                        let entity = part.paths().spawn[path % 3](&mut world, number);
                        model.insert(entity, &[part], number);
                    }
                    (Operation::SpawnAny(parts), _) => {
                        let values = parts.iter().map(|part| (part.paths().any)(number));
                        model.insert(
                            crate::reflection::spawn_any(&mut world, values.collect()),
                            &parts,
                            number,
                        );
                    }
                    (_, None) => {}
                    (Operation::Insert(part), Some(entity)) => {
                        part.paths().insert[path % 4](&mut world, entity, number).unwrap();
                        model.insert(entity, &[part], number);
                    }
                    (Operation::InsertBundle, Some(entity)) => {
                        model.insert(
                            entity,
                            insert_bundle(&mut world, entity, path, number),
                            number,
                        );
                    }
                    (Operation::Remove(part), Some(entity)) => {
                        part.paths().remove[path % 4](&mut world, entity);
                        model.remove(entity, part);
                    }
                    (Operation::Despawn, Some(entity)) => {
                        world.despawn(entity).unwrap();
                        model.0.remove(&entity);
                    }
                }
                for (&entity, expected) in &model.0 {
                    let value = |&part: &Part| Some((part, (part.paths().get)(&world, entity)?));
                    assert_eq!(
                        BTreeMap::from_iter(PARTS.iter().filter_map(value)),
                        *expected
                    );
                }
            }
        },
    );
}
