//! Records each edit where it belongs: as a revision of the entity's level or, for a thing of an imported
//! map, as an override in the level that imports it.

use glam::IVec2;
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::schema::Form;
use quadrille_ecs::value::{Value, from_value, to_value};
use quadrille_ecs::{Entity, Result, World};
use quadrille_formats::asset_path::{self, AssetPath};
use quadrille_import::{Import, MapOverride, MapPlace};
use quadrille_level::StoredType;
use quadrille_level::fields::{FieldPath, FieldStep};
use quadrille_level::syntax::{DEAD, as_component};
use quadrille_tiles::{Tile, TileMap};

use super::transaction::Transaction;
use crate::prefab::class_of;
use crate::target::EditTarget;

impl Transaction<'_, '_> {
    /// Where an entity is in a map that one of the levels imports.
    pub(super) fn map_place(&mut self, entity: Entity) -> Option<MapPlace> {
        let place = MapPlace::of(self.world(), entity)?;
        let recorder = self.recorder();
        (recorder.member(entity).is_none() && recorder.member(place.holder).is_some())
            .then_some(place)
    }

    pub(super) fn change_overrides(
        &mut self,
        place: &MapPlace,
        change: impl FnOnce(&mut Vec<MapOverride>),
    ) -> Result {
        let mut import = self
            .world()
            .get::<Import>(place.holder)
            .cloned()
            .unwrap_or_default();
        change(&mut import.overrides);
        let target = EditTarget::Component(place.holder, ComponentType::of::<Import>());
        let list = vec![FieldStep::Key(Value::String("overrides".into()))];
        self.write(target, &to_value(&import)?, vec![list], None)
    }

    pub(super) fn record_paint(
        &mut self,
        entity: Entity,
        cells: Vec<(IVec2, Option<Tile>)>,
    ) -> Result {
        match self.map_place(entity) {
            Some(place) => {
                self.change_overrides(&place, |all| place.override_in(all).paint(&cells))?
            }
            None => self.recorder().paint(entity, cells),
        }
        Ok(())
    }

    /// Takes the value before and after. With no `fields`, it is written only if the level has none.
    pub(super) fn record_write(
        &mut self,
        target: EditTarget,
        [before, after]: [Option<Value>; 2],
        fields: Vec<FieldPath>,
        spelling: Option<(Value, String)>,
    ) -> Result {
        let place = target.holder().and_then(|entity| self.map_place(entity));
        let (Some(place), EditTarget::Component(entity, kind)) = (place, target) else {
            // A level cannot hold a subsystem's working state.
            if !target.type_name().starts_with("quadrille:_") {
                self.recorder().write(target, after, fields, spelling);
            }
            return Ok(());
        };
        let mut names = StoredType::components(self.world()).into_iter();
        let name = names
            .find(|it| it.1 == kind)
            .map_or(kind.name(), |it| it.0)
            .to_owned();
        let Some(after) = after else {
            return self.change_overrides(&place, |all| {
                drop(place.override_in(all).set.insert(name, Value::Null))
            });
        };
        let mut keys = changed_keys(kind, before.as_ref(), &after, &fields);
        if let (Some(before), true) = (&before, kind == ComponentType::of::<TileMap>()) {
            let [before, after]: [TileMap; 2] = [from_value(before)?, from_value(&after)?];
            self.record_paint(
                entity,
                before
                    .differences(&after)
                    .map(|it| (it, after.get(it)))
                    .collect(),
            )?;
            keys.iter_mut()
                .for_each(|keys| keys.retain(|it| it != "chunks" && it != "bounds"));
        }
        let written = as_in_override(self.world(), &place, kind, &after)?;
        self.change_overrides(&place, |all| {
            let set = &mut place.override_in(all).set;
            let Some(keys) = keys else {
                return drop(set.insert(name, written));
            };
            let own = set.entry(name).or_insert(Value::Map(Vec::new()));
            for key in keys {
                own.set_field(&key, written.field(&key).cloned().unwrap_or(Value::Null));
            }
        })
    }

    /// `made` is a new entity and the children that its prefab gave it. In a map it gets a name, by which
    /// its overrides know it.
    pub(super) fn record_new(&mut self, made: &[Entity], prefab: Option<String>) -> Result {
        let top = made[0];
        self.levels.classes.by_handle.extend(
            prefab
                .iter()
                .map(|it| (self.tracker.handle(top), class_of(it))),
        );
        let parent = self.world().tree().parent(top);
        let Some((parent, place)) = parent.and_then(|it| Some((it, self.map_place(it)?))) else {
            self.recorder().spawn(made, prefab);
            return Ok(());
        };
        let own = self
            .world()
            .tree()
            .name(top)
            .or(prefab.as_deref())
            .unwrap_or("entity");
        let stem = own.trim_end_matches(|it: char| it.is_ascii_digit() || " _".contains(it));
        let name = place.free_name(
            self.world(),
            parent,
            &stem.replace(['/', '*', '?', '#'], "_"),
        );
        self.game.world_mut().set_name(top, &name)?;
        self.change_overrides(&place, |all| all.push(place.new_child(&name, prefab)))
    }
}

/// The fields of a struct that an edit has changed, or `None` if the value is written whole.
fn changed_keys(
    kind: ComponentType,
    before: Option<&Value>,
    after: &Value,
    fields: &[FieldPath],
) -> Option<Vec<String>> {
    let (Form::Struct { fields: all, .. }, Some(before @ Value::Map(_))) =
        (kind.schema().form, before)
    else {
        return None;
    };
    let is_named = |key: &str| {
        fields
            .iter()
            .any(|it| matches!(it.first(), Some(FieldStep::Key(it)) if it.as_str() == Some(key)))
    };
    let is_changed = |key: &&str| is_named(key) || before.field(key) != after.field(key);
    let keys = all.iter().map(|it| it.name).filter(is_changed);
    all.iter()
        .all(|it| !it.is_flattened)
        .then(|| keys.map(str::to_owned).collect())
}

/// The value with paths for its files and its entities.
fn as_in_override(
    world: &World,
    place: &MapPlace,
    kind: ComponentType,
    value: &Value,
) -> Result<Value> {
    fn name_entities(value: &mut Value, path: &impl Fn(Entity) -> String) {
        match value {
            Value::Entity(entity) => *value = Value::String(path(*entity).into()),
            Value::Some(inner) => name_entities(inner, path),
            Value::Seq(items) => items.iter_mut().for_each(|it| name_entities(it, path)),
            Value::Map(entries) => (entries.iter_mut().flat_map(|it| [&mut it.0, &mut it.1]))
                .for_each(|it| name_entities(it, path)),
            _ => {}
        }
    }
    let folder = world
        .get::<Import>(place.holder)
        .map_or(AssetPath::NONE, |it| it.file.folder());
    let mut value = asset_path::written_as(
        move |it| it.relative_to(folder),
        || StoredType::Component(kind).normalize(value),
    )?;
    name_entities(&mut value, &|entity| match MapPlace::of(world, entity) {
        Some(other) if other.holder == place.holder => format!("./{}", other.path),
        _ if world.contains(entity) && !world.tree().path(entity).contains("/#") => {
            world.tree().path(entity)
        }
        _ => format!("{DEAD}1"),
    });
    Ok(as_component(kind, value))
}
