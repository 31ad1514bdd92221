//! One component type's holders and values, as a save has them. Each page is either
//! [in bulk](super::bulk) or tagged.

use super::Encoded;
use super::bulk::{Bulk, BulkPage, BulkWriter};
use super::slots::Slots;
use crate::bits::{Mask, slot_at};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::value::Value;
use crate::value::rows::Rows;
use crate::world::reflect::ComponentType;
use crate::world::snapshot::{ColumnPage, Snapshot};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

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
    /// The pages ascend.
    pub fn of_pages(
        ty: ComponentType,
        mut pages: impl ExactSizeIterator<Item = (usize, Arc<ColumnPage>)>,
        allows_bulk: bool,
    ) -> Result<Self> {
        let (data, rows) = (ty.data(), ty.0.rows.as_ref().filter(|_| allows_bulk));
        let (mut bulk, mut tagged) = (BulkWriter::default(), Vec::new());
        let mut values = Encoded::new(data.version(), 0, |encoder| {
            while let Some((number, page)) = pages.next() {
                let pushed =
                    rows.and_then(|it| bulk.push((data, it), (number, &page), pages.len()));
                if pushed.is_none() {
                    (data.saved().encode_list)(&*page.values, encoder)?;
                    tagged.push((number, page.holders));
                    // Later pages are about as long as the first, so the bytes need not grow and move.
                    if tagged.len() == 1 {
                        encoder.reserve(encoder.bytes().len().min(1 << 16) * pages.len());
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
        let mut holders = Slots::default();
        values.keys().for_each(|entity| holders.push(entity.slot));
        Ok(Self {
            holders,
            values: Encoded::of(version, &Vec::from_iter(values.values()))?,
            bulk: Bulk::default(),
        })
    }

    /// A column of just these of its bulk pages, with tags.
    pub fn with_tags(&self, pages: &[BulkPage]) -> Result<Self> {
        let holders = Slots::of_pages(pages.iter().map(|page| (page.number, page.holders)));
        let values = Encoded::new(self.values.version, holders.count(), |encoder| {
            let mut rows = Rows::default();
            for page in pages {
                page.unpack(&mut rows);
                page.shape.encode_rows(rows.bytes(), encoder)?;
            }
            Ok(())
        })?;
        Ok(Self {
            holders,
            values,
            bulk: Bulk::default(),
        })
    }

    /// The holders of the tagged values, who are alive in `entities`.
    pub fn owners(&self, entities: &Snapshot) -> impl Iterator<Item = Entity> {
        self.holders.iter().filter_map(|slot| entities.owner(slot))
    }

    /// Every holder and its value, in slot order.
    pub fn entries(&self, entities: &Snapshot) -> Result<Vec<(Entity, Value)>> {
        let bulk = self.with_tags(&self.bulk.pages().collect::<Result<Vec<_>>>()?)?;
        let mut entries = Vec::new();
        for part in [self, &bulk] {
            entries.extend(part.owners(entities).zip(part.values.values()?));
        }
        entries.sort_by_key(|entry| entry.0);
        Ok(entries)
    }

    /// Refuses holders that are not alive or are there twice, and values that are too few. `alive`
    /// has a mask for each page.
    pub fn check(&self, alive: &[Mask]) -> Result {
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

    /// About how many bytes the bulk pages would be with tags.
    pub fn full_bulk_size(&self) -> u64 {
        let size = |page: BulkPage| (page.holders.count() * page.shape.full_size()) as u64;
        self.bulk.pages().flatten().map(size).sum()
    }
}
