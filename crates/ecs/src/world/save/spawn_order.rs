//! The order in which a save's entities were spawned, as a list of their slots.

use super::slots::Slots;
use crate::bits::{PAGE, RowMask, locate, slot_at};
use crate::entity::PageOrder;
use crate::error::Result;
use crate::world::snapshot::Snapshot;
use serde::{Deserialize, Serialize};

/// The first and last slot of each run of neighbours that were spawned one after another, oldest
/// first. Entities that it leaves out follow in slot order, so it is empty if that is the order.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SpawnOrder(Vec<(u32, u32)>);

impl SpawnOrder {
    pub fn of(snapshot: &Snapshot) -> Self {
        // Each run of slots whose numbers count up, with its first number.
        let mut runs: Vec<(u64, u32, u32)> = Vec::new();
        for (page_number, page) in snapshot.entities.iter() {
            let is_one_run = page.alive.is_full() && matches!(page.order, PageOrder::Rising(_));
            let (starts, more) = match is_one_run {
                true => (RowMask::one(0), PAGE as u32 - 1),
                false => (page.alive, 0),
            };
            for row in starts.rows() {
                let (number, slot) = (page.order.get(row), slot_at(page_number, row));
                match runs.last_mut() {
                    Some((start, first, last))
                        if *last + 1 == slot && *start + u64::from(slot - *first) == number =>
                    {
                        *last = slot + more;
                    }
                    _ => runs.push((number, slot, slot + more)),
                }
            }
        }
        if runs.is_sorted() {
            return Self::default();
        }
        runs.sort_unstable();
        // Gaps in the numbers must not show, so that the same order always gives the same save.
        let joined = runs.chunk_by(|earlier, later| earlier.2 + 1 == later.1);
        Self(
            joined
                .map(|runs| (runs[0].1, runs[runs.len() - 1].2))
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Refuses a slot that is listed twice, or that lies beyond this many pages.
    pub fn check(&self, pages: usize) -> Result {
        let mut runs = self.0.clone();
        runs.sort_unstable();
        let checked = Slots::of_runs(runs).check(pages);
        checked.map_err(|error| error.context("key `spawn_order`"))
    }

    /// The order of each page, given who is alive in it, and a number above all of theirs. It
    /// relies on [`check`](Self::check).
    pub fn numbers(&self, alive: &[RowMask]) -> (Vec<PageOrder>, u64) {
        let mut orders = vec![PageOrder::Rising(0); alive.len()];
        let (mut numbered, mut next) = (vec![RowMask::NONE; alive.len()], 0);
        for slot in self.0.iter().flat_map(|&(first, last)| first..=last) {
            let (page, row) = locate(slot);
            orders[page].set(row, next, &numbered[page]);
            numbered[page].set(row);
            next += 1;
        }
        for ((order, numbered), &alive) in orders.iter_mut().zip(numbered).zip(alive) {
            match numbered.is_empty() {
                true => *order = PageOrder::Rising(next),
                false => order.set_rows(alive & !numbered, next, &numbered),
            }
            next += PAGE as u64;
        }
        (orders, next)
    }
}
