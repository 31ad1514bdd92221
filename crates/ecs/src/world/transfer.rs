//! Copies a subtree within a world, or moves it to another, with its references remapped.

use super::{Reserved, World};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::value::to_value;
use crate::world::reflect::{AnyComponent, ComponentType, ValueRef};
use rustc_hash::FxHashMap;
use std::num::NonZeroU32;

/// One entity of the subtree.
struct Member {
    old: Entity,
    name: Option<String>,
    parent: Option<Entity>,
    types: Vec<ComponentType>,
}

/// Maps each entity's old id to its id in the destination.
struct Mapping {
    ids: FxHashMap<Entity, Entity>,
    /// Whether entities outside the subtree exist there too.
    same_world: bool,
}

impl Mapping {
    fn map(&mut self, old: Entity) -> Entity {
        if self.same_world {
            return self.ids.get(&old).copied().unwrap_or(old);
        }
        // No world has the last slot. Each gets its own handle, as they may be keys of one map.
        let generation = NonZeroU32::MIN.saturating_add(self.ids.len() as u32);
        *self.ids.entry(old).or_insert(Entity {
            slot: u32::MAX,
            generation,
        })
    }
}

impl World {
    /// Copies an entity and its descendants, and returns the copy.
    ///
    /// References within the subtree lead to the copies, and others stay as they are. The copy has
    /// the same parent, and no name, as that is taken. Transients, and links from outside, are not
    /// copied.
    pub fn clone_entity(&mut self, entity: Entity) -> Result<Entity> {
        self.check_alive(entity, "clone")?;
        let mut members = self.subtree(entity);
        members[0].name = None;
        members
            .iter_mut()
            .for_each(|member| member.types.retain(|ty| !ty.is_transient()));
        let (reserved, mut mapping) = self.reserve_for(&members, true);
        let copy = |member: &Member| self.remapped_values(member, &mut mapping, true);
        match members.iter().map(copy).collect() {
            Ok(values) => self.spawn_subtree(members, reserved, values, &mut mapping),
            Err(error) => Err(self.release_all(reserved, error)),
        }
    }

    /// Moves an entity and its descendants to another world, where it is a root, and returns its id
    /// there. To this world that is a despawn.
    ///
    /// References within the subtree are remapped. Those that leave it become dead, and links that
    /// leave it are dropped. It is an error, and neither world changes, if a root of `other` has
    /// its name.
    pub fn move_entity(&mut self, entity: Entity, other: &mut World) -> Result<Entity> {
        self.check_alive(entity, "move")?;
        let mut members = self.subtree(entity);
        members[0].parent = None;
        if let Some(name) = members[0]
            .name
            .as_deref()
            .filter(|name| other.names.find(None, name).is_some())
        {
            let entity = self.tree().label(entity);
            return Err(Error::new(format!(
                "cannot move entity {entity}: the other world has a `/{name}`"
            ))
            .help("rename one of them first"));
        }
        (members.iter().flat_map(|member| &member.types))
            .try_for_each(|&ty| other.register_any(ty))?;
        let (reserved, mut mapping) = other.reserve_for(&members, false);
        let remap = |member: &Member| self.remapped_values(member, &mut mapping, false);
        let mut values: Vec<Vec<AnyComponent>> = match members.iter().map(remap).collect() {
            Ok(values) => values,
            Err(error) => return Err(other.release_all(reserved, error)),
        };
        // What holds no reference goes over as it is, which keeps transients and skipped fields.
        for (member, values) in members.iter().zip(&mut values) {
            for &ty in &member.types {
                if !values.iter().any(|value| value.ty == ty) {
                    let id = self.columns.register_type(ty)?;
                    values.extend(
                        self.columns
                            .edit()
                            .take_any(id, member.old)
                            .map(|value| AnyComponent { ty, value }),
                    );
                }
            }
        }
        self.despawn(entity)?;
        other.spawn_subtree(members, reserved, values, &mut mapping)
    }

    /// Each parent before its children.
    fn subtree(&self, root: Entity) -> Vec<Member> {
        let tree = self.tree();
        let member = |old| Member {
            old,
            name: tree.name(old).map(str::to_owned),
            parent: tree.parent(old),
            types: self
                .components_of(old)
                .map(|(ty, _)| ty)
                .filter(|ty| ty.is_loadable())
                .collect(),
        };
        [root]
            .into_iter()
            .chain(tree.descendants(root))
            .map(member)
            .collect()
    }

    fn reserve_for(&mut self, members: &[Member], same_world: bool) -> (Vec<Reserved>, Mapping) {
        let reserved = Vec::from_iter(members.iter().map(|member| self.reserve(&member.types)));
        let pairs = members.iter().zip(&reserved);
        let ids = pairs
            .map(|(member, new)| (member.old, new.entity()))
            .collect();
        (reserved, Mapping { ids, same_world })
    }

    fn release_all(&mut self, reserved: Vec<Reserved>, error: Error) -> Error {
        reserved
            .into_iter()
            .for_each(|reserved| self.release(reserved));
        error
    }

    /// The member's values whose references change, and its links; with `all`, copies of the rest.
    fn remapped_values(
        &self,
        member: &Member,
        mapping: &mut Mapping,
        all: bool,
    ) -> Result<Vec<AnyComponent>> {
        let mut values = Vec::new();
        for (ty, value) in self
            .components_of(member.old)
            .filter(|(ty, _)| ty.is_loadable())
        {
            let Some(view) = ValueRef::new(ty.data(), value) else {
                continue;
            };
            let failed = |error| {
                Error::from(error).context(format!(
                    "`{ty:?}` of entity {}",
                    self.tree().label(member.old)
                ))
            };
            let (mut tree, mut changed) = (to_value(&view).map_err(failed)?, false);
            tree.for_each_entity(&mut |entity| {
                let new = mapping.map(*entity);
                changed |= std::mem::replace(entity, new) != new;
            });
            if changed {
                values.push(ty.deserialize(tree.deserializer()).map_err(failed)?);
            } else if all || ty.is_relation() {
                let value = (ty.data().saved().clone)(value);
                values.push(AnyComponent { ty, value });
            }
        }
        Ok(values)
    }

    fn spawn_subtree(
        &mut self,
        members: Vec<Member>,
        reserved: Vec<Reserved>,
        values: Vec<Vec<AnyComponent>>,
        mapping: &mut Mapping,
    ) -> Result<Entity> {
        let root = reserved[0].entity();
        let mut links = Vec::new();
        for ((member, reserved), mut values) in members.into_iter().zip(reserved).zip(values) {
            let entity = reserved.entity();
            links.extend(
                values
                    .extract_if(.., |value| value.ty.is_relation())
                    .map(|value| (entity, value)),
            );
            self.spawn_reserved(reserved, values);
            self.set_parent(entity, member.parent.map(|parent| mapping.map(parent)))?;
            member
                .name
                .map_or(Ok(()), |name| self.set_name(entity, &name))?;
        }
        for (entity, links) in links {
            // An error only says that a target stayed behind.
            _ = self.insert_any(entity, links);
        }
        Ok(root)
    }
}
