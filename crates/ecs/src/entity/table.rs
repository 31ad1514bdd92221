//! Which slots are alive, and the generation and spawn number of each.

use super::{Entity, PageOrder};
use crate::bits::{PAGE, RowMask, SlotSet, locate};
use std::num::NonZeroU32;

/// The generation of a *retired* slot: one that has used up its generations and is never reused. No
/// handle has it.
pub const RETIRED: u32 = 0;
const FIRST: u32 = 1;

#[derive(Default)]
pub struct EntityTable {
    /// The generation of each slot's entity, or of its next one. It covers whole pages, and never
    /// shrinks.
    generations: Vec<u32>,
    alive: SlotSet,
    len: usize,
    /// For each page, whether it changed since the last snapshot or restore.
    dirty: Vec<bool>,
    /// The spawn numbers of each page.
    orders: Vec<PageOrder>,
    /// Higher than any spawn number that this world has held. It never goes back.
    next_spawn: u64,
}

/// All that it takes to check a handle. In a loop that writes, the compiler can keep this in registers,
/// where it would have to read the table's own fields again each time.
#[derive(Clone, Copy)]
pub struct Living<'t> {
    generations: &'t [u32],
    alive: &'t [RowMask],
}

impl Living<'_> {
    /// Whether the slot's owner, if it has one, is this entity.
    #[inline(always)]
    pub fn is_current(self, entity: Entity) -> bool {
        self.generations.get(entity.slot as usize) == Some(&entity.generation.get())
    }

    #[inline(always)]
    pub fn contains(self, entity: Entity) -> bool {
        let (page, row) = locate(entity.slot);
        self.is_current(entity) && self.alive.get(page).is_some_and(|alive| alive.has(row))
    }
}

impl EntityTable {
    #[inline(always)]
    pub fn living(&self) -> Living<'_> {
        let (generations, alive) = (&self.generations, self.alive.masks());
        Living { generations, alive }
    }

    #[inline(always)]
    pub fn alive(&self) -> &SlotSet {
        &self.alive
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn generations(&self) -> &[u32] {
        &self.generations
    }

    /// Whether the slot's owner, if it has one, is this entity.
    #[inline(always)]
    pub fn is_current(&self, entity: Entity) -> bool {
        self.living().is_current(entity)
    }

    #[inline(always)]
    pub fn contains(&self, entity: Entity) -> bool {
        self.living().contains(entity)
    }

    /// The handle of the slot's owner, or of its next one.
    #[inline]
    pub fn handle(&self, slot: u32) -> Entity {
        let generation = self.generations.get(slot as usize).copied();
        let generation = NonZeroU32::new(generation.unwrap_or(FIRST));
        let generation = generation.expect("a retired slot is never handed out");
        Entity { slot, generation }
    }

    pub fn iter(&self) -> impl Iterator<Item = Entity> {
        self.alive.iter().map(|slot| self.handle(slot))
    }

    /// Whether the table has to [`grow`](Self::grow) before the slot can live.
    #[inline]
    pub fn lacks(&self, slot: u32) -> bool {
        slot as usize >= self.generations.len()
    }

    /// Makes room for the slot, and returns the number of pages.
    pub fn grow(&mut self, slot: u32) -> usize {
        let pages = locate(slot).0 + 1;
        self.generations.resize(pages * PAGE, FIRST);
        self.dirty.resize(pages, false);
        self.orders.resize(pages, PageOrder::Rising(0));
        pages
    }

    #[inline]
    pub fn mark_alive(&mut self, slot: u32) {
        let (number, row) = locate(slot);
        self.orders[number].set(row, self.next_spawn, self.alive.mask(number));
        self.next_spawn += 1;
        self.alive.insert(slot);
        self.dirty[number] = true;
        self.len += 1;
    }

    // Always inlined: a call would store the mask word by word and load it whole, which stalls.
    #[inline(always)]
    pub fn mark_rows_alive(&mut self, number: usize, rows: RowMask) {
        self.orders[number].set_rows(rows, self.next_spawn, self.alive.mask(number));
        self.next_spawn += rows.count() as u64;
        self.alive.add_rows(number, rows);
        self.dirty[number] = true;
        self.len += rows.count();
    }

    /// Ends living entities of one page, and returns the rows that this retires.
    #[inline]
    pub fn kill_rows(&mut self, number: usize, rows: RowMask) -> RowMask {
        let generations: &mut [u32; PAGE] = &mut self.generations.as_chunks_mut().0[number];
        let mut retired = RowMask::NONE;
        rows.rows().for_each(|row| {
            generations[row % PAGE] = generations[row % PAGE].wrapping_add(1);
            if generations[row % PAGE] == RETIRED {
                retired.set(row);
            }
        });
        self.alive
            .set_mask(number, *self.alive.mask(number) & !rows);
        self.dirty[number] = true;
        self.len -= rows.count();
        retired
    }

    /// Ends a living entity, and tells whether that retires its slot.
    #[inline]
    pub fn kill(&mut self, entity: Entity) -> bool {
        let next = entity.generation.get().wrapping_add(1);
        self.generations[entity.slot as usize] = next;
        self.alive.remove(entity.slot);
        self.dirty[locate(entity.slot).0] = true;
        self.len -= 1;
        next == RETIRED
    }

    /// Sets a free slot's generation back to a dead entity's, so that the next spawn there is that
    /// entity again.
    pub fn rewind_generation(&mut self, entity: Entity) {
        self.generations[entity.slot as usize] = entity.generation.get();
        self.dirty[locate(entity.slot).0] = true;
    }

    #[inline(always)]
    pub fn order(&self, number: usize) -> &PageOrder {
        &self.orders[number]
    }

    pub fn next_spawn(&self) -> u64 {
        self.next_spawn
    }

    /// Gives a living entity another spawn number.
    pub fn renumber(&mut self, slot: u32, spawn: u64) {
        let (number, row) = locate(slot);
        self.orders[number].set(row, spawn, self.alive.mask(number));
        self.skip_spawns_to(spawn + 1);
        self.dirty[number] = true;
    }

    /// Sets a page's order as a snapshot has it.
    pub fn set_order(&mut self, number: usize, order: &PageOrder) {
        self.orders[number].clone_from(order);
    }

    /// Makes the next spawn number at least this high.
    pub fn skip_spawns_to(&mut self, next: u64) {
        self.next_spawn = self.next_spawn.max(next);
    }

    pub fn is_retired(&self, slot: u32) -> bool {
        self.generations.get(slot as usize) == Some(&RETIRED)
    }

    /// A page's generations, and who is alive in it.
    pub fn page(&self, number: usize) -> (&[u32; PAGE], RowMask) {
        (
            &self.generations.as_chunks().0[number],
            *self.alive.mask(number),
        )
    }

    /// Sets a page as a snapshot has it. The entities that are alive now must be among `alive`,
    /// with the same generations.
    pub fn set_page(&mut self, number: usize, generations: &[u32; PAGE], alive: RowMask) {
        // Queries assume, in unsafe code, that a living slot's generation is not zero.
        assert!(
            !generations.contains(&RETIRED) || alive.rows().all(|row| generations[row] != RETIRED)
        );
        self.len += alive.count() - self.alive.mask(number).count();
        self.generations.as_chunks_mut().0[number] = *generations;
        self.alive.set_mask(number, alive);
    }

    pub fn dirty_pages(&self) -> Vec<usize> {
        (0..self.dirty.len())
            .filter(|&number| self.dirty[number])
            .collect()
    }

    pub fn clear_dirty(&mut self) {
        self.dirty.fill(false);
    }

    #[cfg(test)]
    pub fn set_generation(&mut self, slot: u32, generation: u32) {
        self.generations[slot as usize] = generation;
    }
}
