//! The types that the program declares, collected at link time.

use super::{ComponentType, ResourceType};
use crate::event::EventType;
use crate::{Component, During, Event, Relation, Resource, State, States, Targets};

/// One declared type. The attributes submit it.
#[doc(hidden)]
pub enum Registration {
    Component(ComponentType),
    Resource(ResourceType),
    /// The resource, and the component that ties entities to a state.
    State(ResourceType, ComponentType),
    Event(EventType),
}

inventory::collect!(Registration);

impl Registration {
    pub const fn component<T: Component>() -> Self {
        Self::Component(ComponentType::of::<T>())
    }

    pub const fn resource<T: Resource>() -> Self {
        Self::Resource(ResourceType::of::<T>())
    }

    pub const fn relation<R: Relation>() -> Self {
        Self::Component(ComponentType::of::<Targets<R>>())
    }

    pub const fn state<S: State>() -> Self {
        Self::State(
            ResourceType::of::<States<S>>(),
            ComponentType::of::<During<S>>(),
        )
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
