//! [`StoredType`]: a component type or a resource type, with functions to get, set and parse its values
//! without knowing the Rust type.

use quadrille_ecs::reflect::{AnyComponent, ComponentType, ResourceType};
use quadrille_ecs::schema::Schema;
use quadrille_ecs::value::{Value, to_value};
use quadrille_ecs::{Entity, Error, Result, World};
use quadrille_formats::json::{Fault, JsonNode};
use serde::{Deserializer, de};

use crate::catalog::{Catalog, LevelType};
use crate::read::{self, PathResolver};

/// A type that a level can hold. Where a method takes a `holder`, that is `None` for a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StoredType {
    /// On an entity.
    Component(ComponentType),
    /// In the world.
    Resource(ResourceType),
}

impl StoredType {
    /// The component that a level means by `name`. The error has the nearest name.
    pub fn component_named(world: &World, name: &str) -> Result<ComponentType> {
        Catalog::of(world).named(name)
    }

    /// The resource that a level means by `name`. The error has the nearest name.
    pub fn resource_named(world: &World, name: &str) -> Result<ResourceType> {
        Catalog::of(world).named(name)
    }

    /// Whether a level means this type by `name`, which may leave out a namespace.
    pub fn is_named(self, world: &World, name: &str) -> bool {
        match self {
            StoredType::Component(kind) => Catalog::of(world).means_only(name, kind),
            StoredType::Resource(kind) => Catalog::of(world).means_only(name, kind),
        }
    }

    /// The components that a level can hold, each with the name to write for it.
    pub fn components(world: &World) -> Vec<(&'static str, ComponentType)> {
        Catalog::of(world).with_short_names()
    }

    /// The resources that a level can hold, each with the name to write for it.
    pub fn resources(world: &World) -> Vec<(&'static str, ResourceType)> {
        Catalog::of(world).with_short_names()
    }

    /// Takes the links to dead entities out of a value, if it is that of a relation.
    pub fn drop_dead_links(self, world: &World, value: &mut Value) {
        if let (Value::Seq(links), Some(kind)) = (value, self.component())
            && kind.is_relation()
        {
            links.retain(|link| link_target(link).is_some_and(|to| world.contains(to)));
        }
    }

    /// Its full name.
    pub fn name(self) -> &'static str {
        match self {
            StoredType::Component(kind) => kind.name(),
            StoredType::Resource(kind) => kind.name(),
        }
    }

    /// The schema of its values.
    pub fn schema(self) -> Schema {
        match self {
            StoredType::Component(kind) => kind.schema(),
            StoredType::Resource(kind) => kind.schema(),
        }
    }

    /// Its type, if it is a component.
    pub fn component(self) -> Option<ComponentType> {
        match self {
            StoredType::Component(kind) => Some(kind),
            StoredType::Resource(_) => None,
        }
    }

    /// Its type, if it is a resource.
    pub fn resource(self) -> Option<ResourceType> {
        match self {
            StoredType::Component(_) => None,
            StoredType::Resource(kind) => Some(kind),
        }
    }

    /// Whether it is a component with no size.
    pub fn is_tag(self) -> bool {
        self.component().is_some_and(ComponentType::is_tag)
    }

    /// Makes a value of the type, and gives it back as a tree.
    pub fn deserialize<'de, D: Deserializer<'de>>(self, from: D) -> Result<Value, D::Error> {
        let value = match self {
            StoredType::Component(kind) => ComponentType::capture(&kind.deserialize(from)?),
            StoredType::Resource(kind) => ResourceType::capture(&kind.deserialize(from)?),
        };
        value.ok_or_else(|| de::Error::custom(UNWRITABLE))
    }

    /// The tree as the type itself would give it, or why the type refuses it.
    pub fn normalize(self, value: &Value) -> Result<Value> {
        Ok(self.deserialize(value.deserializer())?)
    }

    /// Its value in the world.
    pub fn get(self, world: &World, holder: Option<Entity>) -> Option<Value> {
        let value = match self {
            StoredType::Component(kind) => world.value_of(holder?, kind)?,
            StoredType::Resource(kind) => {
                let mut all = world.resource_values().into_iter();
                all.find(|(other, _)| *other == kind)?.1
            }
        };
        to_value(&value).ok()
    }

    /// Sets its value in the world. After an error the world is as it was.
    pub fn put(self, world: &mut World, holder: Option<Entity>, value: &Value) -> Result {
        match (self, holder) {
            (StoredType::Component(kind), Some(entity)) => {
                let component: AnyComponent = kind.deserialize(value.deserializer())?;
                if kind.is_relation() {
                    if let Some(dead) = link_targets(value).find(|&to| !world.contains(to)) {
                        let message = format!("cannot link to entity {dead}: it is not alive");
                        return Err(Error::new(message));
                    }
                    // Links are added to those that are there.
                    world.remove_any(entity, &[kind])?;
                }
                world.insert_any(entity, component)
            }
            (StoredType::Resource(kind), _) => {
                world.insert_any_resource(kind.deserialize(value.deserializer())?);
                Ok(())
            }
            (StoredType::Component(_), None) => Err(Error::new("a component needs an entity")),
        }
    }

    /// The strings in a value of this type that are paths of files.
    pub fn files_in(self, value: JsonNode) -> Vec<JsonNode> {
        match self {
            StoredType::Component(kind) => read::files_in(kind, value),
            StoredType::Resource(kind) => read::files_in(kind, value),
        }
    }

    /// Reads a value from its layers: what each prefab writes for it, then what the entity does. There
    /// must be at least one.
    pub fn read<'t>(
        self,
        layers: &[JsonNode<'t>],
        references: &dyn PathResolver,
    ) -> Result<Value, Fault<'t>> {
        let value = match self {
            StoredType::Component(kind) => {
                ComponentType::capture(&read::value(kind, layers, references)?)
            }
            StoredType::Resource(kind) => {
                ResourceType::capture(&read::value(kind, layers, references)?)
            }
        };
        value.ok_or_else(|| layers[0].fault(UNWRITABLE))
    }

    /// The node to use as a layer for the value written under a type's name: for a component,
    /// without any `$some` wrapper.
    pub fn layer(self, written: JsonNode) -> JsonNode {
        let inner = self.component().and_then(|_| read::inside_some(written));
        inner.unwrap_or(written)
    }
}

const UNWRITABLE: &str = "the value cannot be serialized";

/// The entities that a relation's value links to.
pub fn link_targets(links: &Value) -> impl Iterator<Item = Entity> {
    let links = match links {
        Value::Seq(links) => &links[..],
        _ => &[],
    };
    links.iter().filter_map(link_target)
}

/// The entity that one link of a relation leads to.
pub fn link_target(link: &Value) -> Option<Entity> {
    match link.field("to") {
        Some(&Value::Entity(target)) => Some(target),
        _ => None,
    }
}
