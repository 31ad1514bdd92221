//! Copies one page of a column out to a snapshot, and back.
#![allow(unsafe_code)]

use super::layout::MOST_RARE;
use super::ops::may_be_rare;
use super::page_columns::PageColumns;
use super::{RawColumn, StoragePage};
use crate::bits::{Bits, PAGE, RowMask, slot_at};
use crate::entity::EntityTable;
use crate::value::rows::RowTarget;
use crate::world::declare::Readable;
use crate::world::reflect::{AnyValue, Copier};
use std::any::Any;
use std::slice;

/// A page's holders, and a `Vec` of their values.
pub type PageContents<'a> = (RowMask, &'a dyn Any);

#[inline(always)]
fn copier<T: Readable>() -> Copier<T> {
    const { T::DECLARATION.1 }.expect("only saved types are copied")
}

/// Whether the page has values, and they lie side by side from its start.
#[inline(always)]
fn is_one_slice<T: Readable>(page: &StoragePage) -> bool {
    !page.holders.is_empty() && page.is_compact::<T>(page.holders)
}

/// The page's values, as a `Vec<T>`. `None` if they have gone straight to `target` instead.
///
/// # Safety
/// The column holds `T`, and nothing is writing it.
pub unsafe fn copy<T: Readable>(
    column: &RawColumn,
    number: usize,
    target: RowTarget,
) -> Option<AnyValue> {
    let holders = column.page(number).holders;
    let (cursor, copier) = (column.view().read_page::<T>(number, holders), copier::<T>());
    let len = holders.count();
    if is_one_slice::<T>(column.page(number)) {
        // SAFETY: by `is_one_slice`, the page is open and holds `len` values from its start. The
        // caller promises that they are of `T`, and that nothing writes them.
        let values = unsafe { slice::from_raw_parts(cursor.values(), len) };
        return match target.and_then(|(shape, rows)| copier.to_rows?(values, shape, rows)) {
            Some(()) => None,
            None => Some(Box::new((copier.to_vec)(values))),
        };
    }
    let mut values = Vec::<T>::with_capacity(len);
    holders.rows().for_each(|row| {
        // SAFETY: the row is a holder of this page, so its value is initialised. The caller
        // promises that it is a `T`, and that nothing writes it.
        values.push((copier.clone)(unsafe { &*cursor.address(row) }));
    });
    Some(Box::new(values))
}

/// Makes the page hold just `contents`, or nothing. Watchers see inserts, writes and removals.
///
/// # Safety
/// The column holds `T`.
pub unsafe fn overwrite<T: Readable>(
    column: &mut RawColumn,
    number: usize,
    contents: Option<PageContents>,
    entities: &EntityTable,
    page_columns: &PageColumns,
) {
    let (holders, values) = contents.map_or((RowMask::NONE, &[][..]), |(holders, values)| {
        (
            holders,
            values
                .downcast_ref::<Vec<T>>()
                .expect("a page goes back to its type's column"),
        )
    });
    // Queries rely on every holder being alive.
    assert!(
        (holders & !*entities.alive().mask(number)).is_empty() && holders.count() == values.len()
    );
    let (now, copier) = (column.page(number).holders, copier::<T>());
    if now == holders && is_one_slice::<T>(column.page(number)) {
        let start = column.view().write_page::<T>(number, holders).values_mut();
        // SAFETY: the holders are unchanged and were counted above, so by `is_one_slice` the page
        // holds `values.len()` values from its start. The caller promises that they are of `T`, and
        // the column is borrowed mutably.
        return (copier.assign)(
            unsafe { slice::from_raw_parts_mut(start, values.len()) },
            values,
        );
    }
    let is_rare = may_be_rare::<T>() && values.len() <= MOST_RARE;
    if column.is_plain() && !holders.is_empty() && !is_rare {
        // The old values go first, so that none of them has to move.
        if !now.is_empty() {
            column.forget_rows(number, RowMask::ALL, page_columns);
        }
        let start = column.opened(number, PAGE, page_columns).cast::<T>();
        let is_settled = column.settles && holders == *entities.alive().mask(number);
        if is_settled {
            let rooms = &page_columns.rooms;
            column.pages[number].set_room(rooms.of(holders), rooms);
        }
        // SAFETY: the caller promises that the column holds `T`. The page is empty and its block
        // fits every row. A holder's index is its rank if the page is settled or full, and else its
        // row. The bits are set only once their rows are written.
        return unsafe {
            let write = |(index, value)| start.add(index).write((copier.clone)(value));
            match is_settled || holders.is_full() {
                true => values.iter().enumerate().for_each(write),
                false => holders.rows().zip(values).for_each(write),
            }
            column.add_holders(number, holders);
        };
    }
    let owner = |row| entities.handle(slot_at(number, row));
    for row in (now & !holders).rows() {
        column.discard(owner(row), page_columns);
    }
    for (row, value) in holders.rows().zip(values) {
        // SAFETY: the caller promises that the column holds `T`.
        unsafe { column.put_out_of_line(owner(row), (copier.clone)(value), page_columns) };
    }
}
