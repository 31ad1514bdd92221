//! What can be checked of a save with no types at hand: that its parts agree with each other.

use super::slots::bare_entities;
use super::{Reader, SavedColumn, SavedState, parts};
use crate::bits::{Mask, slot_at};
use crate::error::{Error, Result};
use crate::world::snapshot::Snapshot;

/// Counters this high would overflow when the world goes on. No real one comes near.
const MAX_COUNT: u64 = 1 << 62;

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
        let (entities, pages) = (bare_entities(&self.pages)?, self.pages.len());
        check_counter("runs", self.runs)?;
        self.spawn_order.check(pages)?;
        for (name, column) in &self.components {
            in_context("component", name, check_column(column, &entities, pages))?;
        }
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
}

fn check_column(column: &SavedColumn, entities: &Snapshot, pages: usize) -> Result {
    column.holders.check(pages)?;
    column.values.check(Some(column.holders.count()))?;
    for (number, holders) in column.holders.pages() {
        let alive = entities
            .entities
            .get(number)
            .map_or(Mask::NONE, |page| page.alive);
        if let Some(row) = (holders & !alive).first() {
            return Err(Error::new(format!(
                "slot {} holds it and is not alive",
                slot_at(number, row)
            )));
        }
    }
    Ok(())
}
