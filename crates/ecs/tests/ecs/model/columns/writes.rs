//! Every way of writing to values. Each steps the values that it visits, so a row that is missed or
//! visited twice shows.

use super::plain::{Model, holds_subject};
use super::subjects::{Dense, Mark, Rare, Subject, TEAMS, Team};
use quadrille_ecs::prelude::*;

#[derive(Clone, Copy, Debug)]
pub enum Way {
    For,
    ForWithBreak,
    ForEach,
    Slices,
    Threads,
    Optional,
    MutOnOdd,
    Get,
    Pairs,
    Others,
}

pub const WAYS: &[Way] = {
    use Way::*;
    &[
        For,
        ForWithBreak,
        ForEach,
        Slices,
        Threads,
        Optional,
        MutOnOdd,
        Get,
        Pairs,
        Others,
    ]
};

fn next(number: u32) -> u32 {
    number.wrapping_mul(31).wrapping_add(7) >> 1
}

fn step<S: Subject>(subject: &mut S) {
    subject.set(next(subject.get()));
}

/// Writes to the world and to the model. `picked` is for the ways that take a choice of entities.
pub fn write<S: Subject>(way: Way, picked: &[Entity], world: &mut World, model: &mut Model) {
    let stepped = match way {
        Way::For => {
            for subject in world.query::<&mut S>() {
                step(subject);
            }
            model.matching(holds_subject)
        }
        Way::ForWithBreak => {
            for subject in world.query::<&mut S>().into_iter().take(picked.len()) {
                step(subject);
            }
            model
                .matching(holds_subject)
                .into_iter()
                .take(picked.len())
                .collect()
        }
        Way::ForEach => {
            world
                .query_filtered::<&mut S, Without<Mark>>()
                .for_each(step);
            model.matching(|row| holds_subject(row) && !row.mark)
        }
        Way::Slices => {
            world
                .query::<(&mut S, &Dense)>()
                .for_each_slice(|(subjects, denses)| {
                    assert_eq!(subjects.len(), denses.len());
                    subjects.iter_mut().for_each(step);
                });
            model.matching(|row| holds_subject(row) && row.dense.is_some())
        }
        Way::Threads => {
            world.query::<&mut S>().par_for_each(step);
            model.matching(holds_subject)
        }
        Way::Optional => {
            world
                .query::<(Option<&mut S>, &mut Team)>()
                .for_each(|(subject, team)| {
                    subject.map(step);
                    team.0 = (team.0 + 1) % TEAMS;
                });
            for team in model.rows.values_mut().filter_map(|row| row.team.as_mut()) {
                *team = (*team + 1) % TEAMS;
            }
            model.matching(|row| holds_subject(row) && row.team.is_some())
        }
        Way::MutOnOdd => {
            world
                .query::<(Mut<S>, &Team)>()
                .for_each(|(mut subject, team)| {
                    if team.0 % 2 == 1 {
                        step(&mut *subject);
                    }
                });
            model.matching(|row| holds_subject(row) && row.team.is_some_and(|team| team % 2 == 1))
        }
        Way::Get => {
            for &entity in picked {
                world.get_mut::<S>(entity).map(step);
                world.column::<S>().get_mut(entity).map(step);
                world.query::<&mut S>().get_mut(entity).map(step);
            }
            let holders = picked
                .iter()
                .filter(|entity| holds_subject(&model.rows[entity]));
            holders.flat_map(|&entity| [entity; 3]).collect()
        }
        Way::Pairs | Way::Others => among_a_few::<S>(way, world, model),
    };
    for entity in stepped {
        let number = model.row(entity).subject.map(next);
        model.set_subject(
            entity,
            number.map(|number| if S::IS_TAG { 0 } else { number }),
        );
    }
}

/// Returns the entities to step, once for each step.
fn among_a_few<S: Subject>(way: Way, world: &mut World, model: &Model) -> Vec<Entity> {
    let holders = model.matching(holds_subject);
    let few = Vec::from_iter(holders.iter().copied().step_by(holders.len() / 12 + 1));
    few.iter()
        .for_each(|&entity| world.insert(entity, Rare).unwrap());

    let mut query = world.query_filtered::<(Entity, &mut S), With<Rare>>();
    let mut met = Vec::new();
    let mut meet = |(first, one): (Entity, &mut S), (second, other): (Entity, &mut S)| {
        step(one);
        step(other);
        met.push([first, second]);
    };
    let mut expected = Vec::from_iter(few.iter().flat_map(|&a| few.iter().map(move |&b| [a, b])));
    if let Way::Pairs = way {
        query.for_each_pair(&mut meet);
        expected.retain(|[first, second]| first < second);
    } else {
        query.for_each_with_others(|(entity, subject), others| {
            assert!(others.get(entity).is_none());
            others.for_each(|other| meet((entity, subject), other));
        });
        expected.retain(|[first, second]| first != second);
        // Being visited counts as a write even with nobody else to meet.
        if let [alone] = few[..] {
            step(world.get_mut::<S>(alone).unwrap());
            world.remove::<Rare>(alone);
            return few;
        }
    }
    assert_eq!(met, expected);
    world.column::<Rare>().retain(|_, _| false);
    expected.into_flattened()
}
