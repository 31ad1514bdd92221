//! Applies edits to the world, and records for each how to undo it and what to write to a level.

use glam::IVec2;
use quadrille_ecs::reflect::{ComponentType, ResourceType};
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Error, Result, World};
use quadrille_formats::spelling::quoted;
use quadrille_level::fields::{FieldPath, copy_fields, differences, part};
use quadrille_level::type_names::short_name;
use quadrille_level::{ParsedValue, Prefabs};
use quadrille_runtime::Game;
use quadrille_tiles::{Tile, TileMap};

use super::Edit;
use super::change::{AddedOrRemoved, Change};
use crate::level::{FileRevision, Levels, RevisionRecorder};
use crate::target::{EditTarget, find_field, step_into, values_of};
use crate::timeline::EditTracker;

/// A group of edits that succeed or fail together. After an error, the caller restores the world.
pub(crate) struct Transaction<'a, 'l> {
    pub(super) game: &'a mut Game,
    pub(super) tracker: &'a mut EditTracker<'l>,
    pub(super) levels: &'a mut Levels,
    /// A new value for the world's prefabs, which can only be written into their files.
    pub(super) prefabs: Option<Value>,
    revisions: Vec<FileRevision>,
    pub(super) changes: Vec<Change>,
    label: Option<String>,
    /// The `unique` component types, which only one entity can hold. Found on first use.
    uniques: Option<Vec<ComponentType>>,
}

/// Entities with the components that they had before an edit, which component constraints may add
/// to or remove from.
pub(super) type CapturedComponents = Vec<(Entity, Vec<(ComponentType, Value)>)>;

impl<'a, 'l> Transaction<'a, 'l> {
    pub(super) fn new(
        game: &'a mut Game,
        tracker: &'a mut EditTracker<'l>,
        levels: &'a mut Levels,
    ) -> Self {
        Transaction {
            game,
            tracker,
            levels,
            prefabs: None,
            revisions: Vec::new(),
            changes: Vec::new(),
            label: None,
            uniques: None,
        }
    }

    pub(super) fn finish(self) -> (String, Vec<Change>, Vec<FileRevision>) {
        (self.label.unwrap_or_default(), self.changes, self.revisions)
    }

    pub(super) fn recorder(&mut self) -> RevisionRecorder<'_> {
        RevisionRecorder {
            world: self.game.world(),
            tracker: self.tracker,
            levels: self.levels,
            revisions: &mut self.revisions,
        }
    }

    pub fn world(&self) -> &World {
        self.game.world()
    }

    /// Sets the undo step's label, unless it has one.
    pub fn set_label(&mut self, label: impl FnOnce(&World) -> String) {
        self.label.get_or_insert_with(|| label(self.game.world()));
    }

    pub fn apply(&mut self, edit: Edit) -> Result<Option<Entity>> {
        if let Some(dead) = edit.subjects().find(|&it| !self.world().contains(it)) {
            return Err(Error::new(format!("entity {dead} is not alive")));
        }
        self.set_label(|world| edit.label(world));
        if let Edit::Set(target, _)
        | Edit::Replace(target, _)
        | Edit::SetText(target, ..)
        | Edit::Add(target) = edit
            && target.holder().is_none()
            && self.levels.open_prefab().is_some()
        {
            return Err(Error::new(
                "a prefab has no resources\n  help: go back to the level first",
            ));
        }
        match edit {
            Edit::Set(target, value) => self.write(target, &value, Vec::new(), None)?,
            Edit::Replace(target, value) => self.write(target, &value, vec![Vec::new()], None)?,
            Edit::SetText(target, field, text) => self.write_text(target, &field, &text)?,
            Edit::Add(target) => self.add(target)?,
            Edit::Paint(entity, cells) => self.paint(entity, cells)?,
            Edit::Remove(entity, kind) => self.remove(entity, &[kind])?,
            Edit::Spawn { parent, prefab } => return self.spawn(parent, prefab).map(Some),
            Edit::Clone(entity) => return self.copy(entity).map(Some),
            Edit::Rename(entity, name) => self.rename(entity, name)?,
            Edit::Reparent(entity, parent) => self.reparent(entity, parent)?,
            Edit::Despawn(entity) => self.despawn(entity)?,
        }
        Ok(None)
    }

    fn error_context(&self, verb: &str, target: EditTarget) -> impl Fn(Error) -> Error + use<> {
        let what = format!("cannot {verb} {}", target.describe(self.world()));
        move |error| error.context(&what)
    }

    fn add(&mut self, target: EditTarget) -> Result {
        let (world, add_context) = (self.game.world(), self.error_context("add", target));
        if target.value(world).is_some() {
            return Err(add_context(Error::new("it is there already")));
        }
        let (schema, stored_type) = (target.schema(), target.stored_type());
        let start = match (schema.item_at(0), stored_type.component()) {
            // A relation with no links is the same as no component, so start with one link.
            (Some(link), Some(kind)) if kind.is_relation() => {
                (link.initial(target.holder())).map(|link| Value::Seq(vec![link]))
            }
            _ => schema.initial(target.holder()),
        };
        // The type fills in its defaults.
        let start = start.and_then(|start| stored_type.normalize(&start).ok());
        let unknown = || Error::new("its type has no plain value to start with\n  help: give one");
        self.write(
            target,
            &start.ok_or_else(|| add_context(unknown()))?,
            Vec::new(),
            None,
        )
    }

    fn write_text(&mut self, target: EditTarget, field: &str, text: &str) -> Result {
        let (world, add_context) = (self.game.world(), self.error_context("set", target));
        let (typed, current) = (
            ParsedValue::parse(text).map_err(&add_context)?,
            target.value(world),
        );
        if let EditTarget::Component(entity, kind) = target
            && field.is_empty()
            && typed.removes(target.stored_type())
        {
            return match current {
                Some(_) => self.remove(entity, &[kind]),
                None => Ok(()),
            };
        }
        let field = match &current {
            Some(current) => find_field(world, current, field).map_err(&add_context)?,
            None if field.is_empty() => Vec::new(),
            None => {
                return Err(add_context(Error::new(
                    "it is not there\n  help: add it first",
                )));
            }
        };
        let place = (target.stored_type(), target.holder());
        let value = typed
            .read(world, place, current.as_ref(), &field)
            .map_err(&add_context)?;
        let spelling = part(&value, &field)
            .filter(|part| typed.as_text().is_some() && matches!(part, Value::Seq(_)))
            .map(|part| (part.clone(), typed.json()));
        // A field that is named counts as edited, even if it already has that value in the world.
        let named = match typed.entries().filter(|_| field.is_empty()) {
            Some(entries) => {
                let steps = entries
                    .iter()
                    .filter_map(|it| step_into(world, &value, &it.0).ok());
                steps.map(|step| vec![step]).collect()
            }
            None if field.is_empty() && matches!(&value, Value::Map(it) if it.len() > 1) => {
                Vec::new()
            }
            None => vec![field],
        };
        self.write(target, &value, named, spelling)
    }

    /// The fields that count as edited are those that differ, and those that are `named`.
    pub(super) fn write(
        &mut self,
        target: EditTarget,
        value: &Value,
        named: Vec<FieldPath>,
        spelling: Option<(Value, String)>,
    ) -> Result {
        let (stored_type, holder, add_context) = (
            target.stored_type(),
            target.holder(),
            self.error_context("set", target),
        );
        let after = stored_type.normalize(value).map_err(&add_context)?;
        if target == EditTarget::Resource(ResourceType::of::<Prefabs>()) {
            self.prefabs = Some(after);
            return Ok(());
        }
        let before = target.value(self.world());
        if let EditTarget::Component(entity, kind) = target
            && kind.is_relation()
            && after == Value::Seq(Vec::new())
        {
            return before.map_or(Ok(()), |_| self.remove(entity, &[kind]));
        }
        let Some(before) = before else {
            let captured = self.capture_components(holder);
            stored_type
                .put(self.game.world_mut(), holder, &after)
                .map_err(&add_context)?;
            self.record_presence(captured, Some(target))?;
            return self.record_write(target, [None, Some(after)], vec![Vec::new()], spelling);
        };
        let mut fields = differences(&before, &after);
        if before != after {
            stored_type
                .put(self.game.world_mut(), holder, &after)
                .map_err(&add_context)?;
        }
        fields.retain(|field| !named.iter().any(|named| field.starts_with(named)));
        fields.extend(named);
        if fields.is_empty() {
            return Ok(());
        }
        // If the level lacks the resource, its other fields are written with the values that the
        // game began with, not the current ones.
        let first = match target {
            EditTarget::Resource(kind) => self.game.initial_resource_value(kind),
            EditTarget::Component(..) => None,
        };
        let written = match first {
            Some(first) => copy_fields(&first, &after, &fields, stored_type),
            None => after.clone(),
        };
        self.record_write(
            target,
            [Some(before.clone()), Some(written)],
            fields.clone(),
            spelling,
        )?;
        self.changes.push(Change::Fields {
            holder: holder.map(|entity| self.tracker.handle(entity)),
            stored_type,
            values: [before, after].map(|value| self.tracker.ids_to_handles(value)),
            fields,
        });
        Ok(())
    }

    fn paint(&mut self, entity: Entity, mut cells: Vec<(IVec2, Option<Tile>)>) -> Result {
        let missing = || {
            Error::new(format!(
                "{} has no `tile_map`",
                quoted(&self.world().tree().path(entity))
            ))
        };
        let before = self
            .world()
            .get::<TileMap>(entity)
            .ok_or_else(missing)?
            .clone();
        let mut after = before.clone();
        cells.retain(|&(cell, tile)| after.get(cell) != tile && after.set(cell, tile) != tile);
        if !cells.is_empty() {
            self.game.world_mut().insert(entity, after.clone())?;
            self.changes.push(Change::Cells(
                self.tracker.handle(entity),
                [before, after].into(),
            ));
            self.record_paint(entity, cells)?;
        }
        Ok(())
    }

    pub fn remove(&mut self, entity: Entity, kinds: &[ComponentType]) -> Result {
        if let Some(kind) = kinds
            .iter()
            .find(|&&it| self.world().value_of(entity, it).is_none())
        {
            let (path, name) = (self.world().tree().path(entity), short_name(kind.name()));
            return Err(Error::new(format!(
                "{} has no {}",
                quoted(&path),
                quoted(name)
            )));
        }
        let captured = self.capture_components(Some(entity));
        self.game.world_mut().remove_any(entity, kinds)?;
        self.record_presence(captured, None)
    }

    /// Captures the components of `entity`, and of each entity that could lose a `unique`
    /// component.
    pub(super) fn capture_components(&mut self, entity: Option<Entity>) -> CapturedComponents {
        let world = self.game.world();
        let uniques = self.uniques.get_or_insert_with(|| {
            Vec::from_iter(
                world
                    .component_types()
                    .into_iter()
                    .filter(|it| it.is_unique()),
            )
        });
        let holders = uniques
            .iter()
            .filter_map(|&it| world.matching(&[it], &[]).iter_from(0).next());
        let mut entities = Vec::from_iter(holders.chain(entity));
        entities.sort_unstable();
        entities.dedup();
        Vec::from_iter(
            entities
                .into_iter()
                .map(|entity| (entity, values_of(world, entity))),
        )
    }

    /// Records the components that the captured entities have gained or lost since, and the
    /// resource `added`, if it is one.
    pub(super) fn record_presence(
        &mut self,
        captured: CapturedComponents,
        added: Option<EditTarget>,
    ) -> Result {
        let mut list = Vec::new();
        if let Some(target @ EditTarget::Resource(_)) = added {
            list.extend(
                target
                    .value(self.world())
                    .map(|value| (target, value, true)),
            );
        }
        for (entity, before) in captured {
            let after = values_of(self.world(), entity);
            for (from, to, was_added) in [(&before, &after, false), (&after, &before, true)] {
                for (kind, value) in from.iter().filter(|it| !to.iter().any(|to| to.0 == it.0)) {
                    list.push((
                        EditTarget::Component(entity, *kind),
                        value.clone(),
                        was_added,
                    ));
                }
            }
        }
        for &(target, ..) in list.iter().filter(|it| !it.2) {
            self.record_write(target, [None, None], Vec::new(), None)?;
            // The level may have had these only because the removed component required them.
            if let EditTarget::Component(entity, kind) = target {
                for target in kind
                    .requirements()
                    .into_iter()
                    .map(|it| EditTarget::Component(entity, it))
                {
                    if let Some(value) = target.value(self.world()) {
                        self.record_write(target, [None, Some(value)], Vec::new(), None)?;
                    }
                }
            }
        }
        let list = list
            .into_iter()
            .map(|(target, value, was_added)| AddedOrRemoved {
                holder: target.holder().map(|entity| self.tracker.handle(entity)),
                stored_type: target.stored_type(),
                value: self.tracker.ids_to_handles(value),
                was_added,
            });
        let list = Vec::from_iter(list);
        self.changes.push(Change::Presence(list));
        Ok(())
    }
}
