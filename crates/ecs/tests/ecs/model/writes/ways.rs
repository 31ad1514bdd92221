//! Every way to a value that can be written.

use super::values::{Fetched, Subject, Writer};
use quadrille_ecs::{Filter, QueryData, prelude::*};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    For,
    /// Items that are written after their iterator has gone.
    Collected,
    Fold,
    FoldAfterNext,
    Nth,
    /// A few items, and then `mem::forget`.
    Leaked,
    ForEach,
    Threads,
    Slices,
    Get,
    GetMany,
    Single,
    Pairs,
    Others,
}

impl Way {
    pub const LINEAR: &[Way] = {
        use Way::*;
        &[
            For,
            Collected,
            Fold,
            FoldAfterNext,
            Nth,
            Leaked,
            ForEach,
            Threads,
            Slices,
            Get,
            GetMany,
        ]
    };
    pub const QUADRATIC: &[Way] = &[Way::Pairs, Way::Others];

    /// Whether it writes to every match, given two or more.
    pub fn is_complete(self) -> bool {
        !matches!(self, Way::Nth | Way::Leaked)
    }
}

/// `matches` are the entities that the query matches.
pub fn write_by_query<D, F>(mut query: Query<D, F>, way: Way, matches: &[Entity], writer: &Writer)
where
    D: QueryData + 'static,
    F: Filter,
    for<'a> D::Item<'a>: Fetched,
    for<'a> D::Slices<'a>: Fetched,
{
    // Each closure that a query is given compiles its loops again, so the ways share them.
    let write = |item: D::Item<'_>| item.write(writer);
    match way {
        Way::For => {
            for item in query {
                write(item);
            }
        }
        Way::Collected => {
            let mut items = Vec::new();
            for item in &mut query {
                items.push(item);
            }
            while let Some(item) = items.pop() {
                write(item);
            }
        }
        Way::Fold | Way::FoldAfterNext | Way::Leaked => {
            let mut items = query.iter_mut();
            for _ in 0..if way == Way::Fold {
                0
            } else {
                matches.len() / 2
            } {
                write(items.next().unwrap());
            }
            match way {
                #[expect(clippy::forget_non_drop, reason = "it must not come to need a drop")]
                Way::Leaked => std::mem::forget(items),
                _ => items.for_each(write),
            }
        }
        Way::Nth => {
            let mut items = query.iter_mut();
            while let Some(item) = items.nth(1) {
                write(item);
            }
        }
        Way::ForEach => query.for_each(write),
        Way::Threads => query.par_for_each(write),
        Way::Slices => query.for_each_slice(|slices| slices.write(writer)),
        Way::Get => {
            for &entity in matches {
                write(query.get_mut(entity).unwrap());
            }
        }
        Way::GetMany => {
            for place in 1..matches.len() {
                let pair = [matches[place], matches[place - 1]];
                let [first, second] = query.get_many_mut(pair).unwrap();
                (first, second).write(writer);
            }
        }
        Way::Single => write(query.single_mut().unwrap()),
        Way::Pairs => query.for_each_pair(|first, second| (first, second).write(writer)),
        Way::Others => query.for_each_with_others(|item, others| {
            write(item);
            for &entity in matches {
                others.get_mut(entity).write(writer);
            }
        }),
    }
}

/// A way that is no query, with its name. It writes to each of the holders that it is given.
pub type Getter = (&'static str, fn(&mut World, &[Entity], &Writer));

pub fn getters<S: Subject>() -> [Getter; 5] {
    [
        ("World::get_mut", |world, holders, writer| {
            (holders.iter()).for_each(|&entity| world.get_mut::<S>(entity).write(writer));
        }),
        ("World::insert", |world, holders, writer| {
            for &entity in holders {
                let mut value = world.get::<S>(entity).unwrap().clone();
                value.add_write();
                writer.written.lock().unwrap().push(value.number());
                world.insert(entity, value).unwrap();
            }
        }),
        ("Column::get_mut", |world, holders, writer| {
            let mut column = world.column::<S>();
            (holders.iter()).for_each(|&entity| column.get_mut(entity).write(writer));
        }),
        ("Column::retain", |world, _, writer| {
            world.column::<S>().retain(|_, value| {
                value.write(writer);
                true
            });
        }),
        ("Column::remove and insert", |world, holders, writer| {
            let mut column = world.column::<S>();
            for &entity in holders {
                let mut value = column.remove(entity).unwrap();
                value.add_write();
                writer.written.lock().unwrap().push(value.number());
                column.insert(entity, value).unwrap();
            }
        }),
    ]
}
