//! Records what an edit did to the world, in a form that can be undone and redone even after the
//! game has run on.

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Result, World};
use quadrille_import::Import;
use quadrille_level::StoredType;
use quadrille_level::fields::{FieldPath, FieldStep, copy_fields};
use quadrille_tiles::TileMap;

use super::snapshot::EntitySnapshot;
use crate::target::{MAX_MERGED, merge_fields};
use crate::timeline::{EditTracker, Handle};

/// Each pair is the state before and the state after.
pub(super) enum Change {
    /// Fields changed in a value that exists both before and after.
    Fields {
        holder: Option<Handle>,
        stored_type: StoredType,
        values: [Value; 2],
        fields: Vec<FieldPath>,
    },
    /// Cells were painted. The two maps share the chunks that are the same.
    Cells(Handle, Box<[TileMap; 2]>),
    /// Values that were added and removed together, as component constraints can cause.
    Presence(Vec<AddedOrRemoved>),
    Name(Handle, [Option<String>; 2]),
    /// Each parent comes with the entity's index among its children.
    Parent(Handle, [Option<(Handle, usize)>; 2]),
    /// An entity was spawned or despawned, with its descendants.
    Existence {
        top: Handle,
        is_spawn: bool,
        /// Its state when it was last despawned, or else when it was spawned.
        snapshot: EntitySnapshot,
    },
}

pub(super) struct AddedOrRemoved {
    pub holder: Option<Handle>,
    pub stored_type: StoredType,
    pub value: Value,
    pub was_added: bool,
}

/// Adds changes to a step. Consecutive changes of one value are merged, so a long drag stays small.
pub(super) fn append(step: &mut Vec<Change>, changes: Vec<Change>) {
    let old = step.len();
    'changes: for change in changes {
        if let Change::Cells(handle, maps) = &change
            && let Some(Change::Cells(whose, earlier)) = step
                .iter_mut()
                .take(2)
                .find(|it| matches!(it, Change::Cells(..)))
            && whose == handle
            && earlier[1] == maps[0]
        {
            earlier[1] = maps[1].clone();
            continue;
        }
        if let Change::Fields {
            holder,
            stored_type,
            values,
            fields,
        } = &change
        {
            for earlier in step[..old].iter_mut().rev().take(MAX_MERGED) {
                let Change::Fields {
                    holder: whose,
                    stored_type: what,
                    values: both,
                    fields: all,
                } = earlier
                else {
                    break;
                };
                if (*whose, *what) == (*holder, *stored_type) {
                    both[1] = copy_fields(&both[1], &values[1], fields, *stored_type);
                    merge_fields(all, fields);
                    continue 'changes;
                }
            }
        }
        step.push(change);
    }
}

pub(super) fn replay(
    changes: &mut [Change],
    is_forward: bool,
    world: &mut World,
    tracker: &mut EditTracker,
) {
    let mut changes = Vec::from_iter(changes);
    if !is_forward {
        changes.reverse();
    }
    for change in changes {
        change.play(is_forward, world, tracker).unwrap_or_else(warn);
    }
}

pub(super) fn warn(error: quadrille_ecs::Error) {
    tracing::warn!("a part of the step is skipped: {error}");
}

impl Change {
    /// Whether it changes what an entity imports, and not only that import's overrides.
    pub fn is_of_import(&self) -> bool {
        let import = StoredType::Component(ComponentType::of::<Import>());
        let overrides = FieldStep::Key(Value::String("overrides".into()));
        match self {
            Change::Fields {
                stored_type,
                fields,
                ..
            } => *stored_type == import && fields.iter().any(|it| *it != [overrides.clone()]),
            Change::Presence(list) => list.iter().any(|it| it.stored_type == import),
            _ => false,
        }
    }

    /// A change to an entity that has died since is skipped.
    fn play(&mut self, is_forward: bool, world: &mut World, tracker: &mut EditTracker) -> Result {
        let side = usize::from(is_forward);
        let find = |holder: Option<Handle>, world: &World| match holder {
            Some(handle) => tracker.alive(handle, world).map(Some),
            None => Some(None),
        };
        match self {
            Change::Fields {
                holder,
                stored_type,
                values,
                fields,
            } => {
                if let Some(holder) = find(*holder, world)
                    && let Some(current) = stored_type.get(world, holder)
                {
                    let wanted = tracker.handles_to_ids(&values[side]);
                    let value = copy_fields(&current, &wanted, fields, *stored_type);
                    put(world, *stored_type, holder, value)?;
                }
            }
            Change::Cells(handle, maps) => {
                if let Some(map) = tracker
                    .alive(*handle, world)
                    .and_then(|it| world.get_mut::<TileMap>(it))
                {
                    let (from, to) = (&maps[1 - side], &maps[side]);
                    let is_untouched = map.differences(from).next().is_none();
                    match is_untouched {
                        true => *map = map.clone().with_cells_of(to),
                        false => from
                            .differences(to)
                            .for_each(|cell| _ = map.set(cell, to.get(cell))),
                    }
                }
            }
            Change::Presence(list) => {
                let going = || list.iter().filter(|it| it.was_added != is_forward);
                for AddedOrRemoved {
                    holder,
                    stored_type,
                    ..
                } in going()
                {
                    let together = going().filter(|it| it.holder == *holder);
                    let together =
                        Vec::from_iter(together.filter_map(|it| it.stored_type.component()));
                    match (find(*holder, world).flatten(), *stored_type) {
                        (Some(entity), _) => {
                            world.remove_any(entity, &together).unwrap_or_else(warn)
                        }
                        (None, StoredType::Resource(kind)) => world.remove_any_resource(kind),
                        (None, _) => {}
                    }
                }
                for coming in list.iter().filter(|it| it.was_added == is_forward) {
                    if let Some(holder) = find(coming.holder, world) {
                        put(
                            world,
                            coming.stored_type,
                            holder,
                            tracker.handles_to_ids(&coming.value),
                        )?;
                    }
                }
            }
            Change::Name(handle, names) => match (tracker.alive(*handle, world), &names[side]) {
                (Some(entity), Some(name)) => world.set_name(entity, name)?,
                (Some(entity), None) => world.remove_name(entity),
                (None, _) => {}
            },
            Change::Parent(handle, places) => {
                let parent = find(places[side].map(|it| it.0), world);
                if let Some((entity, parent)) = tracker.alive(*handle, world).zip(parent) {
                    insert_child(world, entity, parent.zip(places[side].map(|it| it.1)))?;
                }
            }
            Change::Existence {
                is_spawn,
                snapshot,
                top,
            } if *is_spawn == is_forward => {
                if tracker.alive(*top, world).is_none() {
                    snapshot.respawn(world, tracker)?;
                }
            }
            Change::Existence { top, snapshot, .. } => {
                if let Some(entity) = tracker.alive(*top, world) {
                    *snapshot = EntitySnapshot::of(entity, world, tracker)?;
                    world.despawn(entity)?;
                }
            }
        }
        Ok(())
    }
}

/// Sets a value, without any links to entities that have been despawned.
pub(super) fn put(
    world: &mut World,
    stored_type: StoredType,
    holder: Option<Entity>,
    mut value: Value,
) -> Result {
    stored_type.drop_dead_links(world, &mut value);
    stored_type.put(world, holder, &value)
}

/// The entity's parent, and its index among that parent's children.
pub(super) fn parent_and_index(world: &World, entity: Entity) -> Option<(Entity, usize)> {
    let parent = world.tree().parent(entity)?;
    Some((
        parent,
        world.tree().children(parent).position(|it| it == entity)?,
    ))
}

/// Puts an entity at an index among a parent's children, or as near to it as possible.
pub(super) fn insert_child(
    world: &mut World,
    entity: Entity,
    at: Option<(Entity, usize)>,
) -> Result {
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
