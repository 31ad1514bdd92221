//! Resources: the values of which a world has one of each type.

use super::World;
use crate::error::{Error, Result};
use crate::type_table::TypeTable;
use crate::world::declare::Resource;
use crate::world::reflect::{ResourceType, name_clash};
use crate::world::storage::{CellId, ValueCells};
use std::any::TypeId;

#[derive(Default)]
pub struct Resources {
    pub cells: ValueCells<ResourceType>,
    ids: TypeTable,
}

impl Resources {
    pub fn register(&mut self, ty: ResourceType) -> Result<CellId> {
        if let Some(id) = self.ids.get(ty.data().id) {
            return Ok(id);
        }
        name_clash("resource", ty.data(), self.cells.iter().map(|cell| cell.2))?;
        let id = self.cells.add(ty, ty.data());
        self.ids.insert(ty.data().id, id);
        Ok(id)
    }

    #[inline]
    pub fn find<T: Resource>(&self) -> Option<CellId> {
        self.ids.get(TypeId::of::<T>())
    }
}

#[cold]
pub fn missing_resource(ty: ResourceType) -> Error {
    let name = format!("{ty:?}");
    let error = Error::new(format!("the world has no resource `{name}`"));
    match name.starts_with("States<") {
        // Only a schedule makes these, and `in_state` asks for one unseen.
        true => error.help("add the state with `App::state` or `Schedule::add_state`"),
        false => error.help(format!(
            "add it with `App::resource` or `World::insert_resource`, or take `Option<Res<{name}>>`"
        )),
    }
}

impl World {
    /// Makes a resource type known to levels and tools before its first use. Only generic types
    /// need it. It is an error if another resource in this world has its name.
    pub fn register_resource<T: Resource>(&mut self) -> Result {
        self.resources.register(ResourceType::of::<T>()).map(drop)
    }

    /// Sets a resource, in place of any of the same type.
    ///
    /// # Panics
    /// If its type cannot be [registered](Self::register_resource).
    pub fn insert_resource<T: Resource>(&mut self, resource: T) {
        let (ty, value) = (ResourceType::of::<T>(), Box::new(resource));
        self.insert_any_resource(crate::world::reflect::AnyResource { ty, value });
    }

    /// Takes a resource out of the world.
    pub fn remove_resource<T: Resource>(&mut self) -> Option<T> {
        let value = self
            .resources
            .cells
            .replace(self.resources.find::<T>()?, None)?;
        value.downcast().ok().map(|value| *value)
    }

    /// Whether the world has the resource.
    pub fn has_resource<T: Resource>(&self) -> bool {
        self.find_resource::<T>().is_some()
    }

    /// A resource, if the world has it. Unlike [`resource`](Self::resource), it builds no error, so
    /// it is cheap where the resource is often missing.
    #[inline]
    pub fn find_resource<T: Resource>(&self) -> Option<&T> {
        self.resources.cells.get(self.resources.find::<T>()?)
    }

    /// A resource, which is inserted first if the world lacks it.
    pub fn resource_or_default<T: Resource + Default>(&mut self) -> &mut T {
        if !self.has_resource::<T>() {
            self.insert_resource(T::default());
        }
        self.resource_mut().expect("it was just inserted")
    }

    /// A resource. It is an error if the world lacks it.
    #[inline]
    pub fn resource<T: Resource>(&self) -> Result<&T> {
        self.find_resource()
            .ok_or_else(|| missing_resource(ResourceType::of::<T>()))
    }

    /// A resource, to change. It is an error if the world lacks it.
    #[inline]
    pub fn resource_mut<T: Resource>(&mut self) -> Result<&mut T> {
        let resource = self
            .resources
            .find::<T>()
            .and_then(|id| self.resources.cells.get_mut(id));
        resource.ok_or_else(|| missing_resource(ResourceType::of::<T>()))
    }
}
