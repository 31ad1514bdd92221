//! Spawns, despawns and other changes that need the whole world, queued from a system.
#![allow(unsafe_code)]

use super::{
    AccessMode, Append, Binder, ClaimTarget, Claims, CommandQueue, Outputs, ParamItem, RawParam,
    SystemParam,
};
use crate::entity::{Entity, EntityTable};
use crate::error::Result;
use crate::world::allocator::Allocator;
use crate::world::bundle::Bundle;
use crate::world::declare::{Component, Resource};
use crate::world::reflect::ComponentType;
use crate::world::{Reserved, Resources, World};
use std::ops::{Deref, DerefMut};
use std::sync::MutexGuard;

/// Queues changes to the world. They apply at this system's place in the order: after all earlier
/// systems end, and before any later one starts.
///
/// A command that cannot be carried out, such as one on a dead entity, is skipped and logged.
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// # #[component] struct Egg;
/// # #[component] struct Chick;
/// fn hatch(eggs: Query<Entity, With<Egg>>, mut commands: Commands) {
///     for egg in &eggs {
///         commands.despawn(egg);
///         commands.spawn(Chick);
///     }
/// }
/// ```
pub struct Commands<'w> {
    queue: &'w mut CommandQueue,
    allocator: MutexGuard<'w, Allocator>,
    entities: &'w EntityTable,
    resources: &'w Resources,
}

impl Commands<'_> {
    /// Queues a spawn, and returns the id that the entity will have.
    #[inline]
    pub fn spawn<B: Bundle>(&mut self, bundle: B) -> Entity {
        let kind = self.allocator.kind_of_bundle::<B>();
        let entity = self.entities.handle(self.allocator.take(kind));
        self.queue
            .attempt(move |world| world.spawn_queued(entity, bundle));
        entity
    }

    /// Queues the spawn of a last child of `parent`, and returns the id that it will have. If the
    /// parent has died by then, the child does too, as it would have a moment later.
    pub fn spawn_child<B: Bundle>(&mut self, parent: Entity, bundle: B) -> Entity {
        let child = self.spawn(bundle);
        self.queue
            .attempt(move |world| match world.contains(parent) {
                true => world.set_parent(child, parent),
                false => world.despawn(child),
            });
        child
    }

    /// Sets aside the id that a spawn with these types would get, and queues `spawn` to use it. If
    /// that fails, its error is this system's, and the id is that of a dead entity.
    pub fn spawn_with(
        &mut self,
        types: &[ComponentType],
        spawn: impl FnOnce(&mut World, Reserved) -> Result + Send + 'static,
    ) -> Entity {
        let kind = self.allocator.kind_of(types.iter().copied());
        let entity = self.entities.handle(self.allocator.take(kind));
        self.queue
            .attempt(move |world| world.spawn_queued_with(entity, spawn));
        entity
    }

    /// Reads a resource that is declared `#[resource(read_only)]`, if the world has it. This is for
    /// extension traits of `Commands`, whose callers then need no `Res` parameter.
    pub fn read_only_resource<T: Resource>(&self) -> Option<&T> {
        const { assert!(T::IS_READ_ONLY) };
        self.resources.cells.get(self.resources.find::<T>()?)
    }
}

impl CommandQueue {
    /// Queues [`World::spawn`].
    #[inline]
    pub fn spawn(&mut self, bundle: impl Bundle) {
        self.run(move |world| _ = world.spawn(bundle));
    }

    /// Queues [`World::despawn`].
    #[inline]
    pub fn despawn(&mut self, entity: Entity) {
        self.attempt(move |world| world.despawn(entity));
    }

    /// Queues [`World::insert`].
    #[inline]
    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.attempt(move |world| world.insert(entity, bundle));
    }

    /// Queues [`World::remove`].
    #[inline]
    pub fn remove<T: Component>(&mut self, entity: Entity) {
        self.attempt(move |world| {
            world.check_alive(entity, "remove a component from")?;
            world.try_remove::<T>(entity).map(drop)
        });
    }

    /// Queues [`World::insert_resource`].
    pub fn insert_resource(&mut self, resource: impl Resource) {
        self.run(move |world| world.insert_resource(resource));
    }

    /// Queues [`World::set_name`].
    pub fn set_name(&mut self, entity: Entity, name: impl Into<String>) {
        let name = name.into();
        self.attempt(move |world| world.set_name(entity, &name));
    }

    /// Queues [`World::set_parent`].
    pub fn set_parent(&mut self, child: Entity, parent: impl Into<Option<Entity>>) {
        let parent = parent.into();
        self.attempt(move |world| world.set_parent(child, parent));
    }

    /// [`run`](Self::run), for a change that can fail. Its error is that of the system which queued it.
    pub fn try_run(&mut self, command: impl FnOnce(&mut World) -> Result + Send + 'static) {
        self.run(move |world| {
            if let Err(error) = command(world) {
                world.command_failure.get_or_insert(error);
            }
        });
    }

    #[inline]
    pub(crate) fn attempt(&mut self, command: impl FnOnce(&mut World) -> Result + Send + 'static) {
        self.run(move |world| command(world).unwrap_or_else(log_skipped));
    }
}

#[cold]
fn log_skipped(error: crate::error::Error) {
    tracing::warn!("skipped a command: {error}");
}

impl Deref for Commands<'_> {
    type Target = CommandQueue;

    fn deref(&self) -> &CommandQueue {
        self.queue
    }
}

impl DerefMut for Commands<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut CommandQueue {
        self.queue
    }
}

impl Outputs for &mut Commands<'_> {
    type Part = CommandQueue;
}

impl Append for &mut Commands<'_> {
    fn append(&mut self, mut part: <Self as Outputs>::Part) {
        self.queue.append(&mut part);
    }
}

impl SystemParam for Commands<'_> {
    type Item<'w> = Commands<'w>;
}

impl RawParam for Commands<'_> {
    type State = CommandQueue;

    fn declare(claims: &mut Claims) {
        claims.add(ClaimTarget::Commands, AccessMode::Write, "Commands".into());
    }

    fn bind(_: &mut Binder) -> Result<CommandQueue> {
        Ok(CommandQueue::default())
    }

    #[inline]
    unsafe fn fetch<'w>(
        queue: &'w mut Self::State,
        world: &'w World,
    ) -> Result<ParamItem<'w, Self>> {
        Ok(Commands {
            queue,
            allocator: world.allocator.lock(),
            entities: &world.entities,
            resources: &world.resources,
        })
    }

    fn apply(queue: &mut CommandQueue, world: &mut World) {
        queue.consume(Some(world));
    }
}
