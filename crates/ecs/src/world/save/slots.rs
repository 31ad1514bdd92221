//! Sets of slots, and pages of entities, as a save stores them: run-length encoded, which is short
//! and readable.

use super::SpawnOrder;
use crate::bits::{PAGE, RowMask, SlotSet, locate, slot_at};
use crate::error::{Error, Result};
use crate::world::allocator::PageKind;
use crate::world::snapshot::{EntityPage, Pages, Snapshot};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

/// 67 million entities. A file cannot make a world set aside room for more.
pub const MAX_PAGES: usize = 1 << 18;

/// The first and last slot of each run, ascending.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Slots(Vec<(u32, u32)>);

impl Slots {
    /// The pages ascend.
    pub fn of_pages(pages: impl IntoIterator<Item = (usize, RowMask)>) -> Slots {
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
    pub fn pages(&self) -> Vec<(usize, RowMask)> {
        let mut pages: Vec<(usize, RowMask)> = Vec::new();
        for &(first, last) in &self.0 {
            let ((first_page, first_row), (last_page, last_row)) = (locate(first), locate(last));
            for number in first_page..=last_page {
                let from = if number == first_page { first_row } else { 0 };
                let to = if number == last_page {
                    last_row
                } else {
                    PAGE - 1
                };
                let rows = (RowMask::below(to) | RowMask::one(to)) & !RowMask::below(from);
                match pages.last_mut() {
                    Some((open, mask)) if *open == number => *mask = *mask | rows,
                    _ => pages.push((number, rows)),
                }
            }
        }
        pages
    }

    /// Those of the slots that `allowed` has in their page.
    pub fn within(&self, allowed: impl Fn(usize) -> Option<RowMask>) -> SlotSet {
        let mut set = SlotSet::default();
        for (number, mask) in self.pages() {
            let mask = mask & allowed(number).unwrap_or(RowMask::NONE);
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
    pub fn new(generations: &[u32; PAGE], alive: RowMask, kind: &[String]) -> Page {
        let runs = generations.chunk_by(|a, b| a == b);
        Page {
            kind: kind.to_vec(),
            alive: Slots::of_pages([(0, alive)]),
            generations: runs.map(|run| (run[0], run.len() as u16)).collect(),
        }
    }

    /// The living rows, once the page has been checked.
    fn check(&self) -> Result<RowMask> {
        self.alive.check(1)?;
        let alive = self
            .alive
            .pages()
            .first()
            .map_or(RowMask::NONE, |page| page.1);
        let count: u64 = self.generations.iter().map(|run| u64::from(run.1)).sum();
        if count != PAGE as u64 {
            return Err(Error::new(format!(
                "it has {count} generations, not {PAGE}"
            )));
        }
        for (_, rows) in self.runs().filter(|run| run.0 == 0) {
            if let Some(row) = rows.into_iter().find(|&row| alive.has(row)) {
                return Err(Error::new(format!("row {row} is both alive and retired")));
            }
        }
        Ok(alive)
    }

    /// Each generation, with the rows that have it.
    fn runs(&self) -> impl Iterator<Item = (u32, Range<usize>)> {
        let mut end = 0;
        self.generations.iter().map(move |&(generation, length)| {
            end += usize::from(length);
            (generation, end - usize::from(length)..end)
        })
    }

    pub fn thaw(&self) -> Result<([u32; PAGE], RowMask)> {
        let (alive, mut generations) = (self.check()?, [0; PAGE]);
        (self.runs()).for_each(|(generation, rows)| generations[rows].fill(generation));
        Ok((generations, alive))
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

/// Checks the pages, and gives the living rows of each.
pub fn living_rows(pages: &[Page]) -> Result<Vec<RowMask>> {
    check_page_count(pages.len())?;
    let check = |(number, page): (usize, &Page)| {
        (page.check()).map_err(|error| error.context(format_args!("page {number}")))
    };
    pages.iter().enumerate().map(check).collect()
}

/// A snapshot that has only the entities, with no components, as if spawned in slot order.
pub fn bare_entities(pages: &[Page]) -> Result<Snapshot> {
    ordered_entities(pages, &SpawnOrder::default(), str::to_owned)
}

/// [`bare_entities`], in an order that has been checked against the pages. `rename` gives the name
/// that a component in a page's kind has now.
pub fn ordered_entities(
    pages: &[Page],
    order: &SpawnOrder,
    rename: impl Fn(&str) -> String,
) -> Result<Snapshot> {
    let (orders, next_spawn) = order.numbers(&living_rows(pages)?);
    let mut kinds = BTreeMap::<&[String], PageKind>::new();
    let mut thawed = Vec::with_capacity(pages.len());
    for (page, order) in pages.iter().zip(orders) {
        let kind = kinds.entry(&page.kind).or_insert_with(|| {
            let names = BTreeSet::from_iter(page.kind.iter().map(|name| rename(name)));
            names.into_iter().collect()
        });
        let (generations, alive) = page.thaw()?;
        thawed.push(EntityPage::new(generations, alive, kind.clone(), order).map(Arc::new));
    }
    Ok(Snapshot {
        entities: Pages::new(thawed),
        next_spawn,
        ..Snapshot::default()
    })
}
