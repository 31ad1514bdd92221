//! What a prefab gives its copies, to tell which of a copy's values are its own.

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, World};
use quadrille_formats::json::json_string;
use quadrille_level::fields::{FieldPath, differences};
use quadrille_level::{Level, ParsedValue, Prefabs, collect_missing_paths, spawn_unrecorded};

use crate::target::values_of;

/// What an entity has under `is`, as JSON.
pub(crate) type Class = String;

pub(crate) fn class_of(prefab: &str) -> Class {
    json_string(prefab)
}

/// The prefabs that a class names, less the one that only drops children.
pub(crate) fn prefabs_in(class: &str) -> Vec<String> {
    let parse = |text: &str| ParsedValue::parse(text).ok();
    let items = parse(class)
        .and_then(|it| it.items())
        .unwrap_or(vec![class.to_owned()]);
    let names = items.iter().filter_map(|it| parse(it)?.as_text());
    names
        .filter(|it| !it.is_empty() && !it.starts_with("childless"))
        .collect()
}

/// A copy of some prefabs with nothing of its own, in a world by itself.
pub(crate) struct PlainCopy {
    pub world: World,
    /// Each parent before its children.
    pub entities: Vec<Entity>,
}

impl PlainCopy {
    /// `None` if the prefabs leave out fields for their users to give.
    pub fn of(class: &str, types: &World) -> Option<PlainCopy> {
        let mut world = types.known_types().new_world().ok()?;
        world.insert_resource(Prefabs::of(types));
        let level = Level::parse("a copy", format!(r#"[{{ "is": {class} }}]"#)).ok()?;
        let entities = collect_missing_paths(&mut world, |world| spawn_unrecorded(&level, world))
            .0
            .ok()?;
        Some(PlainCopy { world, entities })
    }

    /// What it gives an entity whose counterpart is `own`. Clips choose a sprite's region, so that is no override.
    pub fn values_for(
        &self,
        own: Entity,
        world: &World,
        entity: Entity,
    ) -> Vec<(ComponentType, Value)> {
        let (mut given, held) = (values_of(&self.world, own), values_of(world, entity));
        let named = |name| held.iter().find(|it| it.0.name() == name);
        if let Some((kind, sprite)) = named("quadrille:clips").and(named("quadrille:sprite"))
            && let Some((region, given)) = sprite
                .field("region")
                .zip(given.iter_mut().find(|it| it.0 == *kind))
        {
            given.1.set_field("region", region.clone());
        }
        given
    }

    /// Its counterpart of an entity that is `top` or below it: by name, or else by place.
    pub fn counterpart(&self, world: &World, top: Entity, entity: Entity) -> Option<Entity> {
        if entity == top {
            return self.entities.first().copied();
        }
        let (tree, own_tree) = (world.tree(), self.world.tree());
        let parent = tree.parent(entity)?;
        let own_parent = self.counterpart(world, top, parent)?;
        match tree.name(entity) {
            Some(name) => own_tree.lookup_from(own_parent, name),
            None => (own_tree
                .children(own_parent)
                .nth(tree.children(parent).position(|it| it == entity)?))
            .filter(|&it| own_tree.name(it).is_none()),
        }
    }
}

pub(crate) fn has_references(value: &Value) -> bool {
    match value {
        Value::Entity(_) => true,
        Value::Some(inner) => has_references(inner),
        Value::Seq(items) => items.iter().any(has_references),
        Value::Map(entries) => entries
            .iter()
            .any(|it| has_references(&it.0) || has_references(&it.1)),
        _ => false,
    }
}

/// What its prefab gives an entity.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PrefabValues {
    /// The prefab's name. Of several, it is the last.
    pub prefab: String,
    /// The top entity of the copy.
    pub top: Entity,
    /// The components that it gives.
    pub values: Vec<(ComponentType, Value)>,
}

impl PrefabValues {
    pub(crate) fn of(world: &World, class: &str, top: Entity, entity: Entity) -> Option<Self> {
        let copy = PlainCopy::of(class, world)?;
        let values = copy.values_for(copy.counterpart(world, top, entity)?, world, entity);
        Some(PrefabValues {
            prefab: prefabs_in(class).pop()?,
            top,
            values,
        })
    }

    /// The value that it gives a component.
    pub fn value(&self, kind: ComponentType) -> Option<&Value> {
        self.values.iter().find(|it| it.0 == kind).map(|it| &it.1)
    }

    /// The fields in which a copy's value is its own. References to entities are not compared.
    pub fn overridden(&self, kind: ComponentType, value: &Value) -> Vec<FieldPath> {
        let Some(given) = self.value(kind) else {
            return vec![FieldPath::new()];
        };
        let mut fields = differences(given, value);
        fields.retain(|field| {
            !quadrille_level::fields::part(given, field).is_some_and(has_references)
        });
        fields
    }
}
