//! Sets of slots, and pages of entities, as a save stores them: run-length encoded, which is short
//! and readable.

use super::SpawnOrder;
use crate::bits::{Mask, PAGE, SlotSet, locate, slot_at};
use crate::entity::PageOrder;
use crate::error::{Error, Result};
use crate::world::snapshot::{EntityPage, Pages, Snapshot};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// 67 million entities. A file cannot make a world set aside room for more.
pub const MAX_PAGES: usize = 1 << 18;

/// The first and last slot of each run, ascending.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Slots(Vec<(u32, u32)>);

impl Slots {
    /// The pages ascend.
    pub fn of_pages(pages: impl IntoIterator<Item = (usize, Mask)>) -> Slots {
        let mut slots = Slots::default();
        for (number, mask) in pages {
            match mask.is_full() {
                true => slots.push_run(slot_at(number, 0), slot_at(number, PAGE - 1)),
                false => mask.rows().for_each(|row| slots.push(slot_at(number, row))),
            }
        }
        slots
    }

    /// They have yet to be [checked](Self::check).
    pub fn of_runs(runs: Vec<(u32, u32)>) -> Slots {
        Slots(runs)
    }

    pub fn of_set(set: &SlotSet) -> Slots {
        Slots::of_pages(set.pages().iter().map(|number| (number, *set.mask(number))))
    }

    /// Adds a slot above all the others.
    pub fn push(&mut self, slot: u32) {
        self.push_run(slot, slot);
    }

    fn push_run(&mut self, first: u32, last: u32) {
        match self.0.last_mut() {
            Some(run) if run.1 + 1 == first => run.1 = last,
            _ => self.0.push((first, last)),
        }
    }

    /// The methods below rely on this check.
    pub fn check(&self, pages: usize) -> Result {
        let mut floor = 0;
        for &(first, last) in &self.0 {
            if first < floor || last < first || locate(last).0 >= pages {
                return Err(Error::new(format!(
                    "slots {first} to {last} are out of order or out of range"
                )));
            }
            floor = last + 1;
        }
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.0
            .iter()
            .map(|&(first, last)| (last - first) as usize + 1)
            .sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.0.iter().flat_map(|&(first, last)| first..=last)
    }

    /// Each page that has any of the slots, ascending.
    pub fn pages(&self) -> Vec<(usize, Mask)> {
        let mut pages: Vec<(usize, Mask)> = Vec::new();
        for &(first, last) in &self.0 {
            let ((first_page, first_row), (last_page, last_row)) = (locate(first), locate(last));
            for number in first_page..=last_page {
                let from = if number == first_page { first_row } else { 0 };
                let to = if number == last_page {
                    last_row
                } else {
                    PAGE - 1
                };
                let rows = (Mask::below(to) | Mask::one(to)) & !Mask::below(from);
                match pages.last_mut() {
                    Some((open, mask)) if *open == number => *mask = *mask | rows,
                    _ => pages.push((number, rows)),
                }
            }
        }
        pages
    }

    /// Those of the slots that `allowed` has in their page.
    pub fn within(&self, allowed: impl Fn(usize) -> Option<Mask>) -> SlotSet {
        let mut set = SlotSet::default();
        for (number, mask) in self.pages() {
            let mask = mask & allowed(number).unwrap_or(Mask::NONE);
            if !mask.is_empty() {
                set.set_mask(number, mask);
            }
        }
        set
    }
}

/// Who owns each slot of a page. A save lists every page, also one that nobody has lived in.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Page {
    pub kind: Vec<String>,
    /// Rows, not slots.
    pub alive: Slots,
    /// Each run's generation and length.
    generations: Vec<(u32, u16)>,
}

impl Page {
    pub fn new(generations: &[u32; PAGE], alive: Mask, kind: &[String]) -> Page {
        let runs = generations.chunk_by(|a, b| a == b);
        Page {
            kind: kind.to_vec(),
            alive: Slots::of_pages([(0, alive)]),
            generations: runs.map(|run| (run[0], run.len() as u16)).collect(),
        }
    }

    pub fn thaw(&self) -> Result<([u32; PAGE], Mask)> {
        self.alive.check(1)?;
        let alive = self.alive.pages().first().map_or(Mask::NONE, |page| page.1);
        let count: u64 = self.generations.iter().map(|run| u64::from(run.1)).sum();
        if count != PAGE as u64 {
            return Err(Error::new(format!(
                "it has {count} generations, not {PAGE}"
            )));
        }
        let (mut generations, mut row) = ([0; PAGE], 0);
        for &(generation, length) in &self.generations {
            generations[row..][..length.into()].fill(generation);
            row += usize::from(length);
        }
        match alive.rows().find(|&row| generations[row] == 0) {
            Some(row) => Err(Error::new(format!("row {row} is both alive and retired"))),
            None => Ok((generations, alive)),
        }
    }
}

pub fn check_page_count(count: usize) -> Result {
    match count > MAX_PAGES {
        true => Err(Error::new(format!(
            "a save has room for {} entities at most",
            MAX_PAGES * PAGE
        ))),
        false => Ok(()),
    }
}

/// A snapshot that has only the entities, with no components, as if spawned in slot order.
pub fn bare_entities(pages: &[Page]) -> Result<Snapshot> {
    ordered_entities(pages, &SpawnOrder::default())
}

/// [`bare_entities`], in an order that has been checked against the pages.
pub fn ordered_entities(pages: &[Page], order: &SpawnOrder) -> Result<Snapshot> {
    check_page_count(pages.len())?;
    let thaw = |(number, page): (usize, &Page)| {
        let (generations, alive) = page
            .thaw()
            .map_err(|error| error.context(format_args!("page {number}")))?;
        let mut kind = page.kind.clone();
        kind.sort_unstable();
        kind.dedup();
        Ok(EntityPage::new(
            generations,
            alive,
            kind.into(),
            PageOrder::Rising(0),
        ))
    };
    let mut pages: Vec<_> = pages.iter().enumerate().map(thaw).collect::<Result<_>>()?;
    let alive = |page: &Option<EntityPage>| page.as_ref().map_or(Mask::NONE, |page| page.alive);
    let (orders, next_spawn) = order.numbers(&Vec::from_iter(pages.iter().map(alive)));
    for (page, order) in pages.iter_mut().zip(orders) {
        if let Some(page) = page {
            page.order = order;
        }
    }
    Ok(Snapshot {
        entities: Pages::new(pages.into_iter().map(|page| page.map(Arc::new)).collect()),
        next_spawn,
        ..Snapshot::default()
    })
}
