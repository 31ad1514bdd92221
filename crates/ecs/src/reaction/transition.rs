//! The `Entered` and `Left` parameters: entities that start or stop matching a filter.
//!
//! A reader remembers who matched when it last ran, and compares only the pages touched since.
#![allow(unsafe_code)]

use crate::bits::{IndexSet, slot_at};
use crate::entity::Entity;
use crate::error::Result;
use crate::lock::Lock;
use crate::query::{MembershipFilter, QueryMatches};
use crate::system::{Binder, Claims, ParamItem, RawParam, SystemParam};
use crate::world::World;
use crate::world::changes::{TransitionReader, find_or_add};
use crate::world::storage::ColumnId;
use std::marker::PhantomData;
use std::{iter, slice};

/// The entities that match `F` now and did not when this system last ran, in slot order. The first
/// run gets all that match.
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// # #[component] struct Dead;
/// # #[component] struct Lootable;
/// # #[component] struct Coin;
/// fn drop_loot(fallen: Entered<(With<Dead>, With<Lootable>)>, mut commands: Commands) {
///     for _ in &fallen {
///         commands.spawn(Coin);
///     }
/// }
/// ```
pub struct Entered<'w, F>(&'w [Entity], PhantomData<F>);

/// The entities that matched `F` when this system last ran and do not now, in slot order.
/// Despawned entities count.
pub struct Left<'w, F>(&'w [Entity], PhantomData<F>);

pub struct TransitionState<F: MembershipFilter> {
    filter: F::State,
    reader: usize,
    /// Each column of the filter, and this reader's number in it.
    columns: Vec<(ColumnId, usize)>,
    entities: Vec<Entity>,
}

impl<F: MembershipFilter> TransitionState<F> {
    fn bind(binder: &mut Binder, reports_leavers: bool) -> Result<Self> {
        let filter = F::bind(binder)?;
        let key = binder.key(if reports_leavers { "left" } else { "entered" });
        let world = &mut *binder.world;

        let mut claims = Claims::new(&[]);
        claims.query(F::declare);
        let mut columns = Vec::new();
        for ty in claims.list.iter().filter_map(|claim| claim.membership_of()) {
            let id = world.columns.register_type(ty)?;
            let mut readers = world.columns.column_mut(id).start_watch().readers();
            columns.push((
                id,
                find_or_add(&mut readers.touches, key.clone(), IndexSet::default),
            ));
        }

        let mut first = TransitionReader::default();
        if reports_leavers {
            let matches = QueryMatches::<F>::new(&filter, world);
            matches
                .pages()
                .for_each(|page| first.matched.set_mask(page, matches.mask(page)));
            first.despawned = Some(Vec::new());
        }
        let reader = find_or_add(&mut world.transitions.0, key, || Lock::new(first));
        // The filter may differ from the one that last had this key.
        let bound = world.transitions.0[reader].1.get_mut();
        bound.touched.add_all(world.entities.alive().pages());
        bound.sees_spawns = !F::BOUNDED;
        Ok(Self {
            filter,
            reader,
            columns,
            entities: Vec::new(),
        })
    }

    fn catch_up(&mut self, world: &World) -> bool {
        let reader = &mut *world.transitions.0[self.reader].1.lock();
        for &(column, number) in &self.columns {
            let mut readers = world.columns.column(column).started_watch().readers();
            reader.touched.add_all(&readers.touches[number].1);
            readers.touches[number].1.clear();
        }
        self.entities.clear();
        let matches = QueryMatches::<F>::new(&self.filter, world);
        for page in reader.touched.iter() {
            let (before, now) = (*reader.matched.mask(page), matches.mask(page));
            let changed = match reader.despawned {
                Some(_) => before & !now,
                None => now & !before,
            };
            changed.rows().for_each(|row| {
                self.entities
                    .push(world.entities.handle(slot_at(page, row)))
            });
            reader.matched.set_mask(page, now);
        }
        reader.touched.clear();
        if let Some(despawned) = reader.despawned.as_mut().filter(|list| !list.is_empty()) {
            self.entities.append(despawned);
            self.entities.sort_unstable_by_key(|entity| entity.slot);
        }
        !self.entities.is_empty()
    }
}

macro_rules! transition_param {
    ($Param:ident, reports_leavers: $leavers:literal) => {
        impl<'w, F> $Param<'w, F> {
            /// The entities.
            pub fn iter(&self) -> iter::Copied<slice::Iter<'w, Entity>> {
                self.0.iter().copied()
            }

            /// Whether there are none.
            pub fn is_empty(&self) -> bool {
                self.0.is_empty()
            }
        }

        impl<'w, F> IntoIterator for &$Param<'w, F> {
            type Item = Entity;
            type IntoIter = iter::Copied<slice::Iter<'w, Entity>>;

            fn into_iter(self) -> Self::IntoIter {
                self.iter()
            }
        }

        impl<F: MembershipFilter + 'static> SystemParam for $Param<'_, F> {
            type Item<'w> = $Param<'w, F>;
        }

        impl<F: MembershipFilter + 'static> RawParam for $Param<'_, F> {
            type State = TransitionState<F>;
            const REACTIVE: bool = true;

            fn declare(claims: &mut Claims) {
                claims.between_runs(|claims| claims.query(F::declare));
            }

            fn bind(binder: &mut Binder) -> Result<Self::State> {
                TransitionState::bind(binder, $leavers)
            }

            fn begin(state: &mut Self::State, world: &World) -> bool {
                state.catch_up(world)
            }

            unsafe fn fetch<'w>(
                state: &'w mut Self::State,
                _: &'w World,
            ) -> Result<ParamItem<'w, Self>> {
                Ok($Param(&state.entities, PhantomData))
            }
        }
    };
}

transition_param!(Entered, reports_leavers: false);
transition_param!(Left, reports_leavers: true);
