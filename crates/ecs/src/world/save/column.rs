//! One component type's holders and values, as a save has them. Each page is either
//! [in bulk](super::bulk) or tagged.

use super::Encoded;
use super::bulk::{Bulk, BulkPage, BulkWriter};
use super::slots::Slots;
use crate::bits::{RowMask, slot_at};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::value::Value;
use crate::value::rows::{RowTarget, Rows};
use crate::world::reflect::ComponentType;
use crate::world::snapshot::{ColumnPage, Snapshot};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A holder's slot and value, unless the column is damaged there.
pub type Entry = Result<(u32, Value)>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedColumn {
    /// Of the tagged `values`.
    pub holders: Slots,
    /// Its version is that of the `bulk` too.
    pub values: Encoded,
    /// The other pages. Formats 1 and 2 have none.
    #[serde(default, skip_serializing_if = "Bulk::is_empty")]
    pub bulk: Bulk,
}

impl SavedColumn {
    /// The pages ascend. `fetch` gives one of them, or `None` if it has put its values in the target.
    pub fn of_pages(
        ty: ComponentType,
        pages: &[(usize, RowMask)],
        allows_bulk: bool,
        fetch: impl Fn(usize, RowTarget) -> Option<Arc<ColumnPage>>,
    ) -> Result<Self> {
        let (data, rows) = (ty.data(), ty.0.rows.as_ref().filter(|_| allows_bulk));
        let (mut bulk, mut tagged) = (BulkWriter::default(), Vec::new());
        let mut values = Encoded::new(data.version(), 0, |encoder| {
            for (place, &(number, holders)) in pages.iter().enumerate() {
                let Some(page) = fetch(number, bulk.target(holders)) else {
                    bulk.pack(number, holders);
                    continue;
                };
                let left = pages.len() - place - 1;
                let pushed = rows.and_then(|it| bulk.push((data, it), (number, &page), left));
                if pushed.is_none() {
                    (data.saved().encode_list)(&*page.values, encoder)?;
                    tagged.push((number, page.holders));
                    // Later pages are about as long as the first, so the bytes need not grow and move.
                    if tagged.len() == 1 {
                        encoder.reserve(encoder.bytes().len().min(1 << 16) * left);
                    }
                }
            }
            Ok(())
        })?;
        let (holders, bulk) = (Slots::of_pages(tagged), bulk.finish());
        values.count = holders.count();
        Ok(Self {
            holders,
            values,
            bulk,
        })
    }

    pub fn of_values(version: u32, values: &BTreeMap<Entity, impl Serialize>) -> Result<Self> {
        Self::of_entries(version, values.iter().map(|it| Ok((it.0.slot, it.1))))
    }

    /// A column with tags. The slots ascend.
    pub fn of_entries(
        version: u32,
        mut entries: impl Iterator<Item = Result<(u32, impl Serialize)>>,
    ) -> Result<Self> {
        let mut holders = Slots::default();
        let mut values = Encoded::new(version, 0, |encoder| {
            entries.try_for_each(|entry| {
                let (slot, value) = entry?;
                holders.push(slot);
                Ok(encoder.encode(&value)?)
            })
        })?;
        values.count = holders.count();
        Ok(Self {
            holders,
            values,
            bulk: Bulk::default(),
        })
    }

    /// A column of just this one of its bulk pages, with tags.
    pub fn with_tags(&self, page: &BulkPage) -> Result<Self> {
        let values = Encoded::new(self.values.version, page.holders.count(), |encoder| {
            let mut rows = Rows::default();
            page.unpack(&mut rows);
            Ok(page.shape.encode_rows(rows.bytes(), encoder)?)
        })?;
        Ok(Self {
            holders: Slots::of_pages([(page.number, page.holders)]),
            values,
            bulk: Bulk::default(),
        })
    }

    /// A copy with only the holders whose slots `keeps` picks.
    pub fn filtered(&self, keeps: impl Fn(u32) -> bool, allows_bulk: bool) -> Result<Self> {
        let is_kept = |entry: &Entry| entry.as_ref().map_or(true, |entry| keeps(entry.0));
        let version = self.values.version;
        if !allows_bulk {
            return Self::of_entries(version, self.entries().filter(is_kept));
        }
        Ok(Self {
            bulk: self.bulk.filtered(&keeps)?,
            ..Self::of_entries(version, self.tagged_entries().filter(is_kept))?
        })
    }

    /// The holders of the tagged values, who are alive in `entities`.
    pub fn owners(&self, entities: &Snapshot) -> impl Iterator<Item = Entity> {
        self.holders.iter().filter_map(|slot| entities.owner(slot))
    }

    /// Every holder's slot and value, in slot order. It holds a page of values at most, as they may
    /// take hundreds of times the memory that they are stored in.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        let bulk =
            self.bulk
                .pages()
                .flat_map(|page| match page.and_then(|page| self.with_tags(&page)) {
                    Ok(part) => Vec::from_iter(part.tagged_entries()),
                    Err(error) => vec![Err(error)],
                });
        merged(self.tagged_entries(), bulk)
    }

    fn tagged_entries(&self) -> impl Iterator<Item = Entry> {
        let mut slots = self.holders.iter();
        self.values.iter().map(move |value| {
            value.map(|value| (slots.next().expect("`check` has counted"), value))
        })
    }

    /// Refuses holders that are not alive or are there twice, and values that are too few. `alive`
    /// has a mask for each page.
    pub fn check(&self, alive: &[RowMask]) -> Result {
        self.holders.check(alive.len())?;
        self.values.check(Some(self.holders.count()))?;
        let (mut pages, mut floor) = (self.holders.pages(), 0);
        let tagged = pages.len();
        for page in self.bulk.pages() {
            let (number, holders) = page.map(|page| (page.number, page.holders))?;
            let is_tagged = (pages[..tagged].binary_search_by_key(&number, |it| it.0)).is_ok();
            if is_tagged || !(floor..alive.len()).contains(&number) {
                let message = format!("page {number} is out of order or out of range");
                return Err(Error::new(message));
            }
            pages.push((number, holders));
            floor = number + 1;
        }
        for (number, holders) in pages {
            if let Some(row) = (holders & !alive[number]).first() {
                let slot = slot_at(number, row);
                return Err(Error::new(format!("slot {slot} holds it and is not alive")));
            }
        }
        Ok(())
    }

    /// The fewest bytes that the bulk pages would be with tags.
    pub fn tagged_bulk_size(&self) -> u64 {
        let size = |page: BulkPage| (page.holders.count() * page.shape.least_tagged_size()) as u64;
        self.bulk.pages().flatten().map(size).sum()
    }
}

/// The entries of both lists. Where both have a slot, the first wins.
pub fn merged(
    a: impl Iterator<Item = Entry>,
    b: impl Iterator<Item = Entry>,
) -> impl Iterator<Item = Entry> {
    by_slot(a, b).map(|pair| pair.map(|(slot, a, b)| (slot, a.or(b).expect("one has the slot"))))
}

/// Each slot that either list has, with its value in both. The slots ascend.
pub fn by_slot(
    a: impl Iterator<Item = Entry>,
    b: impl Iterator<Item = Entry>,
) -> impl Iterator<Item = Result<(u32, Option<Value>, Option<Value>)>> {
    let (mut a, mut b) = (a.peekable(), b.peekable());
    // An error comes before any slot.
    let slot_of = |entry: &Entry| entry.as_ref().map_or(0, |entry| entry.0);
    std::iter::from_fn(move || {
        let slot = a.peek().into_iter().chain(b.peek()).map(slot_of).min()?;
        let is_next = |entry: &Entry| slot_of(entry) == slot;
        let value = |entry: Option<Entry>| entry.transpose().map(|it| it.map(|entry| entry.1));
        let (a, b) = (value(a.next_if(is_next)), value(b.next_if(is_next)));
        Some(a.and_then(|a| Ok((slot, a, b?))))
    })
}
