//! What can be checked of a save with no types at hand: that its parts agree with each other.

use super::bulk::MOST_EXPANSION;
use super::slots::living_rows;
use super::{Reader, SavedColumn, SavedState, parts};
use crate::error::{Error, Result};

/// Counters this high would overflow when the world goes on. No real one comes near.
const MAX_COUNT: u64 = 1 << 62;
/// The most that values in bulk may stand for: as much as a file with tags could hold.
const MAX_FULL_SIZE: u64 = 2 << 30;

/// Names a part of a save in an error. The name may come from a file, so it is escaped.
pub fn in_context<T>(noun: &str, name: &str, result: Result<T>) -> Result<T> {
    result.map_err(|error| error.context(format_args!("{noun} `{}`", name.escape_debug())))
}

fn check_counter(name: &str, count: u64) -> Result {
    match count > MAX_COUNT {
        true => Err(Error::new(format!(
            "`{name}` is {count}, which is too large"
        ))),
        false => Ok(()),
    }
}

impl SavedState {
    pub fn check(&self) -> Result {
        let (alive, pages) = (living_rows(&self.pages)?, self.pages.len());
        check_counter("runs", self.runs)?;
        self.spawn_order.check(pages)?;
        for (name, column) in &self.components {
            in_context("component", name, column.check(&alive))?;
        }
        self.check_size()?;
        for (name, value) in &self.resources {
            in_context("resource", name, value.check(Some(1)))?;
        }
        for (name, events) in &self.events {
            in_context(
                "event",
                name,
                check_counter("first", events.first).and(events.values.check(None)),
            )?;
        }
        for (system, _, local) in parts(&self.locals) {
            in_context("system", system, local.check(Some(1)))?;
        }
        for (system, _, reader) in parts(&self.readers) {
            let checked = match reader {
                Reader::Changes { unseen: slots, .. } | Reader::Matches { matched: slots, .. } => {
                    slots.check(pages)
                }
                Reader::Removals {
                    newcomers,
                    gone,
                    values,
                    ..
                } => newcomers.check(pages).and(values.check(Some(gone.len()))),
                Reader::Events { .. } => Ok(()),
            };
            in_context("system", system, checked)?;
        }
        Ok(())
    }

    pub fn check_size(&self) -> Result {
        let total = |size: fn(&SavedColumn) -> u64| self.components.values().map(size).sum::<u64>();
        // Most saves are too small to need the count.
        let most = total(|column| column.bulk.size() as u64) * MOST_EXPANSION as u64;
        match most > MAX_FULL_SIZE && total(SavedColumn::tagged_bulk_size) > MAX_FULL_SIZE {
            true => Err(Error::new(
                "the components are larger than the limit of 2 GB when written out in full",
            )),
            false => Ok(()),
        }
    }
}
