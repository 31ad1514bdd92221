//! The world, and all that it holds: columns, resources, events, the tree, snapshots and saves.
//!
//! The modules in this folder depend on each other. A component's description names the functions
//! that store it and that mend the world when it goes, and the world holds those descriptions, its
//! last snapshot and what it could not read of its last save. Nothing here knows of systems or
//! queries, which are built on top.

pub(crate) mod allocator;
mod batch;
pub(crate) mod bundle;
pub(crate) mod changes;
pub(crate) mod column;
pub(crate) mod constraints;
pub(crate) mod declare;
mod despawn;
mod dynamic;
pub(crate) mod event;
mod inspect;
pub mod reflect;
mod resources;
pub(crate) mod save;
pub(crate) mod snapshot;
mod spawn;
mod spawn_order;
pub(crate) mod storage;
pub(crate) mod system_state;
mod transfer;
pub(crate) mod tree;
mod undo;

pub use batch::SpawnBatch;
pub use dynamic::{KnownTypes, Reserved};
pub use inspect::{ColumnUsage, Matches};

pub(crate) use despawn::{LinkHooks, ReverseColumn};
pub(crate) use resources::{Resources, missing_resource};

use crate::bits::SlotSet;
use crate::entity::{Entity, EntityTable};
use crate::error::{Error, Result};
use crate::lock::Lock;
use crate::threads::Threads;
use crate::world::allocator::Allocator;
use crate::world::bundle::Bundle;
use crate::world::changes::Transitions;
use crate::world::declare::{Component, Readable};
use crate::world::event::Channels;
use crate::world::reflect::short_type_name;
use crate::world::snapshot::{LocalState, Mirror, WriteChecks};
use crate::world::storage::{Columns, ValueCells};
use crate::world::system_state::{ScheduleNames, StateKey};
use crate::world::tree::NameIndex;
use std::sync::atomic::{AtomicU64, Ordering};

/// Entities, their components, resources, and the state of the systems that run on them.
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// #[component] struct Health(f32);
/// #[component] struct Flying;
///
/// let mut world = World::new();
/// let ship = world.spawn(Health(5.0));
/// world.insert(ship, Flying)?;
/// world.query_filtered::<&mut Health, With<Flying>>().for_each(|health| health.0 += 1.0);
/// assert_eq!(world.get::<Health>(ship).unwrap().0, 6.0);
/// world.despawn(ship)?;
/// assert!(!world.contains(ship));
/// # Ok::<(), Error>(())
/// ```
pub struct World {
    /// Unique in the process. It tells a schedule whether its systems are bound to this world.
    pub(crate) id: u64,
    pub(crate) entities: EntityTable,
    pub(crate) allocator: Lock<Allocator>,
    pub(crate) columns: Columns,
    pub(crate) resources: Resources,
    pub(crate) locals: ValueCells<StateKey>,
    /// Restored for systems that have not been bound yet.
    pub(crate) unbound_locals: Vec<(StateKey, LocalState)>,
    /// Which system has which key.
    pub(crate) records: std::sync::Arc<crate::world::system_state::Records>,
    pub(crate) channels: Channels,
    pub(crate) transitions: Transitions,
    pub(crate) names: NameIndex,
    /// Scratch space of `despawn_batch`, empty between calls.
    to_despawn: SlotSet,
    pub(crate) schedules: ScheduleNames,
    /// How many systems have had their turn. It only orders event writers.
    pub(crate) turns: u64,
    /// How many runs of schedules have ended, those of presentation aside.
    pub(crate) runs: u64,
    pub(crate) seed: u64,
    pub(crate) mirror: Mirror,
    pub(crate) write_checks: WriteChecks,
    /// What the last loaded save had of types that this program lacks.
    pub(crate) unknown_data: std::sync::Arc<crate::world::save::UnknownData>,
    /// Left by a command for the schedule, which reports it as the error of the command's system.
    pub(crate) command_failure: Option<Error>,
    pub(crate) threads: Threads,
    /// Whether queries use the AVX2 loops. It is set only on a CPU that has the features.
    pub(crate) vector_path: bool,
}

fn new_id() -> u64 {
    static IDS: AtomicU64 = AtomicU64::new(0);
    IDS.fetch_add(1, Ordering::Relaxed)
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl World {
    /// An empty world with seed 0, which may use all the machine's cores.
    pub fn new() -> Self {
        Self {
            id: new_id(),
            entities: EntityTable::default(),
            allocator: Lock::default(),
            columns: Columns::default(),
            resources: Resources::default(),
            locals: ValueCells::default(),
            unbound_locals: Vec::new(),
            records: Default::default(),
            channels: Channels::default(),
            transitions: Transitions::default(),
            names: NameIndex::default(),
            to_despawn: SlotSet::default(),
            schedules: ScheduleNames::default(),
            turns: 0,
            runs: 0,
            seed: 0,
            mirror: Mirror::default(),
            write_checks: WriteChecks::default(),
            command_failure: None,
            unknown_data: Default::default(),
            threads: Threads::default(),
            vector_path: crate::cpu::cpu_has_vector_path(),
        }
    }

    /// The seed of every system's [`Rng`](crate::Rng).
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Sets the seed of every system's [`Rng`](crate::Rng).
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    /// How many threads schedules and `par_for_each` may use.
    pub fn threads(&self) -> usize {
        self.threads.count()
    }

    /// Sets how many threads to use, from 1 to 256. It changes no result.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = Threads::new(threads);
    }

    /// Allows or forbids the AVX2 loops, on a CPU that has them. They are allowed at first. It changes
    /// no result, which a test can check by running both ways, except that Rust leaves open which of 0.0
    /// and -0.0 `f32::min` and `max` give.
    pub fn set_vector_path(&mut self, allowed: bool) {
        self.vector_path = allowed && crate::cpu::cpu_has_vector_path();
    }

    /// Makes a component type known to levels and tools before its first use. Only generic types
    /// need it.
    ///
    /// It is an error if another type in this world has its name, or if its constraints contradict
    /// each other.
    pub fn register<T: Readable>(&mut self) -> Result {
        self.columns.register::<T>().map(drop)
    }

    /// The number of living entities.
    pub fn len(&self) -> usize {
        self.entities.len()
    }

    /// Whether no entity is alive.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The living entities, in slot order.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.entities.iter()
    }

    /// Whether the entity is alive.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.entities.contains(entity)
    }

    /// Gives the entity these components, in place of any it has of the same types. It is an error
    /// if the entity is not alive.
    #[inline]
    pub fn insert<B: Bundle>(&mut self, entity: Entity, bundle: B) -> Result {
        if !self.contains(entity) {
            return Err(self.cannot_insert::<B>(entity));
        }
        let ids = B::register(&mut self.columns)?;
        bundle::apply(
            bundle,
            ids,
            &mut self.columns.edit(),
            entity,
            &self.entities,
        );
        Ok(())
    }

    /// Takes a component from the entity, if it has it. One that another of its components
    /// requires stays, with a logged warning.
    #[inline]
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Option<T> {
        self.try_column().ok()?.remove(entity)
    }

    /// [`remove`](Self::remove), with an error for a component that is required.
    #[inline]
    pub fn try_remove<T: Component>(&mut self, entity: Entity) -> Result<Option<T>> {
        self.try_column()?.try_remove(entity)
    }

    /// The entity's component.
    #[inline]
    pub fn get<T: Readable>(&self, entity: Entity) -> Option<&T> {
        self.entities
            .is_current(entity)
            .then(|| self.columns.get(entity.slot))?
    }

    /// The entity's component, to change.
    #[inline]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        self.managed_mut(entity)
    }

    /// Whether the entity is alive and has the component.
    #[inline]
    pub fn has<T: Readable>(&self, entity: Entity) -> bool {
        self.entities.is_current(entity) && self.columns.of::<T>().has(entity.slot)
    }

    #[inline]
    pub(crate) fn managed_mut<T: Readable>(&mut self, entity: Entity) -> Option<&mut T> {
        self.entities
            .is_current(entity)
            .then(|| self.columns.get_mut(entity.slot))?
    }

    /// Gives a living entity one of the components that only the world writes.
    pub(crate) fn put_managed<T: Readable>(&mut self, entity: Entity, value: T) {
        let id = self
            .columns
            .register()
            .unwrap_or_else(|error| panic!("{error}"));
        self.columns.edit().put(id, entity, value);
    }

    pub(crate) fn take_managed<T: Readable>(&mut self, entity: Entity) -> Option<T> {
        let id = self
            .has::<T>(entity)
            .then(|| self.columns.register().ok())??;
        self.columns.edit().take(id, entity)
    }

    /// Packs the pages that have changed, which must be done before any system runs.
    #[inline(always)]
    pub(crate) fn settle(&mut self) {
        self.columns.settle(&self.entities, &self.threads);
    }

    /// Makes every schedule bind again before its next system runs.
    pub(crate) fn unbind_schedules(&mut self) {
        self.id = new_id();
    }

    /// `action` completes "cannot … entity 3v1".
    #[inline]
    pub(crate) fn check_alive(&self, entity: Entity, action: &str) -> Result {
        match self.contains(entity) {
            true => Ok(()),
            false => Err(self.not_alive(entity, action)),
        }
    }

    #[cold]
    pub(crate) fn cannot_insert<B>(&self, entity: Entity) -> Error {
        let bundle = short_type_name(std::any::type_name::<B>());
        self.not_alive(entity, &format!("insert `{bundle}` on"))
    }

    #[cold]
    fn not_alive(&self, entity: Entity, action: &str) -> Error {
        let reason = match self.entities.generations().get(entity.slot as usize) {
            Some(&now)
                if now > entity.generation.get() || self.entities.is_retired(entity.slot) =>
            {
                "it was despawned"
            }
            _ => "it has not been spawned in this world",
        };
        Error::new(format!("cannot {action} entity {entity}: {reason}"))
    }
}
