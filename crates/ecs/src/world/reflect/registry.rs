//! The types that the program declares, collected at link time.

use super::{ComponentType, DataType, ResourceType};
use crate::value::history::TypeVersion;
use crate::world::declare::{Component, Resource};
use crate::world::event::{Event, EventType};

/// One declared type. The attributes submit it.
#[doc(hidden)]
pub enum Registration {
    Component(ComponentType),
    Resource(ResourceType),
    /// The resource, and the component that ties entities to a state.
    State(ResourceType, ComponentType),
    Event(EventType),
    /// Of any type with a version, an old name or a chosen name, generic or not.
    TypeVersion(TypeVersion),
}

inventory::collect!(Registration);

impl Registration {
    pub const fn component<T: Component>() -> Self {
        Self::Component(ComponentType::of::<T>())
    }

    pub const fn resource<T: Resource>() -> Self {
        Self::Resource(ResourceType::of::<T>())
    }

    pub const fn event<T: Event>() -> Self {
        Self::Event(EventType::of::<T>())
    }
}

/// In no particular order.
pub fn declared_components() -> impl Iterator<Item = ComponentType> {
    inventory::iter.into_iter().filter_map(|entry| match entry {
        Registration::Component(ty) | Registration::State(_, ty) => Some(*ty),
        _ => None,
    })
}

/// In no particular order.
pub fn declared_resources() -> impl Iterator<Item = ResourceType> {
    inventory::iter.into_iter().filter_map(|entry| match entry {
        Registration::Resource(ty) | Registration::State(ty, _) => Some(*ty),
        _ => None,
    })
}

/// In no particular order.
pub fn declared_events() -> impl Iterator<Item = EventType> {
    inventory::iter.into_iter().filter_map(|entry| match entry {
        Registration::Event(ty) => Some(*ty),
        _ => None,
    })
}

/// The components, the resources and then the events.
pub fn declared_types() -> impl Iterator<Item = &'static DataType> {
    let components = declared_components().map(ComponentType::data);
    let resources = declared_resources().map(ResourceType::data);
    (components.chain(resources)).chain(declared_events().map(EventType::data))
}

/// In no particular order.
pub fn declared_lineages() -> impl Iterator<Item = &'static TypeVersion> {
    inventory::iter.into_iter().filter_map(|entry| match entry {
        Registration::TypeVersion(lineage) => Some(lineage),
        _ => None,
    })
}

/// The name of an event type in files.
pub fn event_name<E: Event>() -> &'static str {
    (E::DECLARATION.0.name)()
}

/// The names of the declared event types, in no particular order.
pub fn event_names() -> impl Iterator<Item = &'static str> {
    declared_events().map(|ty| (ty.data().name)())
}

/// Reads an event of the declared type that has this name, if one has.
pub fn event_value<'de, D: serde::Deserializer<'de>>(
    name: &str,
    input: D,
) -> Option<Result<crate::value::Value, D::Error>> {
    let ty = declared_events().find(|ty| (ty.data().name)() == name)?;
    Some(ty.data().deserialize(input).and_then(|event| {
        let event: &dyn erased_serde::Serialize = (ty.data().saved().view)(&*event);
        crate::value::to_value(event).map_err(serde::de::Error::custom)
    }))
}
