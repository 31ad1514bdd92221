//! Spawning many entities of one kind, a page at a time.
#![allow(unsafe_code)]

use super::World;
use crate::bits::{PAGE, RowIter, RowMask, slot_at};
use crate::entity::Entity;
use crate::world::allocator::KindId;
use crate::world::bundle::{Bundle, RawBundle};
use crate::world::storage::Fill;
use std::num::NonZeroU32;

/// How many of the next page's holes to fetch ahead.
const PREFETCHED: usize = 8;

type Ids<I> = <<I as Iterator>::Item as RawBundle>::Ids;

/// The entities of [`World::spawn_batch`].
pub struct SpawnBatch<'w, I: Iterator<Item: Bundle>> {
    world: &'w mut World,
    bundles: std::iter::Fuse<I>,
    kind: KindId,
    ids: Ids<I>,
    /// Whether values can be written first and their bits set later. Nobody can tell, as the batch
    /// borrows the world; if it is leaked, the last page's entities never come to life.
    is_plain: bool,
    filling: Option<Filling<<Ids<I> as Fill<I::Item>>::Page>>,
}

/// A page whose free rows are being written, lowest first.
struct Filling<P> {
    number: usize,
    values: P,
    free: RowMask,
    left: RowIter,
    /// The free rows below this one are written.
    end: usize,
}

impl World {
    /// Spawns an entity for each bundle, and yields their ids. Dropping the iterator spawns the
    /// rest, and `for_each` is the fastest way to see the ids. It panics as [`spawn`](Self::spawn) does.
    #[inline]
    pub fn spawn_batch<I: IntoIterator<Item: Bundle>>(
        &mut self,
        bundles: I,
    ) -> SpawnBatch<'_, I::IntoIter> {
        let (kind, ids) = self.plan_spawns::<I::Item>();
        let editor = self.columns.edit();
        SpawnBatch {
            is_plain: ids.is_plain(&editor) && !I::Item::is_constrained(ids, &editor),
            world: self,
            bundles: bundles.into_iter().fuse(),
            kind,
            ids,
            filling: None,
        }
    }
}

impl<I: Iterator<Item: Bundle>> SpawnBatch<'_, I> {
    /// Finishes the page that is being filled, and starts the next.
    #[inline(never)]
    fn next_page(&mut self) {
        self.commit();
        let (number, free) = self.world.allocator.get_mut().free_rows(self.kind);
        self.world.make_room_for(slot_at(number, 0));
        // Room in a settled page costs moves, so it is made only for the bundles that may come: one
        // that is in hand, and the rest.
        let rest = self
            .bundles
            .size_hint()
            .1
            .filter(|&rest| rest < free.count());
        let last = rest.and_then(|rest| free.rows().nth(rest));
        let end = last.map_or(PAGE, |last| last + 1);
        let free = free & RowMask::below(end);
        // Writes to scattered holes miss the cache and stall each other, so the next page's are
        // prefetched.
        if let Some((next, holes)) = self
            .world
            .allocator
            .get_mut()
            .free_rows_after(self.kind, number)
        {
            let values = self.ids.peek(&self.world.columns.edit(), next);
            for row in holes.rows().take(PREFETCHED) {
                <Ids<I> as Fill<I::Item>>::prefetch(values, row);
            }
        }
        self.filling = Some(Filling {
            number,
            values: self.ids.open(&mut self.world.columns.edit(), number, end),
            free,
            left: free.rows(),
            end: 0,
        });
    }

    #[inline]
    fn commit(&mut self) {
        if let Some(filling) = self.filling.take() {
            let (world, number) = (&mut *self.world, filling.number);
            let rows = filling.free & RowMask::below(filling.end);
            world.allocator.get_mut().take_rows(number, rows);
            world.entities.mark_rows_alive(number, rows);
            world.spawned_in(number);
            // SAFETY: only a batch of plain columns has a `filling`, and `next_page` opened its
            // page. The free rows below `end` were written, and were marked alive just above.
            unsafe { self.ids.commit(&mut world.columns.edit(), number, rows) };
        }
    }

    /// Fills each page in a loop of its own, whose state stays in registers.
    #[inline]
    fn spawn_rest<Acc>(&mut self, mut acc: Acc, mut step: impl FnMut(Acc, Entity) -> Acc) -> Acc {
        while let Some(first) = self.next() {
            acc = step(acc, first);
            if let Some(filling) = &mut self.filling {
                let generations = self.world.entities.page(filling.number).0;
                // SAFETY: only a batch of plain columns has a `filling`. The batch borrows the
                // world, so the page is as `next_page` opened it for the rows that are left. They
                // are free slots, which have no value in any column.
                acc = unsafe { fill_page(filling, generations, &mut self.bundles, acc, &mut step) };
            }
        }
        acc
    }

    #[inline(never)]
    fn spawn_singly(&mut self, bundle: I::Item) -> Entity {
        self.world.spawn_planned(self.kind, self.ids, bundle)
    }
}

impl<I: Iterator<Item: Bundle>> Iterator for SpawnBatch<'_, I> {
    type Item = Entity;

    #[inline(always)]
    fn next(&mut self) -> Option<Entity> {
        let bundle = self.bundles.next()?;
        loop {
            if let Some(filling) = &mut self.filling
                && let Some(row) = filling.left.next()
            {
                // SAFETY: only a batch of plain columns has a `filling`. The batch borrows the
                // world, so the page is as `next_page` opened it for this row. The row is a free
                // slot, which has no value in any column.
                unsafe { <Ids<I> as Fill<I::Item>>::write(filling.values, row, bundle) };
                filling.end = row + 1;
                return Some(self.world.entities.handle(slot_at(filling.number, row)));
            }
            if !self.is_plain {
                return Some(self.spawn_singly(bundle));
            }
            self.next_page();
        }
    }

    #[inline]
    fn fold<Acc, Step: FnMut(Acc, Entity) -> Acc>(mut self, acc: Acc, step: Step) -> Acc {
        self.spawn_rest(acc, step)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.bundles.size_hint()
    }
}

/// Writes bundles until they or the page's free rows run out. It is a function of its own so that
/// the compiler knows that its arguments do not overlap the values.
///
/// # Safety
/// The columns are plain, the page is as it was opened for the rows that are left, and each of
/// those is vacant.
#[inline(never)]
unsafe fn fill_page<I: Iterator<Item: Bundle>, Acc>(
    filling: &mut Filling<<Ids<I> as Fill<I::Item>>::Page>,
    generations: &[u32; PAGE],
    bundles: &mut I,
    mut acc: Acc,
    step: &mut impl FnMut(Acc, Entity) -> Acc,
) -> Acc {
    let rows = std::mem::replace(&mut filling.left, RowMask::NONE.rows());
    for row in rows {
        let Some(bundle) = bundles.next() else { break };
        // SAFETY: the caller promises that the columns are plain, the page is open, and each row
        // that is left is vacant. Each row comes once.
        unsafe { <Ids<I> as Fill<I::Item>>::write(filling.values, row, bundle) };
        filling.end = row + 1;
        let generation = NonZeroU32::new(generations[row % PAGE]);
        let generation = generation.expect("a retired slot is never handed out");
        let slot = slot_at(filling.number, row);
        acc = step(acc, Entity { slot, generation });
    }
    acc
}

impl<I: ExactSizeIterator<Item: Bundle>> ExactSizeIterator for SpawnBatch<'_, I> {}

impl<I: Iterator<Item: Bundle>> Drop for SpawnBatch<'_, I> {
    fn drop(&mut self) {
        let mut panics = crate::panics::Panics::default();
        if !std::thread::panicking() {
            panics.catch(|| self.spawn_rest((), |(), _| ()));
        }
        self.commit();
        panics.resume();
    }
}
