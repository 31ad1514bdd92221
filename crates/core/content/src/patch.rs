//! The difference between two versions of a level, map or prefab, and how it is applied to each
//! spawned instance of the old version.

use std::collections::{HashMap, HashSet};

use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Result, World};
use quadrille_level::{RefTarget, StoredType};

use crate::blueprint::{Blueprint, Values, value_of};
use crate::matching::{ContentKind, match_entities};
use crate::merge::Merge;
use crate::record::Presence;
use crate::rules::Prefer;
use crate::three_way::is_same;

/// Both versions share one numbering of entities: first the indices of the new version, then
/// numbers for the old entities that have no match.
pub(crate) struct Patch {
    old: Blueprint,
    new: Blueprint,
    /// For each new entity, its place in the old version.
    matches: Vec<Option<usize>>,
    /// For each old entity, its number.
    numbers: Vec<usize>,
}

/// Where the top-level entities of one spawn of the content are.
#[derive(Clone, Copy)]
pub(crate) enum RootPlacement<'a> {
    Level(&'a Presence),
    Under(Entity),
}

/// A spawned instance of the content, after the patch.
pub(crate) struct Patched {
    /// The entity for each place in the new version, alive or not, if it ever had one.
    pub members: Vec<Option<Entity>>,
    /// The resources that each version sets, with the world's entities in them.
    pub old_resources: Values,
    pub new_resources: Values,
}

impl Patch {
    pub fn between(mut old: Blueprint, mut new: Blueprint, source: ContentKind) -> Patch {
        let matches = match_entities(&old, &new, source);
        let mut numbers = Vec::from_iter((matches.len()..).take(old.entities.len()));
        for (place, &matched) in matches.iter().enumerate() {
            matched.inspect(|&matched| numbers[matched] = place);
        }
        let known =
            HashMap::<String, usize>::from_iter(new.external_paths.iter().cloned().zip(0..));
        let number_of = |path: String| {
            known.get(&path).copied().unwrap_or_else(|| {
                new.external_paths.push(path);
                new.external_paths.len() - 1
            })
        };
        let external_paths = Vec::from_iter(old.external_paths.drain(..).map(number_of));
        old.renumber(|ref_target| match ref_target {
            RefTarget::Inside(place) => Some(RefTarget::Inside(numbers[place]).entity()),
            RefTarget::Outside(number) => Some(RefTarget::Outside(external_paths[number]).entity()),
            RefTarget::Dangling(_) | RefTarget::Dead => None,
        });
        Patch {
            old,
            new,
            matches,
            numbers,
        }
    }

    /// Updates one spawned instance. `members` has its entity for each index in the old version.
    pub fn apply(
        &self,
        world: &mut World,
        merge: &mut Merge,
        members: &[Option<Entity>],
        top: RootPlacement,
    ) -> Result<Patched> {
        let mut entities = vec![None; self.matches.len() + self.numbers.len()];
        for (&number, &member) in self.numbers.iter().zip(members) {
            entities[number] = member;
        }
        let mut applier = PatchApplier {
            patch: self,
            is_spawned: vec![false; self.matches.len()],
            world,
            merge,
            top,
            entities,
        };
        applier.drop_entities();
        applier.update_hierarchy()?;
        applier.reorder()?;
        applier.reorder_roots();
        applier.change_values()?;
        let in_world =
            |values: &Values| {
                let values = values.iter();
                Vec::from_iter(values.map(|(stored_type, value)| {
                    (*stored_type, applier.in_world(*stored_type, value))
                }))
            };
        Ok(Patched {
            old_resources: in_world(&self.old.resources),
            new_resources: in_world(&self.new.resources),
            members: applier.entities[..self.matches.len()].to_vec(),
        })
    }
}

struct PatchApplier<'a> {
    patch: &'a Patch,
    world: &'a mut World,
    merge: &'a mut Merge,
    top: RootPlacement<'a>,
    /// By number.
    entities: Vec<Option<Entity>>,
    /// For each new place, whether its entity has only now been spawned.
    is_spawned: Vec<bool>,
}

impl PatchApplier<'_> {
    fn living(&self, number: usize) -> Option<Entity> {
        self.entities[number].filter(|&entity| self.world.contains(entity))
    }

    /// Resolves a parent's number, where `None` means the top level. The outer `Option` is `None`
    /// if the parent is not alive.
    fn parent(&self, number: Option<usize>) -> Option<Option<Entity>> {
        match (number, self.top) {
            (Some(number), _) => self.living(number).map(Some),
            (None, RootPlacement::Under(holder)) => Some(Some(holder)),
            (None, RootPlacement::Level(_)) => Some(None),
        }
    }

    fn old_parent(&self, old: usize) -> Option<usize> {
        (self.patch.old.entities[old].parent).map(|parent| self.patch.numbers[parent])
    }

    /// The value with its references resolved to the world's entities, and without links to dead
    /// ones.
    fn in_world(&self, stored_type: StoredType, value: &Value) -> Value {
        let (mut value, mut has_references) = (value.clone(), false);
        value.for_each_entity(&mut |entity| {
            let found = match RefTarget::of(*entity) {
                RefTarget::Inside(number) => self.entities[number],
                RefTarget::Outside(number) => {
                    (self.world.tree()).lookup(&self.patch.new.external_paths[number])
                }
                RefTarget::Dangling(_) | RefTarget::Dead => Some(*entity),
            };
            (*entity, has_references) = (found.unwrap_or(RefTarget::Dead.entity()), true);
        });
        if !has_references {
            return value;
        }
        stored_type.drop_dead_links(self.world, &mut value);
        // A set or a map of entities has another order now.
        stored_type.normalize(&value).unwrap_or(value)
    }

    fn drop_entities(&mut self) {
        for (old, &number) in self.patch.numbers.iter().enumerate() {
            if let Some(entity) = self
                .living(number)
                .filter(|_| number >= self.is_spawned.len())
            {
                let is_changed_by_play = self.is_changed_by_play(old, entity);
                self.merge
                    .drop_entity(self.world, entity, is_changed_by_play);
            }
        }
    }

    /// Whether gameplay has changed the entity from what the old version spawned.
    fn is_changed_by_play(&self, old: usize, entity: Entity) -> bool {
        let (first, tree) = (&self.patch.old.entities[old], self.world.tree());
        let counts = |stored_type: &StoredType| {
            (stored_type.component()).is_some_and(|it| self.merge.rules.is_progress(it))
        };
        let held = self.world.values_of(entity).into_iter();
        let held = held.map(|(kind, _)| StoredType::Component(kind));
        let given = first.components.iter().map(|(stored_type, _)| *stored_type);
        let has_changed = |stored_type: StoredType| {
            let given =
                value_of(&first.components, stored_type).map(|it| self.in_world(stored_type, it));
            match (given, stored_type.get(self.world, Some(entity))) {
                (Some(given), Some(now)) => !is_same(&given, &now),
                // Its links may all have led to entities that have died since.
                (Some(Value::Seq(links)), None) => !links.is_empty(),
                _ => true,
            }
        };
        Some(tree.parent(entity)) != self.parent(self.old_parent(old))
            || tree.name(entity) != first.name.as_deref()
            || held.chain(given).filter(counts).any(has_changed)
    }

    /// Spawns the new entities empty, and gives each entity its parent and its name.
    fn update_hierarchy(&mut self) -> Result {
        let Patch {
            old, new, matches, ..
        } = self.patch;
        let wins = self.merge.prefer == Prefer::Content;
        // All give up their names first, as two may swap them.
        let mut renamed = Vec::new();
        for (place, after) in new.entities.iter().enumerate() {
            if let Some((matched, entity)) = matches[place].zip(self.living(place))
                && let before = old.entities[matched].name.as_deref()
                && before != after.name.as_deref()
                && (wins || self.world.tree().name(entity) == before)
            {
                self.world.remove_name(entity);
                renamed.push((place, entity));
            }
        }
        self.merge.changes += renamed.len();
        for (place, after) in new.entities.iter().enumerate() {
            let before = matches[place].map(|matched| self.old_parent(matched));
            let Some(parent) = self.parent(after.parent) else {
                continue;
            };
            match (before, self.living(place)) {
                (Some(before), _) if before == after.parent => {}
                // Play has given it another parent.
                (Some(before), Some(entity))
                    if !wins && Some(self.world.tree().parent(entity)) != self.parent(before) => {}
                (Some(_), Some(entity)) => {
                    let moved = self.world.set_parent(entity, parent);
                    let moved = moved.and_then(|()| self.join_scene(entity));
                    self.merge.changes += self.merge.tolerate(moved)?.map_or(0, |()| 1);
                }
                // Play destroyed this very entity, and not just the parent that it has left.
                (Some(before), None) if self.parent(before).is_some() => {}
                _ if self.may_appear(place) => renamed.push((place, self.spawn(place, parent)?)),
                _ => {}
            }
        }
        for (place, entity) in renamed {
            if let Some(name) = &new.entities[place].name {
                let named = self.world.set_name(entity, name);
                self.merge.tolerate(named)?;
            }
        }
        Ok(())
    }

    fn may_appear(&self, place: usize) -> bool {
        let entity = &self.patch.new.entities[place];
        let mut kinds = entity.components.iter().filter_map(|it| it.0.component());
        match self.top {
            _ if entity.parent.is_some() => true,
            RootPlacement::Level(Presence::Left) => {
                kinds.any(|kind| self.merge.rules.persistent == Some(kind))
            }
            RootPlacement::Level(Presence::Absent) => false,
            RootPlacement::Level(Presence::Present | Presence::Scene(_))
            | RootPlacement::Under(_) => true,
        }
    }

    /// An editor adds a thing to a map and to the world at once, so it may be there already: by its
    /// name, or with none as the next unnamed child of one that is.
    fn made_by_editor(&self, place: usize, parent: Option<Entity>) -> Option<Entity> {
        let (RootPlacement::Under(_), Prefer::Content) = (self.top, self.merge.prefer) else {
            return None;
        };
        let (tree, new) = (self.world.tree(), &self.patch.new.entities[place]);
        let found = match &new.name {
            Some(name) => tree.lookup_from(parent?, name),
            None if self.is_spawned[new.parent?] => (tree.children(parent?))
                .find(|&it| tree.name(it).is_none() && !self.entities.contains(&Some(it))),
            None => None,
        };
        found.filter(|&it| !self.entities.contains(&Some(it)))
    }

    fn spawn(&mut self, place: usize, parent: Option<Entity>) -> Result<Entity> {
        if let Some(entity) = self.made_by_editor(place, parent) {
            (self.entities[place], self.is_spawned[place]) = (Some(entity), true);
            return Ok(entity);
        }
        let components = self.patch.new.entities[place].components.iter();
        let kinds =
            Vec::from_iter(components.filter_map(|(stored_type, _)| stored_type.component()));
        let reserved = self.world.reserve(&kinds);
        let entity = self.world.spawn_reserved(reserved, Vec::new());
        (self.entities[place], self.is_spawned[place]) = (Some(entity), true);
        self.merge.changes += 1;
        self.world.set_parent(entity, parent)?;
        self.join_scene(entity).map(|()| entity)
    }

    fn join_scene(&mut self, entity: Entity) -> Result {
        match self.top {
            RootPlacement::Level(Presence::Scene(name))
                if self.world.tree().parent(entity).is_none() =>
            {
                (self.merge.rules.join_scene).map_or(Ok(()), |join| join(self.world, entity, name))
            }
            _ => Ok(()),
        }
    }

    /// Puts children in the order written, where that is new. Those that play added keep their places.
    fn reorder(&mut self) -> Result {
        let matches = &self.patch.matches;
        for (parent, written) in self.patch.new.children_by_parent() {
            // The new ones have just been added at the end.
            let old_place = |place: usize| matches[place].unwrap_or(usize::MAX);
            let is_same_order = written.is_sorted_by_key(|&place| old_place(place));
            let Some(Some(parent)) = self.parent(parent).filter(|_| !is_same_order) else {
                continue;
            };
            let is_there = |&child: &Entity| self.world.tree().parent(child) == Some(parent);
            let wanted = written
                .iter()
                .filter_map(|&place| Some((self.living(place).filter(is_there)?, place)));
            let wanted = Vec::from_iter(wanted);
            let places = HashMap::<Entity, usize>::from_iter(wanted.iter().copied());
            let children = Vec::from_iter(self.world.tree().children(parent));
            let had_old_places = children
                .iter()
                .filter_map(|child| matches[*places.get(child)?]);
            if self.merge.prefer == Prefer::Play && !had_old_places.is_sorted() {
                continue;
            }
            let is_moved = !written
                .iter()
                .filter_map(|&place| matches[place])
                .is_sorted();
            self.merge.changes += usize::from(is_moved);
            let mut wanted = wanted.into_iter().map(|(entity, _)| entity);
            for child in children {
                let next = places.get(&child).and_then(|_| wanted.next());
                self.world.set_parent(next.unwrap_or(child), parent)?;
            }
        }
        Ok(())
    }

    /// Updates the draw order of a level's root entities, if the written order changed. A new
    /// entity goes beside its neighbour in the level, and so stays under what gameplay has spawned.
    fn reorder_roots(&mut self) {
        let (Patch { new, matches, .. }, RootPlacement::Level(_)) = (self.patch, self.top) else {
            return;
        };
        let is_top = |&entity: &Entity| self.world.tree().parent(entity).is_none();
        let places = (0..matches.len()).filter(|&place| new.entities[place].parent.is_none());
        let tops = places.filter_map(|place| Some((place, self.living(place).filter(is_top)?)));
        let tops = Vec::from_iter(tops);
        let old = Vec::from_iter(tops.iter().filter(|it| !self.is_spawned[it.0]));
        let is_moved = !old.is_sorted_by_key(|it| matches[it.0]);
        if old.is_empty() || old.len() == tops.len() && !is_moved {
            return;
        }
        self.merge.changes += usize::from(is_moved);
        // Each position that an existing root had goes to the next existing root in written order,
        // together with the new roots around it.
        let mut written = tops.iter().peekable();
        let is_new =
            HashMap::<Entity, bool>::from_iter(tops.iter().map(|it| (it.1, self.is_spawned[it.0])));
        let (before, mut after) = (self.world.roots_in_spawn_order(), Vec::new());
        for &root in &before {
            match is_new.get(&root) {
                None => after.push(root),
                Some(true) => {}
                Some(false) => {
                    let mut has_old = false;
                    while let Some(&(_, next)) = written.next_if(|it| is_new[&it.1] || !has_old) {
                        has_old |= !is_new[&next];
                        after.push(next);
                    }
                }
            }
        }
        let numbers = Vec::from_iter(before.iter().filter_map(|&it| self.world.spawn_number(it)));
        for (root, number) in after.into_iter().zip(numbers) {
            if self.world.spawn_number(root) != Some(number) {
                self.world.restore_spawn_number(root, number);
            }
        }
    }

    fn change_values(&mut self) -> Result {
        let Patch {
            old, new, matches, ..
        } = self.patch;
        let none = Values::new();
        let holders = Vec::from_iter((0..matches.len()).filter_map(|place| {
            let matched = matches[place].filter(|_| !self.is_spawned[place]);
            let before = matched.map_or(&none, |matched| &old.entities[matched].components);
            Some((
                place,
                self.living(place)?,
                before,
                &new.entities[place].components,
            ))
        }));
        // Remove components from all entities first, so that they cannot conflict with added ones.
        for &(_, entity, before, after) in &holders {
            let dropped = before.iter().filter(|it| value_of(after, it.0).is_none());
            let dropped = Vec::from_iter(dropped.map(|it| (it.0, self.in_world(it.0, &it.1))));
            if !dropped.is_empty() {
                self.merge.changes += dropped.len();
                self.merge.drop_components(self.world, entity, &dropped);
            }
        }
        for (place, entity, before, after) in holders {
            // Inserting a component may add one that it requires, which must not count as a change
            // by gameplay.
            let held = self.world.values_of(entity).into_iter();
            let held = HashSet::<StoredType>::from_iter(held.map(|it| StoredType::Component(it.0)));
            for (stored_type, value) in after {
                let earlier = value_of(before, *stored_type);
                if earlier.is_some_and(|earlier| is_same(earlier, value)) {
                    continue;
                }
                let earlier = match earlier {
                    None if !held.contains(stored_type) => {
                        stored_type.get(self.world, Some(entity))
                    }
                    earlier => earlier.map(|it| self.in_world(*stored_type, it)),
                };
                let value = self.in_world(*stored_type, value);
                let place_in_world = (*stored_type, Some(entity));
                (self.merge).change_value(self.world, place_in_world, earlier.as_ref(), &value)?;
                self.merge.changes += usize::from(!self.is_spawned[place]);
            }
        }
        Ok(())
    }
}
