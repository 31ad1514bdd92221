//! Reactive systems that run now and then, and the net change that each must report.

use super::plain::{Model, Reader, Row, holds_subject, only_in};
use super::subjects::{Mark, Subject, Team};
use quadrille_ecs::prelude::*;
use std::collections::BTreeMap;

type Unmarked<S> = (With<S>, Without<Mark>);
/// An entity can match this by holding nothing.
type Loose<S> = Or<(With<S>, Without<Team>)>;

const FILTERS: [fn(&Row) -> bool; 2] = [
    |row| holds_subject(row) && !row.mark,
    |row| holds_subject(row) || row.team.is_none(),
];

#[resource]
#[derive(Default, PartialEq)]
struct Report {
    entered: [Vec<Entity>; 2],
    left: [Vec<Entity>; 2],
    removed: Vec<(Entity, u32)>,
    changed: Vec<Entity>,
}

fn react<S: Subject>(
    entered: (Entered<Unmarked<S>>, Entered<Loose<S>>),
    left: (Left<Unmarked<S>>, Left<Loose<S>>),
    removed: Removed<S>,
    changed: Query<Entity, Changed<S>>,
    mut report: ResMut<Report>,
) {
    *report = Report {
        entered: [entered.0.iter().collect(), entered.1.iter().collect()],
        left: [left.0.iter().collect(), left.1.iter().collect()],
        removed: (removed.iter().map(|(entity, last)| (entity, last.get()))).collect(),
        changed: changed.iter().collect(),
    };
}

/// Runs a reader, which starts to watch at its first run.
pub fn run<S: Subject>(number: usize, world: &mut World, model: &mut Model) {
    world.insert_resource(Report::default());
    world
        .run(react::<S>.named(&format!("reader {number}")))
        .unwrap();

    let reader = Reader {
        seen: model.rows.clone(),
        written: Default::default(),
    };
    let before = model.readers.insert(number, reader);
    let (now, nothing) = (&model.rows, BTreeMap::new());
    let seen = before.as_ref().map_or(&nothing, |reader| &reader.seen);
    let removed = only_in(seen, now, holds_subject).into_iter();
    let mut changed = model.matching(holds_subject);
    changed.retain(|entity| {
        before
            .as_ref()
            .is_none_or(|reader| reader.written.contains(entity))
    });
    let expected = Report {
        entered: FILTERS.map(|passes| only_in(now, seen, passes)),
        left: FILTERS.map(|passes| only_in(seen, now, passes)),
        removed: removed
            .map(|entity| (entity, model.last_values[&entity]))
            .collect(),
        changed,
    };
    assert_eq!(*world.resource::<Report>().unwrap(), expected);
}

/// How many last values the world keeps for `Removed`.
pub fn copies_waiting(model: &Model) -> usize {
    let waiting = |reader: &Reader| only_in(&reader.seen, &model.rows, holds_subject).len();
    model.readers.values().map(waiting).sum()
}
