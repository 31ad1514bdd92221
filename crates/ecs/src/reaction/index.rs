//! Finding entities by a component's value. The index reads the column's changes whenever it is
//! asked for, so it is never stale, and a world that is restored needs nothing more.
#![allow(unsafe_code)]

use crate::bits::SlotSet;
use crate::entity::Entity;
use crate::error::Result;
use crate::system::{AccessMode, Binder, ClaimTarget, Claims, ParamItem, RawParam, SystemParam};
use crate::world::World;
use crate::world::declare::Component;
use crate::world::reflect::ComponentType;
use crate::world::storage::ColumnId;
use crate::world::system_state::StateKey;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::Arc;

/// A component declared with `#[component(index)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no index",
    note = "declare it with `#[component(index)]`"
)]
pub trait Indexed: Component + Clone + Eq + Hash {}

/// Finds the entities whose `T` has some value, with no scan.
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// #[component(index)]
/// struct Team(u8);
///
/// let mut world = World::new();
/// let players = [1, 3, 3].map(|team| world.spawn(Team(team)));
/// world.get_mut::<Team>(players[1]).unwrap().0 = 2;
/// assert!(world.index::<Team>().find(&Team(3)).eq([players[2]]));
/// ```
pub struct Index<'w, T> {
    world: &'w World,
    table: Arc<Table<T>>,
}

#[derive(Clone)]
struct Table<T> {
    holders: FxHashMap<T, BTreeSet<u32>>,
    values: FxHashMap<u32, T>,
}

impl<T: Indexed> Table<T> {
    fn set(&mut self, slot: u32, value: Option<&T>) {
        if self.values.get(&slot) == value {
            return;
        }
        if let Some(old) = self.values.remove(&slot)
            && let Some(holders) = self.holders.get_mut(&old)
            && holders.remove(&slot)
            && holders.is_empty()
        {
            self.holders.remove(&old);
        }
        if let Some(value) = value {
            self.values.insert(slot, value.clone());
            self.holders.entry(value.clone()).or_default().insert(slot);
        }
    }
}

/// The key of the index's change reader. No system has an empty path, so it clashes with none.
fn reader_key() -> StateKey {
    StateKey {
        system: "".into(),
        part: "index".into(),
        saved: false,
    }
}

/// The index's state, which is stored in its column's `Watch`.
struct IndexState<T> {
    changes: SlotSet,
    table: Arc<Table<T>>,
}

impl<'w, T: Indexed> Index<'w, T> {
    /// The entities that hold this value, in slot order.
    pub fn find(&self, value: &T) -> impl Iterator<Item = Entity> + use<'_, 'w, T> {
        let slots = self.table.holders.get(value).into_iter().flatten();
        slots.map(|&slot| self.world.entities.handle(slot))
    }

    /// How many entities hold this value.
    pub fn count(&self, value: &T) -> usize {
        self.table.holders.get(value).map_or(0, BTreeSet::len)
    }

    fn start(world: &mut World) -> Result<ColumnId> {
        let id = world.columns.register::<T>()?.erase();
        let column = world.columns.column_mut(id);
        if column.start_watch().index.get_mut().is_none() {
            column.watch_changes(reader_key());
            let (holders, values) = Default::default();
            let state = IndexState::<T> {
                changes: SlotSet::default(),
                table: Arc::new(Table { holders, values }),
            };
            *column.start_watch().index.get_mut() = Some(Box::new(state));
        }
        Ok(id)
    }

    /// Brings the index up to date. The caller must hold a claim to read `T`.
    fn refreshed(world: &'w World, id: ColumnId) -> Self {
        let watch = world.columns.column(id).started_watch();
        let mut state = watch.index.lock();
        let state = state
            .as_mut()
            .and_then(|state| state.downcast_mut::<IndexState<T>>());
        let state = state.expect("an index is started before it is read");
        // Its number shifts when other readers are dropped.
        let reader = watch
            .readers()
            .changes
            .iter()
            .position(|reader| reader.0.system.is_empty());
        watch.take_changes(reader.expect("an index has a reader"), &mut state.changes);
        if state.changes.iter().next().is_some() {
            // No reader outlives a write, so this copies nothing.
            let table = Arc::make_mut(&mut state.table);
            state
                .changes
                .iter()
                .for_each(|slot| table.set(slot, world.columns.get(slot)));
        }
        let table = state.table.clone();
        Index { world, table }
    }
}

impl World {
    /// The index of `T`'s values. The first call builds it.
    ///
    /// # Panics
    /// If `T` cannot be [registered](Self::register).
    pub fn index<T: Indexed>(&mut self) -> Index<'_, T> {
        let id = Index::<T>::start(self).unwrap_or_else(|error| panic!("{error}"));
        Index::refreshed(self, id)
    }
}

impl<T: Indexed> SystemParam for Index<'_, T> {
    type Item<'w> = Index<'w, T>;
}

impl<T: Indexed> RawParam for Index<'_, T> {
    type State = ColumnId;

    fn declare(claims: &mut Claims) {
        let ty = ComponentType::of::<T>();
        claims.add(
            ClaimTarget::Values(ty),
            AccessMode::Read,
            format!("Index<{ty:?}>"),
        );
    }

    fn bind(binder: &mut Binder) -> Result<ColumnId> {
        Self::start(binder.world)
    }

    unsafe fn fetch<'w>(id: &'w mut Self::State, world: &'w World) -> Result<ParamItem<'w, Self>> {
        Ok(Index::refreshed(world, *id))
    }
}
