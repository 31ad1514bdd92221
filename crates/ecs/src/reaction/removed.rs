//! The `Removed` parameter.
#![allow(unsafe_code)]

use crate::entity::Entity;
use crate::error::Result;
use crate::system::{AccessMode, Binder, ClaimTarget, Claims, ParamItem, RawParam, SystemParam};
use crate::world::World;
use crate::world::changes::{RemovalLog, find_or_add};
use crate::world::declare::Readable;
use crate::world::reflect::{AnyValue, ComponentType};
use crate::world::storage::ColumnId;

/// The entities that had a `T` when this system last ran and have none now, each with its last
/// value, in slot order. Despawned entities count.
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// # #[component] struct Seat(usize);
/// # #[resource] struct FreeSeats(Vec<usize>);
/// fn free_seats(left: Removed<Seat>, mut free: ResMut<FreeSeats>) {
///     free.0.extend(left.iter().map(|(_, seat)| seat.0));
/// }
/// ```
pub struct Removed<'w, T>(&'w [(Entity, T)]);

impl<'w, T> Removed<'w, T> {
    /// The entities and their last values.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Entity, &'w T)> + use<'w, T> {
        self.0.iter().map(|(entity, value)| (*entity, value))
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

const OF_ITS_TYPE: &str = "a log belongs to its type's column";

pub struct RemovedState<T> {
    column: ColumnId,
    reader: usize,
    gone: Vec<(Entity, T)>,
}

impl<T: Readable + Clone> SystemParam for Removed<'_, T> {
    type Item<'w> = Removed<'w, T>;
}

impl<T: Readable + Clone> RawParam for Removed<'_, T> {
    type State = RemovedState<T>;
    const REACTIVE: bool = true;

    fn declare(claims: &mut Claims) {
        let ty = ComponentType::of::<T>();
        claims.between_runs(|claims| {
            claims.add(
                ClaimTarget::Members(ty),
                AccessMode::Read,
                format!("Removed<{ty:?}>"),
            );
        });
    }

    fn bind(binder: &mut Binder) -> Result<Self::State> {
        let column = binder.world.columns.register::<T>()?.erase();
        let key = binder.key(&format!("removed:{}", ComponentType::of::<T>().name()));
        let watch = binder.world.columns.column_mut(column).start_watch();
        let reader = find_or_add(&mut watch.readers().removals, key, || {
            RemovalLog::new(|value| Box::new(value.downcast_ref::<T>().expect(OF_ITS_TYPE).clone()))
        });
        let gone = Vec::new();
        Ok(RemovedState {
            column,
            reader,
            gone,
        })
    }

    fn begin(state: &mut Self::State, world: &World) -> bool {
        state.gone.clear();
        let mut readers = world.columns.column(state.column).started_watch().readers();
        let log = &mut readers.removals[state.reader].1;
        log.newcomers.clear();
        if !log.gone.is_empty() {
            let typed = |(entity, value): (Entity, AnyValue)| {
                (entity, *value.downcast().expect(OF_ITS_TYPE))
            };
            state
                .gone
                .extend(log.gone.drain().map(|(_, gone)| typed(gone)));
            // Draining takes time in proportion to the capacity, so one large wave must not leave
            // it high.
            log.gone.shrink_to(state.gone.len() * 4);
            state.gone.sort_unstable_by_key(|gone| gone.0.slot);
        }
        !state.gone.is_empty()
    }

    unsafe fn fetch<'w>(state: &'w mut Self::State, _: &'w World) -> Result<ParamItem<'w, Self>> {
        Ok(Removed(&state.gone))
    }

    fn finish(state: &mut Self::State, _: &World, _: u64) {
        state.gone.clear();
    }
}
