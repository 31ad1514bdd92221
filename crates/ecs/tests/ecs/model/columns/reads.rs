//! Checks that every way of reading a world gives what the model holds, in slot order.

use super::plain::{Model, Row, holds_subject};
use super::subjects::{Dense, Mark, Subject, TEAMS, Team};
use quadrille_ecs::{MembershipFilter, ReadOnlyData, prelude::*};
use std::sync::Mutex;

pub fn by_handle<S: Subject>(world: &World, model: &Model) {
    assert_eq!(world.len(), model.rows.len());
    assert!(world.entities().eq(model.rows.keys().copied()));
    let holders = world.query_ref::<&S, ()>();
    for (&entity, row) in &model.rows {
        let found = Row {
            subject: world.get(entity).map(S::get),
            team: world.get::<Team>(entity).map(|team| team.0),
            dense: world.get::<Dense>(entity).map(|dense| dense.0),
            mark: world.has::<Mark>(entity),
        };
        assert_eq!(found, *row, "entity {entity}");
        assert_eq!(holders.get(entity).map(S::get), row.subject);
    }
    for &dead in model.dead.iter().rev().take(100) {
        assert!(!world.contains(dead) && !world.has::<S>(dead) && !holders.contains(dead));
    }
}

pub fn by_snapshot<S: Subject>(world: &mut World, model: &Model) {
    let snapshot = world.snapshot();
    for (&entity, row) in &model.rows {
        assert_eq!(snapshot.get(entity).map(S::get), row.subject);
    }
}

pub fn by_index(world: &mut World, model: &Model) {
    let index = world.index::<Team>();
    for team in 0..TEAMS {
        let members = model.matching(|row| row.team == Some(team));
        assert_eq!(Vec::from_iter(index.find(&Team(team))), members);
        assert_eq!(index.count(&Team(team)), members.len());
    }
}

/// What one match gives, in a form that all the queries share.
type Found = (Option<Entity>, Option<u32>, Option<u32>);

pub fn by_query<S: Subject>(world: &World, model: &Model, lead: usize) {
    let expect = |found: fn(Entity, &Row) -> Option<Found>| {
        Vec::from_iter(
            model
                .rows
                .iter()
                .filter_map(|(&entity, row)| found(entity, row)),
        )
    };
    // With no `Entity`, packed columns whose holders agree run as one slice.
    every_loop::<(&S, &Dense), ()>(
        world,
        lead,
        |(subject, dense)| (None, Some(subject.get()), Some(dense.0)),
        expect(|_, row| Some((None, Some(row.subject?), Some(row.dense?)))),
    );
    every_loop::<(Entity, &S, Option<&Team>), Without<Mark>>(
        world,
        lead,
        |(entity, subject, team)| (Some(entity), Some(subject.get()), team.map(|team| team.0)),
        expect(|entity, row| {
            (holds_subject(row) && !row.mark).then_some((Some(entity), row.subject, row.team))
        }),
    );
    every_loop::<(Entity, Option<&S>), Or<(With<Mark>, Without<Team>)>>(
        world,
        lead,
        |(entity, subject)| (Some(entity), subject.map(S::get), None),
        expect(|entity, row| {
            (row.mark || row.team.is_none()).then_some((Some(entity), row.subject, None))
        }),
    );
    every_loop::<(Option<&S>, &Dense), Or<(With<Mark>, With<Dense>)>>(
        world,
        lead,
        |(subject, dense)| (None, subject.map(S::get), Some(dense.0)),
        expect(|_, row| Some((None, row.subject, Some(row.dense?)))),
    );

    let mut sliced = Vec::new();
    let mut query = world.query_ref::<(Entity, Option<&S>, Option<&Dense>), ()>();
    query.for_each_slice(|(entities, subjects, denses)| {
        let len = entities.iter().len();
        assert!((1..=256).contains(&len));
        assert!(subjects.is_none_or(|run| run.len() == len));
        assert!(denses.is_none_or(|run| run.len() == len));
        sliced.extend(entities.iter().enumerate().map(|(place, entity)| {
            let subject = subjects.map(|run| run[place].get());
            (Some(entity), subject, denses.map(|run| run[place].0))
        }));
    });
    assert_eq!(
        sliced,
        expect(|entity, row| Some((Some(entity), row.subject, row.dense)))
    );
}

fn every_loop<D: ReadOnlyData, F: MembershipFilter>(
    world: &World,
    lead: usize,
    found: fn(D::Item<'_>) -> Found,
    mut expected: Vec<Found>,
) {
    let mut query = world.query_ref::<D, F>();
    assert_eq!(query.count(), expected.len());
    assert_eq!(query.is_empty(), expected.is_empty());

    // Item by item for all, for some and for none, and then as `for_each` goes.
    for lead in [usize::MAX, lead, 0] {
        let (mut items, mut seen) = (query.iter_mut(), Vec::new());
        while seen.len() < lead
            && let Some(item) = items.next()
        {
            seen.push(found(item));
        }
        items.for_each(|item| seen.push(found(item)));
        assert_eq!(seen, expected, "after {lead} one by one");
    }

    let seen = Mutex::new(Vec::new());
    query.par_for_each(|item| seen.lock().unwrap().push(found(item)));
    let mut seen = seen.into_inner().unwrap();
    seen.sort_unstable();
    expected.sort_unstable();
    assert_eq!(seen, expected, "on threads");
}
