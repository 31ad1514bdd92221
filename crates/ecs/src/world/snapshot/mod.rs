//! Snapshots: immutable copies of all that the next tick depends on. Each shares its unchanged
//! pages with the one before.
//!
//! The world keeps a *mirror*, a copy of its pages as they were at its last snapshot or restore,
//! and every write marks its page dirty. So a snapshot copies only dirty pages, and a restore only
//! those that are dirty or differ from the mirror.

mod checksum;
mod frozen;
mod readers;
mod restore;
mod take;
mod write_check;

pub(crate) use checksum::Digest;
pub(crate) use frozen::{ColumnPage, EntityPage, Frozen, Pages};
pub(crate) use readers::{LocalState, ReaderState, SystemStates};
pub(crate) use write_check::WriteChecks;

use crate::bits::{PAGE, RowMask, locate, slot_at};
use crate::entity::Entity;
use crate::world::declare::{Readable, Resource};
use crate::world::event::{EventType, WaitingEvents};
use crate::world::reflect::{ComponentType, ResourceType, ValueRef};
use std::fmt;
use std::num::NonZeroU32;
use std::sync::Arc;

/// The whole state of a world at one moment: all but what is transient.
///
/// It stands alone, can go to another thread, and is cheap to clone.
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// # #[component] struct Health(u32);
/// let mut world = World::new();
/// let hero = world.spawn(Health(10));
/// let before = world.snapshot();
/// world.despawn(hero)?;
/// world.restore(&before);
/// assert_eq!(world.get::<Health>(hero).unwrap().0, 10);
/// assert_eq!(world.checksum(), before.checksum());
/// # Ok::<(), Error>(())
/// ```
//
// The lists are in no particular order, and hold nothing that is empty.
#[derive(Clone, Default)]
pub struct Snapshot {
    pub(crate) seed: u64,
    pub(crate) runs: u64,
    pub(crate) entities: Pages<EntityPage>,
    /// Higher than the spawn number of each of the entities.
    pub(crate) next_spawn: u64,
    pub(crate) columns: Vec<(ComponentType, Pages<ColumnPage>)>,
    pub(crate) resources: Vec<(ResourceType, Arc<Frozen>)>,
    pub(crate) events: Vec<(EventType, WaitingEvents)>,
    pub(crate) systems: SystemStates,
    pub(crate) unknown_data: Arc<crate::world::save::UnknownData>,
}

/// The pages as they were at the last snapshot or restore.
#[derive(Default)]
pub(crate) struct Mirror {
    entities: Pages<EntityPage>,
    /// By column id.
    columns: Vec<Pages<ColumnPage>>,
}

impl Mirror {
    fn page(&self, index: usize, number: usize) -> Option<&Arc<ColumnPage>> {
        self.columns.get(index)?.get(number)
    }

    fn column(&mut self, index: usize) -> &mut Pages<ColumnPage> {
        self.columns
            .resize_with(self.columns.len().max(index + 1), Pages::default);
        &mut self.columns[index]
    }
}

impl Snapshot {
    /// The entities that were alive, in slot order.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        let alive = |(number, page): (usize, &Arc<EntityPage>)| {
            page.alive.rows().map(move |row| slot_at(number, row))
        };
        self.entities
            .iter()
            .flat_map(alive)
            .filter_map(|slot| self.owner(slot))
    }

    /// An entity's component, as it was.
    pub fn get<T: Readable>(&self, entity: Entity) -> Option<&T> {
        let (number, row) = locate(entity.slot);
        let page = self.column(ComponentType::of::<T>())?.get(number)?;
        let holds = page.holders.has(row) && self.contains(entity);
        holds.then(|| {
            page.values
                .downcast_ref::<Vec<T>>()?
                .get(page.holders.rank(row))
        })?
    }

    /// A resource, as it was.
    pub fn resource<T: Resource>(&self) -> Option<&T> {
        self.resources
            .iter()
            .find_map(|(_, frozen)| frozen.value.downcast_ref())
    }

    /// [`get`](Self::get), for any type.
    pub fn value_of(&self, entity: Entity, ty: ComponentType) -> Option<ValueRef<'_>> {
        let (number, row) = locate(entity.slot);
        let page = self.column(ty)?.get(number)?;
        let holds = page.holders.has(row) && self.contains(entity);
        let place = holds.then(|| page.holders.rank(row))?;
        let value = (ty.data().codec?.list_item)(&*page.values, place)?;
        ValueRef::new(ty.data(), value)
    }

    /// [`resource`](Self::resource), for any type.
    pub fn resource_value(&self, ty: ResourceType) -> Option<ValueRef<'_>> {
        let found = self.resources.iter().find(|resource| resource.0 == ty);
        found.map(|(_, frozen)| frozen.view())
    }

    /// About how many bytes this snapshot holds that `other` does not share; with `None`, all.
    pub fn unshared_size(&self, other: Option<&Snapshot>) -> usize {
        let entities = self
            .entities
            .unshared_size(other.map(|other| &other.entities), |page| {
                PAGE * 4 + page.order.heap_size()
            });
        let columns = self.columns.iter().map(|&(ty, ref pages)| {
            pages.unshared_size(other.and_then(|other| other.column(ty)), |page| {
                page.size(ty)
            })
        });
        let shared = |frozen: &Arc<Frozen>| {
            other.is_some_and(|other| other.single_values().any(|its| Arc::ptr_eq(its, frozen)))
        };
        let values = self
            .single_values()
            .filter(|frozen| !shared(frozen))
            .map(|frozen| frozen.size());
        let events = self.events.iter().map(|(ty, waiting)| waiting.size(*ty));
        let readers = self.systems.readers.iter().map(|(_, reader)| reader.size());
        size_of::<Self>()
            + entities
            + columns
                .chain(values)
                .chain(events)
                .chain(readers)
                .sum::<usize>()
    }

    /// Each holder of a `T` with its value, in slot order.
    pub(crate) fn holders<T: Readable>(&self) -> impl Iterator<Item = (Entity, &T)> {
        let pages = self
            .column(ComponentType::of::<T>())
            .into_iter()
            .flat_map(Pages::iter);
        pages.flat_map(move |(number, page)| {
            let owners = page
                .holders
                .rows()
                .filter_map(move |row| self.owner(slot_at(number, row)));
            owners.zip(page.values.downcast_ref::<Vec<T>>().into_iter().flatten())
        })
    }

    /// Replaces a column with these values, whose holders are alive and in slot order.
    pub(crate) fn set_column<T: Readable>(
        &mut self,
        values: impl IntoIterator<Item = (Entity, T)>,
    ) {
        let mut values = values.into_iter().peekable();
        let pages = Pages::from_iter(std::iter::from_fn(|| {
            let number = locate(values.peek()?.0.slot).0;
            let (mut holders, mut list) = (RowMask::NONE, Vec::new());
            while let Some((entity, value)) = values.next_if(|next| locate(next.0.slot).0 == number)
            {
                holders.set(locate(entity.slot).1);
                list.push(value);
            }
            Some((number, ColumnPage::new(holders, Box::new(list))))
        }));
        let ty = ComponentType::of::<T>();
        self.columns.retain(|column| column.0 != ty);
        self.columns
            .extend((!pages.is_empty()).then_some((ty, pages)));
    }

    pub(crate) fn contains(&self, entity: Entity) -> bool {
        self.owner(entity.slot) == Some(entity)
    }

    /// The entity that was alive in a slot.
    pub(crate) fn owner(&self, slot: u32) -> Option<Entity> {
        let (number, row) = locate(slot);
        let page = self
            .entities
            .get(number)
            .filter(|page| page.alive.has(row))?;
        let generation = NonZeroU32::new(page.generations[row])?;
        Some(Entity { slot, generation })
    }

    pub(crate) fn column(&self, ty: ComponentType) -> Option<&Pages<ColumnPage>> {
        self.columns
            .iter()
            .find(|column| column.0 == ty)
            .map(|column| &column.1)
    }

    fn single_values(&self) -> impl Iterator<Item = &Arc<Frozen>> {
        let locals = self
            .systems
            .locals
            .iter()
            .filter_map(|(_, local)| match local {
                LocalState::Typed(frozen) => Some(frozen),
                LocalState::Loaded(_) => None,
            });
        self.resources
            .iter()
            .map(|(_, frozen)| frozen)
            .chain(locals)
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Snapshot of {} entities", self.entities().count())
    }
}
