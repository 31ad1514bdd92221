//! Where components live: one column for each type, of a bitset and the values.

mod access;
mod cells;
mod column;
mod columns;
mod custom;
mod editor;
mod fill;
mod memory;
mod ops;
mod page;
mod page_copy;
mod residents;

pub use access::Mut;
pub use custom::{MapStorage, Storage};
pub use ops::StorageChoice;

pub(crate) use access::{Cursor, ReadCursor, WriteCursor};
pub(crate) use cells::{CellId, Cells};
pub(crate) use column::RawColumn;
pub(crate) use columns::{ColumnId, Columns, PAGES_AT_ONCE, TypedId};
pub(crate) use editor::Editor;
pub(crate) use fill::Fill;
pub(crate) use ops::{Arrangement, ColumnOps, arrangement};
pub(crate) use page::Page;
