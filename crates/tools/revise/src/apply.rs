//! Applies revisions to the model.

use std::collections::HashMap;

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::{from_value, to_value};
use quadrille_ecs::{Entity, Result};
use quadrille_formats::spelling::quoted;
use quadrille_level::fields::copy_fields;
use quadrille_level::{ExpandedLevel, ExternalPaths, RefTarget, StoredType};
use quadrille_tiles::TileMap;

use crate::cells::tile_map_type;
use crate::model::Model;
use crate::revision::{LevelEntityRef, Revision, ValueEdit};

/// The level's model after these revisions.
pub fn model_after<'a, 't>(
    base: &'a ExpandedLevel<'t>,
    external_paths: &'a ExternalPaths,
    revisions: &[&Revision],
) -> Result<Model<'a, 't>> {
    let mut model = Model::new(base, external_paths);
    if (revisions.iter()).any(|it| !matches!(it, Revision::Write(_) | Revision::Paint(..))) {
        model.pin_references()?;
    }
    let lost = revisions
        .iter()
        .filter(|it| model.apply(it).is_none())
        .count();
    if lost > 0 {
        let warning = format!("{lost} of the edits are of entities that the level no longer has");
        model.warnings.push(warning);
    }
    model.end_painting();
    model.sort_items();
    Ok(model)
}

impl Model<'_, '_> {
    fn end_painting(&mut self) {
        for (item, map) in std::mem::take(&mut self.painted) {
            self.set(Some(item), tile_map_type(), to_value(&map).ok());
        }
    }

    fn find(&self, member: &LevelEntityRef) -> Option<usize> {
        self.members.get(member).copied()
    }

    /// Finds an optional member. The outer `Option` is `None` if one is given but unknown.
    fn find_if_any(&self, member: &Option<LevelEntityRef>) -> Option<Option<usize>> {
        (member.as_ref()).map_or(Some(None), |member| self.find(member).map(Some))
    }

    /// `None` if the edit is of an entity that the level lacks.
    fn apply(&mut self, revision: &Revision) -> Option<()> {
        match revision {
            Revision::Write(it) if it.stored_type == tile_map_type() => self.end_painting(),
            Revision::Clone { .. } => self.end_painting(),
            _ => {}
        }
        match revision {
            Revision::Paint(member, cells) => {
                let item = self.find(member)?;
                let written = || from_value(&self.get(Some(item), tile_map_type())?).ok();
                let mut map: TileMap = self.painted.get(&item).cloned().or_else(written)?;
                self.painted.remove(&item);
                cells
                    .iter()
                    .for_each(|&(cell, tile)| _ = map.set(cell, tile));
                self.painted.insert(item, map);
            }
            Revision::Write(writing) => self.write(writing)?,
            Revision::Spawn { made, parent, .. } => {
                let first = self.spawns.pop()?;
                let end = self
                    .spawns
                    .last()
                    .copied()
                    .unwrap_or(self.base.entity_count());
                let parent = self.find_if_any(parent)?;
                (first..end)
                    .zip(made)
                    .for_each(|(item, &made)| self.assign_member(item, made));
                self.place(first, parent);
            }
            Revision::Clone { made, parent } => {
                let (top, parent) = (self.find(&made.first()?.0)?, self.find_if_any(parent)?);
                let copies = self.copy(top);
                for (original, made) in made {
                    if let Some(&copy) = self.find(original).and_then(|it| copies.get(&it)) {
                        self.assign_member(copy, *made);
                    }
                }
                self.place(copies[&top], parent);
            }
            Revision::Rename(member, name) => {
                let item = self.find(member)?;
                self.items[item].name.clone_from(name);
            }
            Revision::Reparent(member, parent) => {
                let (item, parent) = (self.find(member)?, self.find_if_any(parent)?);
                // The game may have swapped parent and child since the level was spawned.
                if parent.is_some_and(|parent| self.self_and_ancestors(parent).any(|up| up == item))
                {
                    let warning =
                        "an entity was not moved, as in the level it is above its new parent";
                    self.warnings.push(warning.into());
                } else if self.is_alive(item) {
                    self.place(item, parent);
                }
            }
            Revision::Despawn(member) => {
                let item = self.find(member)?;
                self.items[item].is_gone = true;
            }
        }
        Some(())
    }

    fn assign_member(&mut self, item: usize, made: u64) {
        self.items[item].member = Some(LevelEntityRef::Made(made));
        self.members.insert(LevelEntityRef::Made(made), item);
    }

    fn place(&mut self, item: usize, parent: Option<usize>) {
        self.moves += 1;
        let item = &mut self.items[item];
        (item.parent, item.moved, item.is_gone) = (parent, Some(self.moves), false);
    }

    /// Copies an item and all below it, and returns the copy of each.
    fn copy(&mut self, top: usize) -> HashMap<usize, usize> {
        let is_below = |&item: &usize| self.self_and_ancestors(item).any(|up| up == top);
        let originals = Vec::from_iter((0..self.items.len()).filter(is_below));
        let copies = HashMap::from_iter(originals.iter().copied().zip(self.items.len()..));
        let copy_of = |item| copies.get(&item).copied().unwrap_or(item);
        for original in originals {
            let mut copy = self.items[original].clone();
            (copy.member, copy.parent) = (None, copy.parent.map(copy_of));
            for value in copy.values.iter_mut().filter_map(|it| it.1.as_mut()) {
                value.for_each_entity(&mut |entity| {
                    if let RefTarget::Inside(item) = RefTarget::of(*entity) {
                        *entity = RefTarget::Inside(copy_of(item)).entity();
                    }
                });
            }
            self.items.push(copy);
        }
        copies
    }

    fn write(&mut self, writing: &ValueEdit) -> Option<()> {
        let (holder, stored_type) = (self.find_if_any(&writing.holder)?, writing.stored_type);
        let current = self.get(holder, stored_type);
        if let Some((item, kind)) = holder.zip(stored_type.component())
            && current.is_some() != writing.value.is_some()
        {
            self.remove_conflicting(item, kind, current.is_none());
        }
        let Some(mut value) = writing.value.clone() else {
            self.set(holder, stored_type, None);
            return Some(());
        };
        let links = writing.links.iter();
        let links = Vec::from_iter(links.map(|(entity, to)| (*entity, self.ref_target(to))));
        value.for_each_entity(&mut |entity| {
            let link = links.iter().find(|link| link.0 == *entity);
            *entity = link.map_or(RefTarget::Dead.entity(), |link| link.1);
        });
        if let Some(current) = current {
            // Ids decide the order of links and keys, so places in the two values need not agree.
            let whole = [Vec::new()];
            let fields = match links.len() > 1 && !writing.fields.is_empty() {
                true => &whole[..],
                false => &writing.fields,
            };
            value = copy_fields(&current, &value, fields, stored_type);
        }
        let spelling = writing.spelling.iter();
        let new = Vec::from_iter(
            spelling
                .filter(|it| !self.typed_texts.contains(it))
                .cloned(),
        );
        self.typed_texts.extend(new);
        self.set(holder, stored_type, Some(value));
        Some(())
    }

    /// When a component is added or removed, also removes those that `excludes` or `unique` would
    /// remove as the level loads. Otherwise the order of keys would matter, and a component that
    /// had been displaced could reappear.
    fn remove_conflicting(&mut self, item: usize, kind: ComponentType, is_coming: bool) {
        for rival in self.kinds(item).into_iter().filter(|it| it.rules_out(kind)) {
            self.set(Some(item), StoredType::Component(rival), None);
        }
        for other in (0..self.items.len()).take_while(|_| kind.is_unique()) {
            // When it is removed here, a holder that an edit created is where it is moving to, and
            // keeps it.
            let is_written = matches!(self.items[other].member, Some(LevelEntityRef::Written(_)));
            if other != item && (is_coming || is_written) && self.kinds(other).contains(&kind) {
                self.set(Some(other), StoredType::Component(kind), None);
            }
        }
    }

    fn ref_target(&mut self, member: &LevelEntityRef) -> Entity {
        let ref_target = match (member, self.find(member)) {
            (_, Some(item)) => RefTarget::Inside(item),
            (LevelEntityRef::Outside(path), _) => self.external_paths.ref_target(path),
            _ => {
                if let LevelEntityRef::Foreign(path) = member {
                    let path = quoted(path);
                    let warning = format!(
                        "a reference to {path}, which is not in the level, is written as dead"
                    );
                    self.warnings.push(warning);
                }
                self.dead += 1;
                RefTarget::Dangling(self.dead)
            }
        };
        ref_target.entity()
    }
}
