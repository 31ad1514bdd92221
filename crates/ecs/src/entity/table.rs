//! Which slots are alive, and the generation and spawn number of each.

use super::{Entity, PageOrder};
use crate::bits::{Mask, PAGE, SlotSet, locate};
use std::num::NonZeroU32;

/// The generation of a slot that has had all its owners. No handle has it.
pub(super) const RETIRED: u32 = 0;
const FIRST: u32 = 1;

#[derive(Default)]
pub struct EntityTable {
    /// Of each slot's owner, or of its next one. Whole pages, and it never shrinks.
    generations: Vec<u32>,
    alive: SlotSet,
    len: usize,
    /// For each page, whether it changed since the last snapshot or restore.
    stamps: Vec<bool>,
    /// For each page.
    orders: Vec<PageOrder>,
    /// Higher than any spawn number that this world has held. It never goes back.
    next_spawn: u64,
}

impl EntityTable {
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
        self.generations.get(entity.slot as usize) == Some(&entity.generation.get())
    }

    #[inline(always)]
    pub fn contains(&self, entity: Entity) -> bool {
        self.is_current(entity) && self.alive.has(entity.slot)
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
        self.stamps.resize(pages, false);
        self.orders.resize(pages, PageOrder::Rising(0));
        pages
    }

    #[inline]
    pub fn revive(&mut self, slot: u32) {
        let (number, row) = locate(slot);
        self.orders[number].set(row, self.next_spawn, self.alive.mask(number));
        self.next_spawn += 1;
        self.alive.insert(slot);
        self.stamps[number] = true;
        self.len += 1;
    }

    // Through a call the mask would be stored by words and loaded whole, which stalls.
    #[inline(always)]
    pub fn revive_rows(&mut self, number: usize, rows: Mask) {
        self.orders[number].set_rows(rows, self.next_spawn, self.alive.mask(number));
        self.next_spawn += rows.count() as u64;
        self.alive.add_rows(number, rows);
        self.stamps[number] = true;
        self.len += rows.count();
    }

    /// Ends living entities of one page, and returns the rows that this retires.
    #[inline]
    pub fn kill_rows(&mut self, number: usize, rows: Mask) -> Mask {
        let generations: &mut [u32; PAGE] = &mut self.generations.as_chunks_mut().0[number];
        let mut retired = Mask::NONE;
        rows.rows().for_each(|row| {
            generations[row % PAGE] = generations[row % PAGE].wrapping_add(1);
            if generations[row % PAGE] == RETIRED {
                retired.set(row);
            }
        });
        self.alive
            .set_mask(number, *self.alive.mask(number) & !rows);
        self.stamps[number] = true;
        self.len -= rows.count();
        retired
    }

    /// Ends a living entity, and tells whether that retires its slot.
    #[inline]
    pub fn kill(&mut self, entity: Entity) -> bool {
        let next = entity.generation.get().wrapping_add(1);
        self.generations[entity.slot as usize] = next;
        self.alive.remove(entity.slot);
        self.stamps[locate(entity.slot).0] = true;
        self.len -= 1;
        next == RETIRED
    }

    /// Makes a dead entity the next owner of its free slot.
    pub fn step_back(&mut self, entity: Entity) {
        self.generations[entity.slot as usize] = entity.generation.get();
        self.stamps[locate(entity.slot).0] = true;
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
        self.stamps[number] = true;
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
    pub fn page(&self, number: usize) -> (&[u32; PAGE], Mask) {
        (
            &self.generations.as_chunks().0[number],
            *self.alive.mask(number),
        )
    }

    /// Those alive now are among `alive`, with the same generations.
    pub fn set_page(&mut self, number: usize, generations: &[u32; PAGE], alive: Mask) {
        // Queries rely on it.
        assert!(alive.rows().all(|row| generations[row] != RETIRED));
        self.len += alive.count() - self.alive.mask(number).count();
        self.generations.as_chunks_mut().0[number] = *generations;
        self.alive.set_mask(number, alive);
    }

    pub fn stamped_pages(&self) -> Vec<usize> {
        (0..self.stamps.len())
            .filter(|&number| self.stamps[number])
            .collect()
    }

    pub fn clear_stamps(&mut self) {
        self.stamps.fill(false);
    }

    #[cfg(test)]
    pub fn age(&mut self, slot: u32, generation: u32) {
        self.generations[slot as usize] = generation;
    }
}
