//! Settles pages: gives each one's columns room for just its living entities.
//!
//! It is done before any system runs, to every page that has changed. So which values lie side by side
//! follows, where a query could make use of it, from who holds what and not from the world's history.

use super::block::{Block, Blocks};
use super::ops::is_small;
use super::page_columns::PageColumns;
use super::room::{Room, Rooms};
use super::{Arrangement, Columns, RawColumn};
use crate::bits::{Bits, FEW, IndexSet, RowMask, SetBits};
use crate::entity::EntityTable;
use crate::lock::Lock;
use crate::threads::Threads;
use std::any::TypeId;
use std::cell::UnsafeCell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// The fewest pages for which a thread is called in.
const PAGES_FOR_A_THREAD: usize = 16;

#[derive(Default)]
pub struct Settling {
    /// The columns whose pages settle.
    columns: IndexSet,
    /// Scratch space: the pages that are being settled.
    pages: Vec<usize>,
    /// For each thread but the first, so that they do not wait for each other.
    rooms: Vec<Rooms>,
}

impl Settling {
    /// The lowest id, from this one on, of a column whose pages settle.
    #[inline]
    pub(super) fn first_column_from(&self, id: usize) -> Option<usize> {
        self.columns.next_from(id)
    }
}

impl Columns {
    /// Makes the type's pages settle from now on, if its values are small. A system that may loop over
    /// slices of it asks for that.
    pub fn start_settling(&mut self, ty: TypeId) {
        let id = self.find(ty).expect("a bound query's types are registered");
        let column = self.columns[id.index()].get_mut();
        let ops = &column.ty().0.ops;
        if !column.settles && ops.arrangement == Arrangement::Slots && is_small(ops.layout) {
            column.settles = true;
            self.settling.columns.insert(id.index());
            (column.summary().iter()).for_each(|number| self.page_columns.unsettle(number));
        }
    }

    /// Notes that the page has gained an entity.
    #[inline(always)]
    pub fn unsettle(&mut self, page: usize) {
        self.page_columns.unsettle_alone(page);
    }

    /// Afterwards a column that settles has room for just the living entities, in each page where all
    /// of them, or more than a few, are its holders.
    #[inline(always)]
    pub fn settle(&mut self, entities: &EntityTable, threads: &Threads) {
        if self.page_columns.has_unsettled() {
            self.settle_changed_pages(entities, threads);
        }
    }

    #[inline(never)]
    fn settle_changed_pages(&mut self, entities: &EntityTable, threads: &Threads) {
        let (columns, page_columns) = (&mut self.columns, &self.page_columns);
        let Settling {
            columns: settling,
            pages,
            rooms,
        } = &mut self.settling;
        pages.clear();
        pages.extend(page_columns.take_unsettled());
        self.compaction.note_changes(pages);
        let context = Context {
            entities,
            page_columns,
            settling,
        };
        let has_holes = |&&number: &&usize| !entities.alive().mask(number).is_full();
        let count = match threads.count() {
            1 => 1,
            most => most.min(pages.iter().filter(has_holes).count() / PAGES_FOR_A_THREAD),
        };
        if count > 1 {
            rooms.resize_with(rooms.len().max(count - 1), Rooms::default);
            let left = context.settle_on_threads(columns, pages, &rooms[..count - 1], threads);
            pages.clone_from(&left);
        }
        context.settle(pages, &page_columns.rooms, |id, page| {
            let column = columns[id].get_mut();
            let mut outcome = page.settle(&mut column.blocks());
            if outcome == Outcome::BlockTooShort {
                column.move_to_new_block(page.number, RowMask::ALL, page_columns);
                outcome = page.settle(&mut column.blocks());
            }
            column.revision += u64::from(outcome == Outcome::Moved);
        });
    }
}

#[derive(Clone, Copy)]
struct Context<'w> {
    entities: &'w EntityTable,
    page_columns: &'w PageColumns,
    settling: &'w IndexSet,
}

impl Context<'_> {
    /// Settles the pages on this thread and one more for each of `rooms`. Returns those that need a
    /// new block, which only a whole column can give.
    ///
    /// Each thread has a range of the pages, much as it will for rules, and so keeps them in its cache.
    fn settle_on_threads(
        self,
        columns: &mut [UnsafeCell<RawColumn>],
        pages: &[usize],
        rooms: &[Rooms],
        threads: &Threads,
    ) -> Vec<usize> {
        let (ids, mut rest): (Vec<usize>, Vec<Blocks>) = (columns.iter_mut().enumerate())
            .filter(|column| self.settling.has(column.0))
            .map(|(id, column)| (id, column.get_mut().blocks()))
            .unzip();
        let ranges = pages.chunks(pages.len().div_ceil(rooms.len() + 1));
        let rooms = [&self.page_columns.rooms].into_iter().chain(rooms);
        let shares = Vec::from_iter(ranges.zip(rooms).map(|(pages, rooms)| {
            let end = pages[pages.len() - 1] + 1;
            let blocks = Vec::from_iter(rest.iter_mut().map(|rest| rest.split_off_below(end)));
            Lock::new(Some((pages, rooms, blocks)))
        }));
        let (all_moved, left) = (Lock::new(IndexSet::EMPTY), Lock::new(Vec::new()));
        threads.run_together(shares.len() - 1, &|thread| {
            for share in shares.iter().cycle().skip(thread).take(shares.len()) {
                let Some((pages, rooms, mut blocks)) = share.lock().take() else {
                    continue;
                };
                let mut moved = IndexSet::EMPTY;
                self.settle(pages, rooms, |id, page| {
                    match page.settle(&mut blocks[ids.partition_point(|&other| other < id)]) {
                        Outcome::Unchanged => {}
                        Outcome::Moved => moved.insert(id),
                        Outcome::BlockTooShort => left.lock().push(page.number),
                    }
                });
                all_moved.lock().add_all(&moved);
            }
        });
        drop(shares);
        (all_moved.into_inner().iter()).for_each(|id| columns[id].get_mut().revision += 1);
        left.into_inner()
    }

    /// Calls `visit` with the id of each column that settles and has something in one of the pages.
    #[inline(always)]
    fn settle(self, pages: &[usize], rooms: &Rooms, mut visit: impl FnMut(usize, &mut Page)) {
        for &number in pages {
            let alive = *self.entities.alive().mask(number);
            let mut page = Page {
                number,
                alive,
                room: None,
                rooms,
            };
            for (word, bits) in self.page_columns.of_page(number).iter().enumerate() {
                for bit in SetBits(bits.load(Relaxed) & self.settling.word(word)) {
                    visit(word * 64 + bit, &mut page);
                }
            }
            rooms.give_back(page.room);
        }
    }
}

/// A page that is being settled, one column after another.
struct Page<'w> {
    number: usize,
    alive: RowMask,
    /// That of `alive`, once a column has needed it.
    room: Option<Arc<Room>>,
    rooms: &'w Rooms,
}

#[derive(PartialEq)]
enum Outcome {
    Unchanged,
    Moved,
    BlockTooShort,
}

impl Page<'_> {
    /// A component that only a few of the entities hold is left as it is, as a query goes through those
    /// one by one anyway.
    #[inline(always)]
    fn settle(&mut self, blocks: &mut Blocks) -> Outcome {
        let mut block: Block = blocks.block(self.number);
        let outcome = self.arrange(&mut block);
        let is_whole = outcome != Outcome::BlockTooShort && block.page.holders == self.alive;
        let more = block.page.room().len.saturating_sub(1) as u8;
        block.page.settled_whole = if is_whole { more } else { 0 };
        outcome
    }

    #[inline(always)]
    fn arrange(&mut self, block: &mut Block) -> Outcome {
        if block.page.room().rows == self.alive {
            return Outcome::Unchanged;
        }
        // It will have to settle once it has more holders, so it must hear of them.
        block.page.is_ready = false;
        if block.page.holders != self.alive && block.page.holders.count() <= FEW {
            return Outcome::Unchanged;
        }
        if block.page.capacity > 0 && !(self.alive & !block.page.room().rows).is_empty() {
            return Outcome::BlockTooShort;
        }
        block.make_room(self.alive, self.rooms);
        if self.room.is_none() {
            self.room = self.rooms.of(self.alive);
        }
        if let Some(room) = &self.room {
            block.close_gaps(room, self.rooms);
        }
        Outcome::Moved
    }
}
