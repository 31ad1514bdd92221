//! What an edit did to the world, in a form that can be played both ways on a world that has moved on.

use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Result, World};
use quadrille_files::editing::{Datum, Field, graft};

use super::remains::Remains;
use super::timeline::{Handle, Ledger};

/// Each pair is the state before and the state after.
pub(super) enum Change {
    /// Fields of a value that was there and stays.
    Fields {
        holder: Option<Handle>,
        datum: Datum,
        values: [Value; 2],
        fields: Vec<Field>,
    },
    /// Values that came and went together, as the rules of components have them do.
    Presence(Vec<Presence>),
    Name(Handle, [Option<String>; 2]),
    /// Each parent with the place among its children.
    Parent(Handle, [Option<(Handle, usize)>; 2]),
    Life {
        top: Handle,
        is_birth: bool,
        /// As it was when it last died, or else was born.
        remains: Remains,
    },
}

pub(super) struct Presence {
    pub holder: Option<Handle>,
    pub datum: Datum,
    pub value: Value,
    pub has_come: bool,
}

/// How far back a change looks for one to merge with. A drag of more entities keeps each change.
pub(crate) const MAX_MERGED: usize = 4096;

/// Adds changes to a step. Those of the same value in a row become one, so a long drag stays small.
pub(super) fn append(step: &mut Vec<Change>, changes: Vec<Change>) {
    let old = step.len();
    'changes: for change in changes {
        if let Change::Fields {
            holder,
            datum,
            values,
            fields,
        } = &change
        {
            for earlier in step[..old].iter_mut().rev().take(MAX_MERGED) {
                let Change::Fields {
                    holder: whose,
                    datum: what,
                    values: both,
                    fields: all,
                } = earlier
                else {
                    break;
                };
                if (*whose, *what) == (*holder, *datum) {
                    both[1] = graft(&both[1], &values[1], fields, |it| datum.normalize(it).ok());
                    unite(all, fields);
                    continue 'changes;
                }
            }
        }
        step.push(change);
    }
}

pub(crate) fn unite(all: &mut Vec<Field>, more: &[Field]) {
    if all[..] != *more {
        let new = Vec::from_iter(more.iter().filter(|it| !all.contains(it)).cloned());
        all.extend(new);
    }
}

pub(super) fn replay(
    changes: &mut [Change],
    is_forward: bool,
    world: &mut World,
    ledger: &mut Ledger,
) {
    let mut changes = Vec::from_iter(changes);
    if !is_forward {
        changes.reverse();
    }
    for change in changes {
        change.play(is_forward, world, ledger).unwrap_or_else(warn);
    }
}

pub(super) fn warn(error: quadrille_ecs::Error) {
    tracing::warn!("a part of the step is skipped: {error}");
}

impl Change {
    /// A change to an entity that has died since is skipped.
    fn play(&mut self, is_forward: bool, world: &mut World, ledger: &mut Ledger) -> Result {
        let side = usize::from(is_forward);
        let find = |holder: Option<Handle>, world: &World| match holder {
            Some(handle) => ledger.living(handle, world).map(Some),
            None => Some(None),
        };
        match self {
            Change::Fields {
                holder,
                datum,
                values,
                fields,
            } => {
                if let Some(holder) = find(*holder, world)
                    && let Some(current) = datum.get(world, holder)
                {
                    let wanted = ledger.fetch(&values[side]);
                    let value = graft(&current, &wanted, fields, |it| datum.normalize(it).ok());
                    put(world, *datum, holder, value)?;
                }
            }
            Change::Presence(list) => {
                let going = || list.iter().filter(|it| it.has_come != is_forward);
                for Presence { holder, datum, .. } in going() {
                    let together = going().filter(|it| it.holder == *holder);
                    let together = Vec::from_iter(together.filter_map(|it| it.datum.component()));
                    match (find(*holder, world).flatten(), *datum) {
                        (Some(entity), _) => {
                            world.remove_any(entity, &together).unwrap_or_else(warn)
                        }
                        (None, Datum::Resource(kind)) => world.remove_any_resource(kind),
                        (None, _) => {}
                    }
                }
                for coming in list.iter().filter(|it| it.has_come == is_forward) {
                    if let Some(holder) = find(coming.holder, world) {
                        put(world, coming.datum, holder, ledger.fetch(&coming.value))?;
                    }
                }
            }
            Change::Name(handle, names) => match (ledger.living(*handle, world), &names[side]) {
                (Some(entity), Some(name)) => world.set_name(entity, name)?,
                (Some(entity), None) => world.remove_name(entity),
                (None, _) => {}
            },
            Change::Parent(handle, places) => {
                let parent = find(places[side].map(|it| it.0), world);
                if let Some((entity, parent)) = ledger.living(*handle, world).zip(parent) {
                    place(world, entity, parent.zip(places[side].map(|it| it.1)))?;
                }
            }
            Change::Life {
                is_birth,
                remains,
                top,
            } if *is_birth == is_forward => {
                if ledger.living(*top, world).is_none() {
                    remains.revive(world, ledger)?;
                }
            }
            Change::Life { top, remains, .. } => {
                if let Some(entity) = ledger.living(*top, world) {
                    *remains = Remains::of(entity, world, ledger)?;
                    world.despawn(entity)?;
                }
            }
        }
        Ok(())
    }
}

/// Sets a value, less any link to an entity that has died.
pub(super) fn put(
    world: &mut World,
    datum: Datum,
    holder: Option<Entity>,
    mut value: Value,
) -> Result {
    datum.drop_dead_links(world, &mut value);
    datum.put(world, holder, &value)
}

/// The entity's parent, and its place among the children.
pub(super) fn place_of(world: &World, entity: Entity) -> Option<(Entity, usize)> {
    let parent = world.tree().parent(entity)?;
    Some((
        parent,
        world.tree().children(parent).position(|it| it == entity)?,
    ))
}

/// Puts an entity at a place among a parent's children, or as near as that goes.
pub(super) fn place(world: &mut World, entity: Entity, at: Option<(Entity, usize)>) -> Result {
    world.set_parent(entity, at.map(|it| it.0))?;
    let Some((parent, place)) = at else {
        return Ok(());
    };
    let later = world
        .tree()
        .children(parent)
        .skip(place)
        .filter(|&it| it != entity);
    (Vec::from_iter(later).into_iter()).try_for_each(|sibling| world.set_parent(sibling, parent))
}
