//! Random spawns, inserts, removes, despawns, writes and rewinds in each storage, on populations that fill
//! pages. Ids, values, order, drops, reactions and indexes must all be the model's.

mod plain;
mod readers;
mod reads;
mod subjects;
mod writes;

use super::{queue, queue_all};
use crate::observe::slot;
use plain::{Model, Row, holds_subject};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use quadrille_ecs::reflect::AnyComponent;
use quadrille_ecs::{Bundle, Component, Entity, World};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use subjects::*;
use writes::{WAYS, Way};

#[derive(Clone, Debug)]
enum Operation {
    Spawn(Shape, usize, Path),
    Insert(Part, Pick, Path),
    Remove(Part, Pick, Path),
    Despawn(Pick, Path),
    Clear,
    Write(Way, Pick),
    React(usize),
    LookUp,
    Iterate(usize),
    Snapshot,
    Restore(usize),
}

#[derive(Clone, Copy, Debug)]
enum Shape {
    Empty,
    Alone,
    /// The same kind as `Alone`, since tags do not count.
    Marked,
    Packed,
    Full,
    /// Nothing to drop, so a batch writes it a page at a time.
    Plain,
}

#[derive(Clone, Copy, Debug)]
enum Part {
    Subject,
    Team,
    Dense,
    Mark,
}

#[derive(Clone, Copy, Debug)]
enum Path {
    World,
    /// A batch, or a `Column`.
    Bulk,
    Commands,
    Reflection,
}

/// Up to `len` living entities, `stride` apart, from `start` thousandths of the way through them.
#[derive(Clone, Copy, Debug)]
struct Pick {
    start: usize,
    len: usize,
    stride: usize,
}

fn operation() -> impl Strategy<Value = Operation> {
    use {Operation::*, Shape::*};
    let len = || prop_oneof![1..4_usize, 50..140_usize, 250..400_usize];
    let pick = || {
        let numbers = (0..1000_usize, len(), select(&[1, 1, 2, 7][..]));
        numbers.prop_map(|(start, len, stride)| Pick { start, len, stride })
    };
    let shape = select(&[Empty, Alone, Marked, Packed, Full, Plain][..]);
    let part = || {
        select(
            &[
                Part::Subject,
                Part::Subject,
                Part::Team,
                Part::Dense,
                Part::Mark,
            ][..],
        )
    };
    let path = || select(&[Path::World, Path::Bulk, Path::Commands, Path::Reflection][..]);
    prop_oneof![
        10 => (shape, len(), path()).prop_map(|(shape, count, path)| Spawn(shape, count, path)),
        8 => (part(), pick(), path()).prop_map(|(part, pick, path)| Insert(part, pick, path)),
        8 => (part(), pick(), path()).prop_map(|(part, pick, path)| Remove(part, pick, path)),
        10 => (pick(), path()).prop_map(|(pick, path)| Despawn(pick, path)),
        1 => Just(Clear),
        14 => (select(WAYS), pick()).prop_map(|(way, pick)| Write(way, pick)),
        8 => (0..3_usize).prop_map(React),
        3 => Just(LookUp),
        6 => (1..400_usize).prop_map(Iterate),
        4 => Just(Snapshot),
        3 => (0..60_usize).prop_map(Restore),
    ]
}

struct Trial {
    world: World,
    model: Model,
    last_number: u32,
    history: Vec<(quadrille_ecs::Snapshot, Model)>,
}

impl Trial {
    fn pick(&self, Pick { start, len, stride }: Pick) -> Vec<Entity> {
        let living = self.model.rows.keys().copied();
        let from = living.len() * start / 1000;
        living.skip(from).step_by(stride).take(len).collect()
    }

    /// Values that no other entity has, except for the team.
    fn fresh_row<S: Subject>(&mut self) -> Row {
        self.last_number += 1;
        Row {
            subject: Some(if S::IS_TAG { 0 } else { self.last_number }),
            team: Some(self.last_number % TEAMS),
            dense: Some(!self.last_number),
            mark: true,
        }
    }

    fn apply<S: Subject>(&mut self, operation: Operation) {
        match operation {
            Operation::Spawn(shape, count, path) => self.spawn::<S>(shape, count, path),
            Operation::Insert(part, pick, path) => self.insert::<S>(part, self.pick(pick), path),
            Operation::Remove(part, pick, path) => self.remove::<S>(part, self.pick(pick), path),
            Operation::Despawn(pick, path) => {
                let doomed = self.pick(pick);
                doomed.iter().for_each(|&entity| self.model.despawn(entity));
                match path {
                    Path::Commands => queue(&mut self.world, doomed, |commands, entity| {
                        commands.despawn(entity)
                    }),
                    Path::Bulk => self.world.despawn_batch(&doomed).unwrap(),
                    _ => doomed
                        .into_iter()
                        .for_each(|entity| self.world.despawn(entity).unwrap()),
                }
            }
            Operation::Clear => {
                self.world.clear();
                for entity in self.model.matching(|_| true) {
                    self.model.despawn(entity);
                }
            }
            Operation::Write(way, pick) => {
                writes::write::<S>(way, &self.pick(pick), &mut self.world, &mut self.model);
            }
            Operation::React(reader) => readers::run::<S>(reader, &mut self.world, &mut self.model),
            Operation::LookUp => reads::by_index(&mut self.world, &self.model),
            Operation::Iterate(lead) => {
                reads::by_handle::<S>(&self.world, &self.model);
                reads::by_query::<S>(&self.world, &self.model, lead);
            }
            Operation::Snapshot => self
                .history
                .push((self.world.snapshot(), self.model.clone())),
            Operation::Restore(choice) => {
                if let Some((snapshot, model)) = self.history.iter().cycle().nth(choice) {
                    self.world.restore(snapshot);
                    self.model = model.clone();
                    reads::by_handle::<S>(&self.world, &self.model);
                }
            }
        }
    }

    fn spawn<S: Subject>(&mut self, shape: Shape, count: usize, path: Path) {
        let [subject, team, dense, mark] = match shape {
            Shape::Empty => [false; 4],
            Shape::Alone => [true, false, false, false],
            Shape::Marked => [true, false, false, true],
            Shape::Packed => [true, false, true, false],
            Shape::Full => [true, true, true, false],
            Shape::Plain => [false, true, false, true],
        };
        let rows = Vec::from_iter((0..count).map(|_| self.fresh_row::<S>()).map(|row| Row {
            subject: row.subject.filter(|_| subject),
            team: row.team.filter(|_| team),
            dense: row.dense.filter(|_| dense),
            mark,
        }));
        let kind = [subject && !S::IS_TAG, team, dense];
        let expected = Vec::from_iter(rows.iter().map(|&row| self.model.spawn(kind, row)));

        let subject = |row: &Row| S::new(row.subject.unwrap());
        let dense = |row: &Row| Dense(row.dense.unwrap());
        let team = |row: &Row| Team(row.team.unwrap());
        let (world, rows) = (&mut self.world, rows.iter());
        let spawned = match (path, shape) {
            (Path::Reflection, _) => {
                let components = |row: &Row| {
                    let values = [
                        row.team.map(Team).map(AnyComponent::new),
                        row.subject.map(S::new).map(AnyComponent::new),
                        row.dense.map(Dense).map(AnyComponent::new),
                        row.mark.then(|| AnyComponent::new(Mark)),
                    ];
                    values.into_iter().flatten().collect()
                };
                rows.map(|row| crate::reflection::spawn_any(world, components(row)))
                    .collect()
            }
            (_, Shape::Empty) => spawn_all(world, path, vec![(); count]),
            (_, Shape::Alone) => spawn_all(world, path, rows.map(subject).collect()),
            (_, Shape::Marked) => {
                spawn_all(world, path, rows.map(|row| (Mark, subject(row))).collect())
            }
            (_, Shape::Packed) => spawn_all(
                world,
                path,
                rows.map(|row| (subject(row), dense(row))).collect(),
            ),
            (_, Shape::Plain) => {
                spawn_all(world, path, rows.map(|row| (team(row), Mark)).collect())
            }
            (_, Shape::Full) => {
                let bundles = rows.map(|row| (dense(row), (subject(row), team(row))));
                spawn_all(world, path, bundles.collect())
            }
        };
        assert_eq!(spawned, expected);
    }

    fn insert<S: Subject>(&mut self, part: Part, entities: Vec<Entity>, path: Path) {
        let rows = Vec::from_iter(
            entities
                .into_iter()
                .map(|entity| (entity, self.fresh_row::<S>())),
        );
        for &(entity, row) in &rows {
            self.set(part, entity, row);
        }
        let world = &mut self.world;
        match part {
            Part::Subject => insert_all(world, path, rows, |row| S::new(row.subject.unwrap())),
            Part::Team => insert_all(world, path, rows, |row| Team(row.team.unwrap())),
            Part::Dense => insert_all(world, path, rows, |row| Dense(row.dense.unwrap())),
            Part::Mark => insert_all(world, path, rows, |_| Mark),
        }
    }

    fn remove<S: Subject>(&mut self, part: Part, entities: Vec<Entity>, path: Path) {
        let (world, rows) = (
            &mut self.world,
            entities
                .iter()
                .map(|&entity| (entity, self.model.rows[&entity])),
        );
        let rows = Vec::from_iter(rows);
        match part {
            Part::Subject => remove_all(world, path, rows, |row, taken: Option<S>| {
                row.subject == taken.as_ref().map(S::get)
            }),
            Part::Team => remove_all(world, path, rows, |row, taken| row.team.map(Team) == taken),
            Part::Dense => remove_all(world, path, rows, |row, taken: Option<Dense>| {
                row.dense == taken.map(|dense| dense.0)
            }),
            Part::Mark => remove_all(world, path, rows, |row, taken: Option<Mark>| {
                row.mark == taken.is_some()
            }),
        }
        for entity in entities {
            self.set(part, entity, Row::default());
        }
    }

    fn set(&mut self, part: Part, entity: Entity, from: Row) {
        match part {
            Part::Subject => self.model.set_subject(entity, from.subject),
            Part::Team => self.model.row(entity).team = from.team,
            Part::Dense => self.model.row(entity).dense = from.dense,
            Part::Mark => self.model.row(entity).mark = from.mark,
        }
    }
}

fn spawn_all<B: Bundle>(world: &mut World, path: Path, bundles: Vec<B>) -> Vec<Entity> {
    match path {
        Path::Bulk => world.spawn_batch(bundles).collect(),
        Path::Commands => queue_all(world, bundles, |commands, bundle| commands.spawn(bundle)),
        _ => bundles
            .into_iter()
            .map(|bundle| world.spawn(bundle))
            .collect(),
    }
}

fn insert_all<T: Component>(
    world: &mut World,
    path: Path,
    rows: Vec<(Entity, Row)>,
    value: fn(Row) -> T,
) {
    let mut values = rows.into_iter().map(|(entity, row)| (entity, value(row)));
    let inserted = match path {
        Path::World => values.try_for_each(|(entity, value)| world.insert(entity, value)),
        Path::Bulk => {
            let mut column = world.column();
            values.try_for_each(|(entity, value)| column.insert(entity, value))
        }
        Path::Reflection => values
            .try_for_each(|(entity, value)| world.insert_any(entity, AnyComponent::new(value))),
        Path::Commands => {
            return queue(world, values.collect(), |commands, (entity, value)| {
                commands.insert(entity, value)
            });
        }
    };
    inserted.unwrap();
}

fn remove_all<T: Component>(
    world: &mut World,
    path: Path,
    rows: Vec<(Entity, Row)>,
    is_right: fn(Row, Option<T>) -> bool,
) {
    match path {
        Path::Commands => queue(world, rows, |commands, (entity, _)| {
            commands.remove::<T>(entity)
        }),
        Path::Bulk => {
            let mut column = world.column();
            assert!(
                rows.iter()
                    .all(|&(entity, row)| is_right(row, column.remove(entity)))
            );
        }
        _ => assert!(
            rows.iter()
                .all(|&(entity, row)| is_right(row, world.remove(entity)))
        ),
    }
}

/// Which densities of holders the model has, as each takes its own path through a query.
fn densities(model: &Model) -> BTreeSet<&'static str> {
    let mut pages = BTreeMap::<u32, [usize; 4]>::new();
    for slot in model.matching(holds_subject).into_iter().map(slot) {
        pages.entry(slot / 256).or_default()[slot as usize % 256 / 64] += 1;
    }
    let density = |words: [usize; 4]| match words.iter().filter(|&&count| count == 64).count() {
        4 => "full page",
        0 => "holes in every word",
        _ => "full word",
    };
    pages.into_values().map(density).collect()
}

fn agrees_with_the_model<S: Subject>() {
    let iterated = RefCell::new(BTreeSet::new());
    let inputs = (
        vec(operation(), 0..90),
        select(&[1, 3][..]),
        any::<[bool; 3]>(),
    );
    super::for_random(
        10,
        inputs,
        |(operations, threads, [vector, rewinds, watched])| {
            let before = values_alive();
            let mut trial = Trial {
                world: World::new(),
                model: Model::default(),
                last_number: 0,
                history: Vec::new(),
            };
            trial.world.set_threads(threads);
            trial.world.set_vector_path(vector);
            let last = [
                Operation::React(0),
                Operation::LookUp,
                Operation::Iterate(100),
            ];
            for operation in operations.into_iter().chain(last) {
                match operation {
                    Operation::Iterate(_) => iterated.borrow_mut().extend(densities(&trial.model)),
                    Operation::Snapshot if !rewinds => continue,
                    // Columns that nothing watches have faster paths.
                    Operation::React(_) | Operation::LookUp if !watched => continue,
                    _ => {}
                }
                let is_write = matches!(operation, Operation::Write(..));
                // A later write would cover for one that left no mark, so each is looked at by itself.
                let look = |trial: &mut Trial| {
                    if is_write && watched {
                        trial.apply::<S>(Operation::React(2));
                    }
                    if is_write && !trial.history.is_empty() {
                        reads::by_snapshot::<S>(&mut trial.world, &trial.model);
                    }
                };
                look(&mut trial);
                trial.apply::<S>(operation);
                look(&mut trial);
                // Snapshots hold copies of their own, which only the count at the end covers.
                if trial.history.is_empty() {
                    let held = trial.model.matching(holds_subject).len();
                    let copies = readers::copies_waiting(&trial.model);
                    assert_eq!(values_alive() - before, (held + copies) as isize);
                }
            }
            drop(trial);
            assert_eq!(values_alive(), before);
        },
    );
    assert_eq!(iterated.into_inner().len(), 3, "some density never came up");
}

#[test]
fn slots_storage_agrees_with_the_model() {
    agrees_with_the_model::<InSlots>();
}

#[test]
fn packed_storage_agrees_with_the_model() {
    agrees_with_the_model::<InPacked>();
}

#[test]
fn map_storage_agrees_with_the_model() {
    agrees_with_the_model::<InMap>();
}

#[test]
fn tags_agree_with_the_model() {
    agrees_with_the_model::<InTag>();
}

#[test]
fn users_storage_agrees_with_the_model() {
    agrees_with_the_model::<InOwn>();
}
