//! `par_for_each`: runs a query on several threads, with the same result as on one.
#![allow(unsafe_code)]

use super::{Filter, Query, QueryData, kernel};
use crate::bits::{RowMask, WORDS};
use crate::lock::Lock;
use crate::system::Outputs;
use crate::world::tree::current;

/// More batches than threads, so that a thread that starts late or runs slow holds nobody up.
const BATCHES_PER_THREAD: usize = 16;
/// With fewer pages than this, each is split into its 64-row words, so that there is work for every
/// thread. The limit does not depend on the number of threads, because the shape of a piece decides
/// which loop runs it.
const ENOUGH_PAGES: usize = 128;

impl<D: QueryData, F: Filter> Query<'_, D, F> {
    /// [`for_each`](Self::for_each), spread over the world's threads. Waking them takes some tens
    /// of microseconds, so it pays for work that takes longer than that. A [rule](crate::RuleParam)
    /// is spread with no such call.
    pub fn par_for_each(&mut self, visit: impl Fn(D::Item<'_>) + Sync) {
        self.par_for_each_with((), move |item, ()| visit(item));
    }

    /// [`par_for_each`](Self::par_for_each) with commands or events, which come out in slot order
    /// on any number of threads.
    ///
    /// ```
    /// # use quadrille_ecs::prelude::*;
    /// # #[component] struct Fuse(u32);
    /// fn burn(mut fuses: Query<(Entity, &mut Fuse)>, mut commands: Commands) {
    ///     fuses.par_for_each_with(&mut commands, |(bomb, fuse), commands| match fuse.0 {
    ///         0 => commands.despawn(bomb),
    ///         _ => fuse.0 -= 1,
    ///     });
    /// }
    /// ```
    pub fn par_for_each_with<O: Outputs>(
        &mut self,
        mut outputs: O,
        visit: impl Fn(D::Item<'_>, &mut O::Part) + Sync,
    ) {
        let (loops, source) = (self.loops, self.matches.source.0);
        let world = loops.world();
        let wanted = match world.threads.count() {
            1 => 1,
            threads => threads * BATCHES_PER_THREAD,
        };
        let pieces = self.pieces();
        let batches = pieces.chunks(pieces.len().div_ceil(wanted).max(1));
        let mut parts = Vec::from_iter(batches.clone().map(|_| O::Part::default()));
        let helpers = parts.len().min(world.threads.count()).saturating_sub(1);

        let waiting = Lock::new(batches.zip(&mut parts));
        let next = || waiting.lock().next();
        let work = || {
            while let Some((batch, kept)) = next() {
                // On this thread's stack, as neighbouring parts share cache lines.
                let mut part = O::Part::default();
                let pages = batch.iter().copied();
                // SAFETY: the rows match and the query has claimed them. The pieces do not overlap
                // and each goes to one thread, components are `Send` and `Sync`, and `&mut self`
                // ends earlier borrows.
                unsafe {
                    kernel::visit_pages::<D, _>(source, pages, loops, (), |item, ()| {
                        visit(item, &mut part)
                    })
                };
                *kept = part;
            }
        };
        world
            .threads
            .run_together(helpers, &|_| current::within(world, work));
        parts.into_iter().for_each(|part| outputs.append(part));
    }

    /// The matches by page, or by word if they are in few pages.
    fn pieces(&self) -> Vec<(usize, RowMask)> {
        let pages = self.matches.pages().with_rows(0);
        let mut pieces = Vec::from_iter(pages.filter(|(_, rows)| !rows.is_empty()));
        if pieces.len() < ENOUGH_PAGES {
            let word = |word: usize| RowMask::below(word * 64 + 64) & !RowMask::below(word * 64);
            let split =
                |(page, rows): (usize, RowMask)| (0..WORDS).map(move |n| (page, rows & word(n)));
            pieces = pieces.into_iter().flat_map(split).collect();
            pieces.retain(|(_, rows)| !rows.is_empty());
        }
        pieces
    }
}
