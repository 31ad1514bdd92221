//! Values that are all built alike, as one [`RowShape`] and a *row* of bare numbers for each.
//!
//! The tagged form spends most of its time and much of its room on saying what each number is. A
//! shape says that once. Rows still go through the type's own `Serialize` and `Deserialize`, but with
//! so little to do at each step that, for a plain struct, the compiler leaves about a copy.
//!
//! A value that does not fit is no error here. The caller then uses the tagged form, which can hold
//! anything, and which reports real errors.

mod read;
mod shape;
mod write;

pub use read::CheckedNames;
pub use shape::{RowField, RowShape};

use serde::Serialize;
use serde::de::DeserializeOwned;
use std::any::Any;
use std::fmt;

/// The most bytes in a shape, and in a row.
const MAX_BYTES: usize = 1024;

/// A row, and whatever follows it. Each struct or tuple takes its offset modulo `MAX_BYTES`, which
/// changes no valid one. The compiler then knows that its fields are inside, and checks no bounds.
type Window = [u8; 2 * MAX_BYTES];

/// A buffer of rows has this many bytes after the last, so that each row starts a [`Window`].
const PADDING: usize = size_of::<Window>();

type AnyList = Box<dyn Any + Send + Sync>;

/// A buffer for rows.
#[derive(Default)]
pub struct Rows {
    padded: Vec<u8>,
    length: usize,
}

impl Rows {
    /// Makes it hold so many rows, of any bytes.
    pub fn resize(&mut self, count: usize, shape: &RowShape) -> &mut [u8] {
        self.length = count * shape.row_size();
        (self.padded).resize(self.padded.len().max(self.length + PADDING), 0);
        &mut self.padded[..self.length]
    }

    /// Drops each row for which `keeps` gives `false`.
    pub fn retain(&mut self, shape: &RowShape, keeps: impl Iterator<Item = bool>) {
        let size = shape.row_size();
        self.length = 0;
        for (place, _) in keeps.enumerate().filter(|row| row.1) {
            (self.padded).copy_within(place * size..(place + 1) * size, self.length);
            self.length += size;
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.padded[..self.length]
    }
}

/// Rows that may be filled with a page's values, if those have this shape.
pub type RowTarget<'a> = Option<(&'a RowShape, &'a mut Rows)>;

/// Fills the rows with these values, if they all have the shape.
pub type WriteSlice<T> = fn(&[T], &RowShape, &mut Rows) -> Option<()>;

/// Turns a `Vec` of one type into rows, and back.
#[derive(Clone, Copy)]
pub struct RowCodec {
    write: fn(&dyn Any, &RowShape, &mut Rows) -> Option<()>,
    read: fn(&Rows, &RowShape, &mut CheckedNames) -> Option<AnyList>,
}

/// A type that owns memory or has no size has none. Its values would seldom fit one shape, and the
/// code for it would take time to compile.
const fn has_rows<T>() -> bool {
    !std::mem::needs_drop::<T>() && size_of::<T>() > 0
}

impl RowCodec {
    pub const fn of<T: Serialize + DeserializeOwned + Send + Sync + 'static>() -> Option<Self> {
        if !has_rows::<T>() {
            return None;
        }
        Some(Self {
            write: write::write_rows::<T>,
            read: read::read_rows::<T>,
        })
    }

    /// [`write`](Self::write), for values that are not in a `Vec`.
    pub const fn slice_writer<T: Serialize>() -> Option<WriteSlice<T>> {
        match has_rows::<T>() {
            true => Some(write::write_slice::<T>),
            false => None,
        }
    }

    /// Fills `rows` with a list's values, if they all have this shape.
    pub fn write(&self, list: &dyn Any, shape: &RowShape, rows: &mut Rows) -> Option<()> {
        (self.write)(list, shape, rows)
    }

    /// The list of values that these rows hold, if the type asks for exactly this shape.
    pub fn read(&self, rows: &Rows, shape: &RowShape, names: &mut CheckedNames) -> Option<AnyList> {
        (self.read)(rows, shape, names)
    }
}

/// A value does not have the shape. It needs no details, as no one is told.
#[derive(Debug)]
struct Misfit;

type Result<T = ()> = std::result::Result<T, Misfit>;

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the value has another shape")
    }
}

impl std::error::Error for Misfit {}

impl serde::ser::Error for Misfit {
    fn custom<T>(_: T) -> Self {
        Misfit
    }
}

impl serde::de::Error for Misfit {
    fn custom<T>(_: T) -> Self {
        Misfit
    }
}
