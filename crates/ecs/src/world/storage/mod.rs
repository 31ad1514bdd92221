//! Component storage: one column for each type, with a bitset of the entities that hold it and
//! their values. `cells` stores resources and `Local`s.

mod access;
mod block;
mod cells;
mod column;
mod columns;
mod compact;
mod copy_fields;
mod custom;
mod editor;
mod fill;
mod layout;
mod memory;
mod ops;
mod page;
mod page_columns;
mod page_copy;
mod room;
mod settle;

pub use access::Mut;
pub use copy_fields::CopyFields;
pub use custom::{MapStorage, Storage};
pub use ops::StorageChoice;

pub(crate) use access::{ColumnView, Cursor, ReadCursor, WriteCursor};
pub(crate) use cells::{CellId, ValueCells};
pub(crate) use column::RawColumn;
pub(crate) use columns::{ColumnId, Columns, PAGES_AT_ONCE, TypedId};
pub(crate) use editor::ColumnEditor;
pub(crate) use fill::Fill;
pub(crate) use ops::{Arrangement, ColumnOps, LARGEST_SMALL, arrangement, is_small};
pub(crate) use page::StoragePage;
#[cfg(target_arch = "x86_64")]
pub(crate) use room::{EVERY_ROW, Indices};
