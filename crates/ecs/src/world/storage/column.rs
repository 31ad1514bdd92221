//! The column of one component type: which entities hold it (its *holders*), and their values, page
//! by page.
//!
//! The invariant behind every proof here: a row's bit is set exactly when its value is initialised.
//! A page with any bit set is *open*: its `values` is not null, and it is listed in the column's
//! `summary` and in the world's `PageColumns`.
#![allow(unsafe_code)]

use super::custom::ErasedStorage;
use super::memory::{self, Slabs};
use super::ops::is_arranged;
use super::page::{CLOSED, StoragePage, insert_packed, remove_packed};
use super::page_columns::PageColumns;
use super::{Arrangement, ColumnId};
use crate::bits::{IndexSet, RowMask, WORDS, locate, slot_at};
use crate::entity::Entity;
use crate::panics::Panics;
use crate::world::changes::Watch;
use crate::world::declare::Readable;
use crate::world::reflect::ComponentType;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::sync::Arc;

pub struct RawColumn {
    pub(super) pages: Vec<StoragePage>,
    summary: IndexSet,
    /// Goes up whenever a holder comes or goes, or a value moves other than in a custom storage.
    pub(super) revision: u64,
    /// Present once some system reacts to this type.
    watch: Option<Box<Watch>>,
    /// Whether clearing a value's bit is all that it takes to remove it.
    plain: bool,
    /// Whether its pages are packed after despawns, which they are once a system may loop over them.
    pub(super) settles: bool,
    /// The revision at which `compact` last looked at it, and how often it has since.
    pub(super) looked_at: (u64, u8),
    id: ColumnId,
    pub(super) ty: ComponentType,
    pub(super) slabs: Slabs,
    custom: Option<Box<dyn ErasedStorage>>,
}

// SAFETY: its raw pointers are to memory that it owns, which holds components, and those are
// `Send`.
unsafe impl Send for RawColumn {}
// SAFETY: the components behind its raw pointers are `Sync`, and writing one through `&self` is
// unsafe and needs a claim. The slabs change only through `&mut self`.
unsafe impl Sync for RawColumn {}

impl RawColumn {
    pub fn new(id: ColumnId, ty: ComponentType) -> Self {
        let ops = &ty.0.ops;
        let in_place = matches!(ops.arrangement, Arrangement::Tag | Arrangement::Slots);
        Self {
            pages: Vec::new(),
            summary: IndexSet::EMPTY,
            revision: 0,
            watch: None,
            plain: in_place && !ops.needs_drop,
            settles: false,
            looked_at: (0, 0),
            id,
            ty,
            slabs: Slabs::default(),
            custom: ops.create_custom.map(|create| create()),
        }
    }

    #[inline(always)]
    pub fn ty(&self) -> ComponentType {
        self.ty
    }

    /// The open pages.
    #[inline(always)]
    pub fn summary(&self) -> &IndexSet {
        &self.summary
    }

    #[inline(always)]
    pub fn revision(&self) -> u64 {
        self.revision
    }

    #[inline(always)]
    pub fn page(&self, page: usize) -> &StoragePage {
        self.pages.get(page).unwrap_or(&CLOSED)
    }

    #[inline(always)]
    pub fn has(&self, slot: u32) -> bool {
        let (page, row) = locate(slot);
        self.pages
            .get(page)
            .is_some_and(|page| page.holders.has(row))
    }

    pub fn slots(&self) -> impl Iterator<Item = u32> {
        let slots = |page| {
            let rows = self.page(page).holders.rows();
            rows.map(move |row| slot_at(page, row))
        };
        self.summary.iter().flat_map(slots)
    }

    /// How many entities hold the component.
    pub fn holder_count(&self) -> usize {
        self.pages.iter().map(|page| page.holders.count()).sum()
    }

    /// The memory of its pages and values, less what the values own.
    pub fn bytes(&self) -> usize {
        let ops = &self.ty.0.ops;
        let capacities = self.pages.iter().map(|page| self.own_capacity(page));
        let outside_slabs = match ops.arrangement {
            Arrangement::Custom => self.holder_count(),
            _ => capacities.sum(),
        };
        let rooms = self.pages.iter().flat_map(|page| &page.room);
        let shares = rooms.map(|room| size_of_val(&**room) / Arc::strong_count(room));
        let rooms: usize = shares.sum();
        size_of_val(&*self.pages) + self.slabs.bytes() + outside_slabs * ops.layout.size() + rooms
    }

    /// The numbers of the pages written since their dirty flags were cleared, ascending.
    pub fn dirty_pages(&self) -> Vec<usize> {
        let pages = self.pages.iter().enumerate();
        (pages.filter_map(|(number, page)| page.is_dirty().then_some(number))).collect()
    }

    pub(super) fn clear_dirty(&mut self, numbers: &[usize]) {
        for &number in numbers {
            if let Some(page) = self.pages.get_mut(number) {
                (*page.dirty.get_mut(), page.is_ready) = (false, false);
            }
        }
    }

    #[inline(always)]
    pub fn watch(&self) -> Option<&Watch> {
        self.watch.as_deref()
    }

    pub fn started_watch(&self) -> &Watch {
        self.watch()
            .expect("binding a reader starts its column's watch")
    }

    pub fn start_watch(&mut self) -> &mut Watch {
        self.plain = false;
        self.pages.iter_mut().for_each(|page| page.is_ready = false);
        let watch = self.watch.get_or_insert_default();
        watch.fit_pages(self.pages.len());
        watch
    }

    /// Gives the entity a value, and returns the one it had, for the caller to drop once the
    /// column is whole again.
    ///
    /// # Safety
    /// The column holds `T`.
    #[inline(always)]
    pub unsafe fn put<T: Readable>(
        &mut self,
        entity: Entity,
        value: T,
        page_columns: &PageColumns,
    ) -> Option<T> {
        let (number, row) = locate(entity.slot);
        // SAFETY: the caller promises that the column holds `T`. A ready page has room for every row
        // at its own index, or is a tag's and an aligned address. The row has a value if its bit is
        // set, and `&mut self` rules out other borrows of it.
        unsafe {
            let Some(page) = self.pages.get_mut(number).filter(|page| page.is_ready) else {
                std::hint::cold_path();
                return self.put_out_of_line(entity, value, page_columns);
            };
            let place = page.values.cast::<T>().add(row);
            if page.holders.has(row) {
                return Some(place.replace(value));
            }
            page.holders.set(row);
            place.write(value);
        }
        self.revision += 1;
        None
    }

    /// [`put`](Self::put) for any page. It is not inlined, so that a type's callers share one copy.
    ///
    /// # Safety
    /// The column holds `T`.
    #[inline(never)]
    pub unsafe fn put_out_of_line<T: Readable>(
        &mut self,
        entity: Entity,
        value: T,
        page_columns: &PageColumns,
    ) -> Option<T> {
        let (number, row) = locate(entity.slot);
        // Also for a value that is only replaced: a revision too many does no harm.
        self.revision += 1;
        let index = match self.page(number).is_ready {
            true => row,
            false => self.make_room_for(number, row, page_columns),
        };
        let page = &mut self.pages[number];
        *page.dirty.get_mut() = true;
        if page.holders.has(row) {
            let cursor = self.view().write_page::<T>(number, row);
            // SAFETY: the bit is set, so the row holds a value, which the caller promises is a `T`.
            // `&mut self` rules out other borrows of it.
            return Some(unsafe { cursor.address_mut::<T>(row).replace(value) });
        }
        if const { is_arranged::<T>(Arrangement::Packed) } {
            // SAFETY: the caller promises that the column holds `T`, which is packed. The page was
            // opened above, and the row's bit is clear.
            unsafe { insert_packed(page, row, value) };
        } else if const { is_arranged::<T>(Arrangement::Custom) } {
            let value = ManuallyDrop::new(value);
            // SAFETY: the caller promises that the column holds `T`, so its storage was made for
            // `T`. The storage takes the value over, and `ManuallyDrop` keeps it from being dropped
            // here.
            unsafe {
                self.custom_storage_mut()
                    .insert(entity.slot, (&raw const value).cast())
            };
            self.pages[number].holders.set(row);
        } else {
            // SAFETY: the caller promises that the column holds `T`. The row is vacant and has room at
            // `index`. A tag has no size, and its page is an aligned address.
            unsafe { page.values.cast::<T>().add(index).write(value) };
            page.holders.set(row);
        }
        if let Some(watch) = &mut self.watch {
            watch.inserted(entity);
        }
        None
    }

    /// # Safety
    /// The column holds `T`.
    #[inline(always)]
    pub unsafe fn take<T: Readable>(
        &mut self,
        entity: Entity,
        page_columns: &PageColumns,
    ) -> Option<T> {
        let (number, row) = locate(entity.slot);
        let page = (self.pages.get_mut(number)).filter(|page| page.holders.has(row))?;
        *page.dirty.get_mut() = true;
        page.settled_whole = 0;
        self.revision += 1;
        // The bit goes first: whatever panics after this, the value is not reached again.
        let emptied = page.holders.unset(row);
        let value = if const { is_arranged::<T>(Arrangement::Packed) } {
            // SAFETY: the caller promises that the column holds `T`, which is packed. The row's bit
            // was just cleared, and its value is still in the page.
            unsafe { remove_packed(page, row) }
        } else if const { is_arranged::<T>(Arrangement::Custom) } {
            let mut value = MaybeUninit::<T>::uninit();
            // SAFETY: the caller promises that the column holds `T`, so its storage was made for
            // `T`. `remove` fills `value` unless it panics.
            unsafe {
                self.custom_storage_mut()
                    .remove(entity.slot, value.as_mut_ptr().cast());
                value.assume_init()
            }
        } else {
            let place = match size_of::<T>() {
                0 => page.values.cast(),
                _ => page.origin_for::<T>(row).wrapping_add(row),
            };
            // SAFETY: the bit was set, so the row holds a value at that place, which the caller
            // promises is a `T`. The bit is clear now, so it is not read again. A tag's page is an
            // aligned address.
            unsafe { place.read() }
        };
        if emptied {
            self.close(number, page_columns);
        }
        if let Some(watch) = &mut self.watch {
            watch.removed(entity, &value);
        }
        Some(value)
    }

    /// [`take`](Self::take), not inlined, so that a type's `ColumnOps` share one copy of it.
    ///
    /// # Safety
    /// The column holds `T`.
    #[inline(never)]
    pub unsafe fn take_out_of_line<T: Readable>(
        &mut self,
        entity: Entity,
        page_columns: &PageColumns,
    ) -> Option<T> {
        // SAFETY: the caller promises that the column holds `T`.
        unsafe { self.take(entity, page_columns) }
    }

    /// Whether the column is *plain*: inserting or removing a value takes only its bytes and its
    /// bit. That is so for tags and `slots` storage, if the type has no drop and no system reacts
    /// to it.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.plain
    }

    /// # Safety
    /// The column is plain, the page is open, and each row's value was written.
    #[inline(always)]
    pub unsafe fn add_holders(&mut self, number: usize, rows: RowMask) {
        let page = &mut self.pages[number];
        self.revision += u64::from(!(rows & !page.holders).is_empty());
        page.holders = page.holders | rows;
        *page.dirty.get_mut() = true;
    }

    /// Removes these rows' values from a plain column.
    #[inline(always)]
    pub fn forget_rows(&mut self, number: usize, rows: RowMask, page_columns: &PageColumns) {
        debug_assert!(self.plain);
        let page = &mut self.pages[number];
        let loses_any = !(page.holders & rows).is_empty();
        *page.dirty.get_mut() |= loses_any;
        self.revision += u64::from(loses_any);
        (page.holders, page.settled_whole) = (page.holders & !rows, 0);
        if page.holders.is_empty() {
            self.close(number, page_columns);
        }
    }

    /// [`forget_rows`](Self::forget_rows) for one row, and tells whether it could. It cannot in a column
    /// that is not plain, or for the last holder in a word of the mask, after which the page may close.
    ///
    /// It does not branch on whether the row is a holder, which for a tag is a coin toss.
    #[inline(always)]
    pub fn forget_row(&mut self, number: usize, row: usize) -> bool {
        let Some(page) = self.pages.get_mut(number).filter(|_| self.plain) else {
            return false;
        };
        let (word, bit) = (row / 64 % WORDS, 1 << (row % 64));
        let bits = page.holders.0[word];
        if bits == bit {
            return false;
        }
        page.holders.0[word] = bits & !bit;
        *page.dirty.get_mut() |= bits & bit != 0;
        self.revision += u64::from(bits & bit != 0);
        true
    }

    /// Makes room for the rows below `end` in a page of a plain column, so that the index of each is
    /// its row. Marks the page dirty, and returns the address of its values.
    #[inline(always)]
    pub(super) fn opened(
        &mut self,
        number: usize,
        end: usize,
        page_columns: &PageColumns,
    ) -> *mut u8 {
        if !self.page(number).is_ready {
            self.make_room_below(number, end, page_columns);
        }
        self.pages[number].values
    }

    /// Lists the page as open, if it is not. With default storage the caller then gives it a block.
    pub(super) fn open(&mut self, number: usize, page_columns: &PageColumns) -> &mut StoragePage {
        if self.page(number).values.is_null() {
            page_columns.add(number, self.id.index());
            if number >= self.pages.len() {
                self.pages.resize_with(number + 1, StoragePage::closed);
                if let Some(watch) = &mut self.watch {
                    watch.fit_pages(number + 1);
                }
            }
            self.summary.insert(number);
            self.pages[number].values = memory::aligned_address(self.ty.0.ops.layout);
        }
        &mut self.pages[number]
    }

    /// Frees the memory of a page that has no holder.
    #[cold]
    fn close(&mut self, number: usize, page_columns: &PageColumns) {
        page_columns.remove(number, self.id.index());
        self.summary.remove(number);
        let page = std::mem::replace(&mut self.pages[number], StoragePage::closed());
        let ops = &self.ty.0.ops;
        if self.own_capacity(&page) > 0 {
            // SAFETY: only a page of a type with a size has a capacity, and a block of its own came
            // from `memory` with this layout and that capacity.
            unsafe { memory::resize_block(page.values, ops.layout, page.capacity.into(), 0) };
        } else if ops.arrangement == Arrangement::Slots && page.capacity == 0 {
            self.slabs.give_back(page.values);
        }
        page_columns.rooms.give_back(page.room);
    }

    /// How many values fit in the page's block if that is an allocation of its own, and else 0.
    pub(super) fn own_capacity(&self, page: &StoragePage) -> usize {
        if self.settles {
            0
        } else {
            page.capacity.into()
        }
    }

    /// Drops the entity's value, if it has one.
    #[inline]
    pub fn discard(&mut self, entity: Entity, page_columns: &PageColumns) {
        // SAFETY: `ops` belongs to this column's type, so the column holds the type that `discard` was
        // made for.
        unsafe { (self.ty.0.ops.discard)(self, entity, page_columns) }
    }

    /// Drops every value as the world ends.
    pub fn drop_values(&mut self, page_columns: &PageColumns, panics: &mut Panics) {
        panics.catch(|| drop(self.watch.take()));
        let ops = &self.ty.0.ops;
        for number in std::mem::take(&mut self.summary).iter() {
            if ops.needs_drop {
                // From the end, so that a packed page moves nothing.
                let rows = Vec::from_iter(self.pages[number].holders.rows());
                for &row in rows.iter().rev() {
                    let slot = slot_at(number, row);
                    let generation = std::num::NonZeroU32::MIN;
                    let entity = Entity { slot, generation };
                    panics.catch(|| self.discard(entity, page_columns));
                }
            } else if self.pages[number].capacity > 0 {
                self.close(number, page_columns);
            }
        }
    }

    pub(super) fn custom_storage(&self) -> &dyn ErasedStorage {
        self.custom
            .as_deref()
            .expect("a custom column has a storage")
    }

    fn custom_storage_mut(&mut self) -> &mut dyn ErasedStorage {
        self.custom
            .as_deref_mut()
            .expect("a custom column has a storage")
    }
}
