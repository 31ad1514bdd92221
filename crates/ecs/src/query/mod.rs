//! Queries: the entities that hold some components, and those components.
#![allow(unsafe_code)]

mod data;
mod filter;
mod iter;
mod kernel;
#[cfg(target_arch = "x86_64")]
mod listed;
mod local_copy;
mod match_cache;
mod matcher;
mod optional;
mod parallel;
mod references;

pub use data::{EntitySlice, QueryData, ReadOnlyData};
pub use filter::{Changed, Filter, MembershipFilter, Or, With, Without};
pub use iter::Iter;

pub(crate) use local_copy::ReadCopy;
pub(crate) use matcher::{Matcher, QueryMatches};

use crate::bits::{SetBits, locate};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::system::{Binder, Claims, ParamItem, RawParam, SystemParam};
use crate::world::World;
use crate::world::reflect::{ComponentType, short_type_name};
use filter::Except;
use kernel::{Loops, visit_pages};
use match_cache::MatchCache;
use std::any::type_name;

/// The entities that match `D` and the filter `F`, and their components. It always runs in slot
/// order.
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// # #[component] struct Position(f32);
/// # #[component] struct Velocity(f32);
/// # #[component] struct Frozen;
/// fn walk(mut walkers: Query<(&mut Position, &Velocity), Without<Frozen>>) {
///     walkers.for_each(|(position, velocity)| position.0 += velocity.0);
/// }
///
/// let mut world = World::new();
/// let walker = world.spawn((Position(1.0), Velocity(2.0)));
/// world.run(walk)?;
/// assert_eq!(world.get::<Position>(walker).unwrap().0, 3.0);
/// # Ok::<(), Error>(())
/// ```
//
// The invariant: for `'w`, the matches are claimed as `D` needs. Methods that can write take
// `&mut self`, and the others fetch `D::ReadOnly`.
pub struct Query<'w, D: QueryData, F: Filter = ()> {
    loops: Loops<'w>,
    matches: QueryMatches<'w, (D, F)>,
    /// The system's cache of matches. It is only ever used with this query and this world.
    match_cache: Option<&'w mut MatchCache<D::Location>>,
}

/// A query without the entity that [`for_each_with_others`](Query::for_each_with_others) is at.
pub type Others<'a, D, F = ()> = Query<'a, D, (F, Except)>;

type Read<'a, D> = <<D as QueryData>::ReadOnly as QueryData>::Item<'a>;

impl World {
    /// The entities that match `D`.
    ///
    /// # Panics
    /// If `D` takes a component twice, and once as `&mut`.
    #[inline]
    pub fn query<D: QueryData>(&mut self) -> Query<'_, D> {
        self.query_filtered()
    }

    /// The entities that match `D` and `F`. It panics as [`query`](Self::query) does.
    #[inline]
    pub fn query_filtered<D: QueryData, F: MembershipFilter>(&mut self) -> Query<'_, D, F> {
        // The compiler removes this check when `D` has no conflict.
        D::each_access(&mut |written, ty, writes| {
            let mut uses = 0;
            D::each_access(&mut |other, _, _| uses += usize::from(other == written));
            if writes && uses > 1 {
                takes_twice(type_name::<D>(), ty());
            }
        });
        // SAFETY: `&mut self` gives exclusive access to every column, and the check above has shown
        // that `D` does not alias itself.
        unsafe { Query::find(self) }
    }

    /// A query that only reads, from a world that is shared.
    #[inline]
    pub fn query_ref<D: ReadOnlyData, F: MembershipFilter>(&self) -> Query<'_, D, F> {
        // SAFETY: `D` only reads, and users get `&World` only while no system runs, so nothing
        // writes. `Relations` also calls this inside systems, but only for columns that change
        // through `&mut World` alone.
        unsafe { Query::find(self) }
    }
}

#[cold]
fn takes_twice(query: &str, ty: ComponentType) -> ! {
    let query = short_type_name(query);
    panic!(
        "the query `{query}` takes `{ty:?}` twice, and one of them writes it\n  help: keep only `&mut {ty:?}`"
    )
}

impl<'w, D: QueryData, F: MembershipFilter> Query<'w, D, F> {
    /// # Safety
    /// The matches are claimed as `D` needs for `'w`.
    #[inline(always)]
    unsafe fn find(world: &'w World) -> Self {
        let (entities, source) = (&world.entities, (D::find(world), F::find(world)));
        Query {
            loops: Loops::new(world, false),
            matches: QueryMatches { entities, source },
            match_cache: None,
        }
    }
}

impl<D: QueryData, F: Filter> Query<'_, D, F> {
    /// Calls `visit` on each match. It is the fastest way through a query: dense matches run as a
    /// vectorised slice loop, and a system caches the addresses of sparse ones.
    ///
    /// A small component may be lent as a copy, so its address says nothing.
    #[inline]
    pub fn for_each(&mut self, mut visit: impl FnMut(D::Item<'_>)) {
        let (matches, world) = (self.matches, self.loops.world());
        // SAFETY: the query has claimed its matches, and `&mut self` ends earlier borrows of them.
        // The cache belongs to this query and world, and gives only locations that are up to date.
        // It covers the pages before `first_page`, so each match comes once.
        unsafe {
            let mut first_page = 0;
            if let Some(match_cache) = &mut self.match_cache
                && let Some((locations, rest)) =
                    match_cache.locations(matches, world.columns.dirty_epoch())
            {
                for &location in locations {
                    visit(D::item_at(matches.source.0, location));
                }
                let Some(rest) = rest else { return };
                first_page = rest;
            }
            let pages = matches.lazily(matches.pages_from(first_page));
            visit_pages::<D, _>(matches.source.0, pages, self.loops, (), move |item, ()| {
                visit(item)
            });
        }
    }

    /// A bit for each of the 64 pages from `word * 64` on that may hold a match.
    #[inline(always)]
    pub(crate) fn pages_in(&self, word: usize) -> u64 {
        self.matches.pages_in(word)
    }

    /// [`for_each`](Self::for_each) for some of a word's pages. Each call of `visit` is given `shared`.
    ///
    /// # Safety
    /// Meanwhile, nothing else touches what the query claims in those pages.
    #[inline(always)]
    pub(crate) unsafe fn for_each_in<S: Copy>(
        &self,
        word: usize,
        pages: u64,
        shared: S,
        visit: impl FnMut(D::Item<'_>, S),
    ) {
        let pages = SetBits(pages).map(move |bit| word * 64 + bit);
        let (source, pages) = (self.matches.source.0, self.matches.lazily(pages));
        // SAFETY: the rows match and each comes once. The caller has their pages to itself.
        unsafe { visit_pages::<D, _>(source, pages, self.loops, shared, visit) }
    }

    /// Calls `visit` on slices of equal length, at most 256, that together cover the matches in
    /// order: for hand-written SIMD.
    ///
    /// A hole ends a slice, unless every column is `packed` and has just these holders. `map` and
    /// custom storages give slices of one.
    #[inline]
    pub fn for_each_slice(&mut self, mut visit: impl FnMut(D::Slices<'_>)) {
        for page in self.matches.pages() {
            let rows = self.matches.mask(page);
            // SAFETY: the rows match and the query has claimed them. Each page comes once, and
            // `&mut self` ends earlier borrows.
            unsafe { kernel::slices_of_page::<D>(self.matches.source.0, page, rows, &mut visit) };
        }
    }

    /// The matches, to read.
    #[inline(always)]
    pub fn iter(&self) -> Iter<'_, D::ReadOnly, F> {
        let QueryMatches { entities, source } = self.matches;
        // SAFETY: the query's claim for `D` covers reading, and `&self` keeps it from writing while
        // the iterator lives.
        unsafe { Iter::new(QueryMatches { entities, source }, self.loops) }
    }

    /// The matches, to read and write.
    #[inline(always)]
    pub fn iter_mut(&mut self) -> Iter<'_, D, F> {
        // SAFETY: the query has claimed its matches, and the iterator borrows it mutably.
        unsafe { Iter::new(self.matches, self.loops) }
    }

    /// Whether the entity is alive and matches.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.matches.contains(entity)
    }

    /// One entity's components, to read, if it matches.
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<Read<'_, D>> {
        // SAFETY: the entity matches, so the query has claimed it, and `&self` keeps the query from
        // writing while the item lives.
        (self.contains(entity))
            .then(|| unsafe { fetch::<D::ReadOnly>(self.matches.source.0, entity.slot) })
    }

    /// One entity's components, if it matches.
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Option<D::Item<'_>> {
        // SAFETY: the entity matches, so the query has claimed it, and the item borrows the query
        // mutably.
        (self.contains(entity)).then(|| unsafe { fetch::<D>(self.matches.source.0, entity.slot) })
    }

    /// Several entities' components at once. It is an error if one does not match or comes twice.
    pub fn get_many_mut<const N: usize>(
        &mut self,
        entities: [Entity; N],
    ) -> Result<[D::Item<'_>; N]> {
        for (place, &entity) in entities.iter().enumerate() {
            let problem = if !self.loops.world().contains(entity) {
                "it is not alive"
            } else if !self.contains(entity) {
                "it does not match"
            } else if entities[..place].contains(&entity) {
                "it was asked for twice"
            } else {
                continue;
            };
            let (entity, query) = (self.loops.world().tree().label(entity), Self::label());
            return Err(Error::new(format!(
                "cannot get entity {entity} from `{query}`: {problem}"
            )));
        }
        // SAFETY: the loop above has shown that the entities match and all differ, and the items
        // borrow the query mutably.
        Ok(entities.map(|entity| unsafe { fetch::<D>(self.matches.source.0, entity.slot) }))
    }

    /// The only match, to read. It is an error if there are none, or several.
    pub fn single(&self) -> Result<Read<'_, D>> {
        Ok(self.get(self.only_match()?).expect("it matches"))
    }

    /// The only match. It is an error if there are none, or several.
    pub fn single_mut(&mut self) -> Result<D::Item<'_>> {
        Ok(self.get_mut(self.only_match()?).expect("it matches"))
    }

    /// The number of matches. It counts bits, and fetches nothing.
    pub fn count(&self) -> usize {
        let matches = self.matches;
        matches.pages().map(|page| matches.mask(page).count()).sum()
    }

    /// Whether nothing matches.
    pub fn is_empty(&self) -> bool {
        self.matches.is_empty()
    }

    /// Calls `visit` on each match, together with a query of all the others.
    ///
    /// ```
    /// # use quadrille_ecs::prelude::*;
    /// # #[component] struct Heat(f32);
    /// fn warm_up(mut bodies: Query<&mut Heat>) {
    ///     bodies.for_each_with_others(|heat, others| {
    ///         heat.0 = others.iter().fold(heat.0, |hottest, other| hottest.max(other.0));
    ///     });
    /// }
    /// ```
    pub fn for_each_with_others(
        &mut self,
        mut visit: impl FnMut(D::Item<'_>, &mut Others<'_, D, F>),
    ) {
        for slot in self.matches.slots() {
            // SAFETY: the slot matches and is claimed, and `others` leaves it out, so the two
            // cannot alias. Both end with the call of `visit`.
            let (item, mut others) = unsafe {
                (
                    fetch::<D>(self.matches.source.0, slot),
                    self.except(slot, slot),
                )
            };
            visit(item, &mut others);
        }
    }

    /// Calls `visit` once on each pair of different matches, the lower slot first.
    pub fn for_each_pair(&mut self, mut visit: impl FnMut(D::Item<'_>, D::Item<'_>)) {
        let source = self.matches.source.0;
        for slot in self.matches.slots() {
            // SAFETY: the slot matches and is claimed, and the inner query covers only higher
            // slots, so the two items cannot alias. Each ends with its call of `visit`.
            unsafe {
                self.except(0, slot)
                    .for_each(|later| visit(fetch::<D>(source, slot), later))
            };
        }
    }

    /// # Safety
    /// While the result lives, only the slots from `first` to `last` are fetched through `self`.
    #[inline(always)]
    unsafe fn except(&self, first: u32, last: u32) -> Others<'_, D, F> {
        let QueryMatches {
            entities,
            source: (data, filter),
        } = self.matches;
        let source = (data, (filter, (first, last)));
        Query {
            loops: self.loops,
            matches: QueryMatches { entities, source },
            match_cache: None,
        }
    }

    fn only_match(&self) -> Result<Entity> {
        let mut slots = self.matches.slots();
        if let (Some(slot), None) = (slots.next(), slots.next()) {
            return Ok(self.matches.entities.handle(slot));
        }
        let (query, count) = (Self::label(), self.count());
        Err(Error::new(format!(
            "`{query}` should match one entity, and matches {count}"
        )))
    }

    fn label() -> String {
        let (data, filter) = (
            short_type_name(type_name::<D>()),
            short_type_name(type_name::<F>()),
        );
        format!("Query<{data}, {filter}>").replace(", ()>", ">")
    }
}

/// # Safety
/// The slot matches. For `'a` the source is borrowed, the slot is claimed as `D` needs, and no
/// other item conflicts with this one.
#[inline(always)]
unsafe fn fetch<'a, D: QueryData>(source: D::Source, slot: u32) -> D::Item<'a> {
    let (page, row) = locate(slot);
    // SAFETY: the caller promises that the slot matches and is claimed for `'a`, and the cursor is
    // made for just that row.
    unsafe { D::item(&D::cursor(source, page, row), row) }
}

impl<'a, D: QueryData, F: Filter> IntoIterator for &'a Query<'_, D, F> {
    type Item = Read<'a, D>;
    type IntoIter = Iter<'a, D::ReadOnly, F>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, D: QueryData, F: Filter> IntoIterator for &'a mut Query<'_, D, F> {
    type Item = D::Item<'a>;
    type IntoIter = Iter<'a, D, F>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<'w, D: QueryData, F: Filter> IntoIterator for Query<'w, D, F> {
    type Item = D::Item<'w>;
    type IntoIter = Iter<'w, D, F>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        // SAFETY: the query has claimed its matches for `'w`, and is consumed, so only the iterator
        // reaches them.
        unsafe { Iter::new(self.matches, self.loops) }
    }
}

impl<D: QueryData, F: Filter> SystemParam for Query<'_, D, F> {
    type Item<'w> = Query<'w, D, F>;
}

impl<D: QueryData, F: Filter> RawParam for Query<'_, D, F> {
    /// The flag is whether its columns have settled whenever it is fetched.
    type State = (<(D, F) as Matcher>::State, MatchCache<D::Location>, bool);
    const REACTIVE: bool = F::REACTIVE;

    fn declare(claims: &mut Claims) {
        claims.query(<(D, F)>::declare);
    }

    fn bind(binder: &mut Binder) -> Result<Self::State> {
        let state = <(D, F)>::bind(binder)?;
        let settles = D::SETTLES && !binder.edits_between_uses;
        if settles {
            D::each_access(&mut |ty, _, _| binder.world.columns.start_settling(ty));
        }
        Ok((state, MatchCache::default(), settles))
    }

    #[inline(always)]
    fn begin((state, ..): &mut Self::State, world: &World) -> bool {
        <(D, F)>::begin(state, world);
        F::REACTIVE && !QueryMatches::<(D, F)>::new(state, world).is_empty()
    }

    #[inline(always)]
    unsafe fn fetch<'w>(
        state: &'w mut Self::State,
        world: &'w World,
    ) -> Result<ParamItem<'w, Self>> {
        Ok(Query {
            loops: Loops::new(world, state.2),
            matches: QueryMatches::new(&state.0, world),
            match_cache: Some(&mut state.1),
        })
    }

    #[inline(always)]
    fn finish((state, ..): &mut Self::State, world: &World, _: u64) {
        <(D, F)>::finish(state, world);
    }
}
