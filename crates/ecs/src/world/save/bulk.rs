//! The pages of a column whose values all have one [`RowShape`], stored field by field with no tags.
//!
//! Most fields of most components are the same for many neighbours, so a page stores such a field
//! once. Saves hold these bytes, so their layout may not change.
//!
//! | bytes | a page has, little-endian |
//! |---|---|
//! | 4 | its number |
//! | 1 | the index of its shape |
//! | 32 | a bit for each row that is a holder |
//! | a bit for each field, rounded up | whether the field varies |
//! | the rest | each field in turn: every holder's number if it varies, and otherwise one. If all vary, the rows as they are |

use super::encoded::shared_bytes;
use crate::bits::{RowMask, SetBits, WORDS, slot_at};
use crate::error::{Error, Result};
use crate::value::rows::{CheckedNames, RowCodec, RowField, RowShape, RowTarget, Rows};
use crate::value::{Decoder, Encoder};
use crate::world::reflect::{AnyValue, DataType};
use crate::world::snapshot::ColumnPage;
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::sync::Arc;

/// A page with fewer holders is as small and as quick with tags.
const FEWEST_HOLDERS: usize = 8;
/// Each value stores a byte for every so many that it stands for, so that a small file cannot be
/// huge in memory.
pub const MOST_EXPANSION: usize = 64;
/// And a byte for every so many of its tokens, which take far more memory than their size.
const MOST_TOKENS: usize = 8;
/// How many bytes of rows are compared at once.
const LANE: usize = 64;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bulk {
    shapes: Vec<RowShape>,
    #[serde(with = "shared_bytes")]
    pages: Arc<Vec<u8>>,
}

pub struct BulkPage<'a> {
    pub number: usize,
    pub holders: RowMask,
    pub shape: &'a RowShape,
    shape_index: usize,
    /// A bit for each field.
    varies: &'a [u8],
    numbers: &'a [u8],
}

/// The fewest bytes that a page stores for each holder.
fn least_stored(shape: &RowShape) -> usize {
    (shape.full_size().div_ceil(MOST_EXPANSION)).max(shape.token_count().div_ceil(MOST_TOKENS))
}

/// Each field of a shape, with its bit.
fn fields<'a>(
    shape: &'a RowShape,
    bits: &'a [u8],
) -> impl Iterator<Item = (RowField, bool)> + Clone {
    let fields = shape.fields().iter().enumerate();
    fields.map(|(place, &field)| (field, has_bit(bits, place)))
}

fn has_bit(bits: &[u8], place: usize) -> bool {
    bits[place / 8] >> (place % 8) & 1 == 1
}

/// Calls a function that is generic over the size of a field, so that its loop has plain moves.
macro_rules! for_size {
    ($size:expr, $function:ident $arguments:tt) => {
        match $size {
            1 => $function::<1> $arguments,
            2 => $function::<2> $arguments,
            4 => $function::<4> $arguments,
            _ => $function::<8> $arguments,
        }
    };
}

impl Bulk {
    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    pub fn size(&self) -> usize {
        self.pages.len()
    }

    /// The pages in order, up to the first that is damaged.
    pub fn pages(&self) -> impl Iterator<Item = Result<BulkPage<'_>>> {
        let mut rest = &self.pages[..];
        std::iter::from_fn(move || {
            let at = self.pages.len() - rest.len();
            let page = (!rest.is_empty()).then(|| self.take_page(&mut rest))?;
            Some(page.map_err(|cause| {
                rest = &[];
                Error::new(format!("the page at byte {at} of its values {cause}"))
            }))
        })
    }

    /// A copy with only the holders whose slots `keeps` picks. It needs no type.
    pub fn filtered(&self, keeps: impl Fn(u32) -> bool) -> Result<Bulk> {
        let mut writer = BulkWriter {
            shapes: self.shapes.clone(),
            ..BulkWriter::default()
        };
        for page in self.pages() {
            let (page, mut kept) = (page?, RowMask::NONE);
            let rows = page.holders.rows();
            (rows.filter(|&row| keeps(slot_at(page.number, row)))).for_each(|row| kept.set(row));
            if !kept.is_empty() {
                page.unpack(&mut writer.rows);
                (writer.rows).retain(page.shape, page.holders.rows().map(|row| kept.has(row)));
                writer.last = page.shape_index;
                writer.pack(page.number, kept);
            }
        }
        Ok(writer.finish())
    }

    fn take_page<'a>(&'a self, rest: &mut &'a [u8]) -> Result<BulkPage<'a>, &'static str> {
        const CUT: &str = "is cut short";
        let (&[a, b, c, d, shape, ref mask @ ..], after) =
            (rest.split_first_chunk::<{ 5 + 8 * WORDS }>()).ok_or(CUT)?;
        *rest = after;
        let words = mask.as_chunks().0;
        let holders = RowMask(std::array::from_fn(|word| u64::from_le_bytes(words[word])));
        let shape_index = usize::from(shape);
        let shape = (self.shapes.get(shape_index)).ok_or("has an unknown shape")?;
        let varies = (rest.split_off(..shape.fields().len().div_ceil(8))).ok_or(CUT)?;
        let mut varying = 0;
        for (fields, &bits) in shape.fields().chunks(8).zip(varies) {
            let chosen = SetBits(bits.into()).filter_map(|place| fields.get(place));
            varying += chosen.map(|field| field.size).sum::<usize>();
        }
        if holders.is_empty() || varying < least_stored(shape) {
            return Err("stores too little");
        }
        let length = varying * holders.count() + shape.row_size() - varying;
        Ok(BulkPage {
            number: u32::from_le_bytes([a, b, c, d]) as usize,
            holders,
            shape,
            shape_index,
            varies,
            numbers: rest.split_off(..length).ok_or(CUT)?,
        })
    }
}

impl BulkPage<'_> {
    /// Fills `rows` with the page's.
    pub fn unpack(&self, rows: &mut Rows) {
        let (count, row_size) = (self.holders.count(), self.shape.row_size());
        let (rows, mut rest) = (rows.resize(count, self.shape), self.numbers);
        if fields(self.shape, self.varies).all(|field| field.1) {
            return rows.copy_from_slice(rest);
        }
        let columns = fields(self.shape, self.varies).map(move |(field, varies)| {
            let column = rest.split_off(..field.size * if varies { count } else { 1 });
            (field, varies, column.expect("`take_page` has counted"))
        });
        // Every row starts as a copy of the first, by doubling, which fills the constant fields.
        for (field, _, column) in columns.clone() {
            rows[field.offset..][..field.size].copy_from_slice(&column[..field.size]);
        }
        let mut filled = row_size;
        while filled < rows.len() {
            rows.copy_within(..filled.min(rows.len() - filled), filled);
            filled *= 2;
        }
        for (field, _, column) in columns.filter(|column| column.1) {
            for_size!(field.size, scatter(column, rows, row_size, field.offset));
        }
    }
}

/// Reads the bulk pages of one column as its type, with no tags in between.
#[derive(Default)]
pub struct BulkReader<'a> {
    /// The last page's shape, with `None` if the type cannot read it.
    last: Option<(&'a RowShape, Option<CheckedNames>)>,
    rows: Rows,
}

impl<'a> BulkReader<'a> {
    /// A `Vec` of the page's values, unless the type might read them otherwise with tags.
    pub fn read(
        &mut self,
        ty: &DataType,
        codec: &RowCodec,
        page: &BulkPage<'a>,
    ) -> Option<AnyValue> {
        page.unpack(&mut self.rows);
        if !(self.last.as_ref()).is_some_and(|last| std::ptr::eq(last.0, page.shape)) {
            let fits = self.first_reads_with_tags(ty, page.shape);
            self.last = Some((page.shape, fits.then(|| CheckedNames::new(page.shape))));
        }
        codec.read(&self.rows, page.shape, self.last.as_mut()?.1.as_mut()?)
    }

    /// Only the tagged form refuses a shape that nests too deep, or has a field's name twice.
    fn first_reads_with_tags(&self, ty: &DataType, shape: &RowShape) -> bool {
        let (row, mut tagged) = (&self.rows.bytes()[..shape.row_size()], Encoder::new());
        shape.encode_rows(row, &mut tagged).is_ok()
            && (ty.saved().decode_list)(&mut Decoder::new(tagged.bytes()), 1).is_ok()
    }
}

fn shape_of_first(ty: &DataType, list: &dyn Any) -> Option<RowShape> {
    let first = (ty.saved().view)((ty.saved().list_item)(list, 0)?);
    RowShape::of(first as &dyn erased_serde::Serialize)
}

fn scatter<const N: usize>(column: &[u8], rows: &mut [u8], row_size: usize, offset: usize) {
    assert!(offset < row_size && N <= row_size - offset);
    for (number, row) in (column.as_chunks::<N>().0.iter()).zip(rows.chunks_exact_mut(row_size)) {
        row[offset..][..N].copy_from_slice(number);
    }
}

fn gather<const N: usize>(rows: &[u8], row_size: usize, offset: usize, column: &mut [u8]) {
    assert!(offset < row_size && N <= row_size - offset);
    for (number, row) in (column.as_chunks_mut::<N>().0.iter_mut()).zip(rows.chunks_exact(row_size))
    {
        number.copy_from_slice(&row[offset..][..N]);
    }
}

/// Sets the bit of each field that is to be stored for every row, and returns their total size.
fn mark_varying(shape: &RowShape, rows: &[u8], changes: &mut Vec<u8>, bits: &mut [u8]) -> usize {
    let has_changed = |changes: &[u8], field: &RowField| {
        (changes[field.offset..][..field.size].iter()).any(|&change| change != 0)
    };
    // A few rows are often enough to show that every field varies.
    let row_size = shape.row_size();
    let few = &rows[..rows.len().min(FEWEST_HOLDERS * row_size)];
    find_changes(few, row_size, changes);
    if !(shape.fields().iter()).all(|field| has_changed(changes, field)) {
        find_changes(rows, row_size, changes);
    }
    let changed = (shape.fields().iter()).filter(|field| has_changed(changes, field));
    let mut stored: usize = changed.map(|field| field.size).sum();
    let least = least_stored(shape);
    for (place, field) in shape.fields().iter().enumerate() {
        if !has_changed(changes, field) {
            if stored >= least {
                continue;
            }
            stored += field.size;
        }
        bits[place / 8] |= 1 << (place % 8);
    }
    stored
}

/// Leaves in `changes` a byte for each byte of a row, which is zero if all the rows agree on it.
fn find_changes(rows: &[u8], row_size: usize, changes: &mut Vec<u8>) {
    // Enough copies of the first row to fill whole lanes. Each lane of those is compared with the
    // same lane of every such span of rows, in vector registers, and replaced by the differences.
    let span = row_size * (LANE >> row_size.trailing_zeros()).max(1);
    changes.clear();
    changes.extend_from_slice(&rows[..row_size]);
    while changes.len() < span {
        changes.extend_from_within(..);
    }
    let (whole, rest) = rows.split_at(rows.len() / span * span);
    let (whole, lanes) = (whole.as_chunks::<LANE>().0, span / LANE);
    for (place, first) in changes.as_chunks_mut::<LANE>().0.iter_mut().enumerate() {
        let mut found = differences(*first, whole.get(place..).unwrap_or_default(), lanes);
        let last = rest.get(place * LANE..).unwrap_or_default();
        for ((found, first), byte) in found.iter_mut().zip(&*first).zip(last) {
            *found |= first ^ byte;
        }
        *first = found;
    }
    while changes.len() > row_size {
        let half = changes.len() / 2;
        let (low, high) = changes.split_at_mut(half);
        (low.iter_mut().zip(high)).for_each(|(low, high)| *low |= *high);
        changes.truncate(half);
    }
}

/// The bits in which any of every `step`th lane differs from `first`.
// Apart from its caller, so that the result stays in registers until the end.
#[inline(never)]
fn differences(first: [u8; LANE], lanes: &[[u8; LANE]], step: usize) -> [u8; LANE] {
    let words = |lane: &[u8; LANE]| -> [u64; LANE / 8] {
        std::array::from_fn(|word| u64::from_ne_bytes(lane.as_chunks().0[word]))
    };
    let (first, mut found, mut place) = (words(&first), [0; LANE / 8], 0);
    while let Some(lane) = lanes.get(place).map(words) {
        found = std::array::from_fn(|word| found[word] | lane[word] ^ first[word]);
        place += step;
    }
    let found = found.map(u64::to_ne_bytes);
    std::array::from_fn(|at| found.as_flattened()[at])
}

/// Makes the [`Bulk`] of one column.
#[derive(Default)]
pub struct BulkWriter {
    shapes: Vec<RowShape>,
    /// The index of the last page's shape, which the next is likely to have too.
    last: usize,
    pages: Vec<u8>,
    rows: Rows,
    changes: Vec<u8>,
}

impl BulkWriter {
    /// Adds a page, unless its values need their tags. `pages_left` is for setting room aside.
    pub fn push(
        &mut self,
        (ty, codec): (&DataType, &RowCodec),
        (number, page): (usize, &ColumnPage),
        pages_left: usize,
    ) -> Option<()> {
        if page.holders.count() < FEWEST_HOLDERS {
            return None;
        }
        if (self.shapes.get(self.last))
            .and_then(|shape| codec.write(&*page.values, shape, &mut self.rows))
            .is_none()
        {
            let shape = shape_of_first(ty, &*page.values)?;
            let known = self.shapes.iter().position(|known| *known == shape);
            let index = known.unwrap_or(self.shapes.len());
            let is_hopeless = known == Some(self.last)
                || index > u8::MAX.into()
                || shape.row_size() < least_stored(&shape);
            if is_hopeless {
                return None;
            }
            codec.write(&*page.values, &shape, &mut self.rows)?;
            self.shapes.extend(known.is_none().then_some(shape));
            self.last = index;
        }
        let is_first = self.pages.is_empty();
        self.pack(number, page.holders);
        // Later pages are about as long as the first, so the bytes need not grow and move.
        if is_first {
            self.pages
                .reserve(self.pages.len().min(1 << 16) * pages_left);
        }
        Some(())
    }

    /// Where the next page's values may go, if they have the shape of the last. They must then be
    /// [packed](Self::pack).
    pub fn target(&mut self, holders: RowMask) -> RowTarget<'_> {
        let shape = self.shapes.get(self.last)?;
        (holders.count() >= FEWEST_HOLDERS).then_some((shape, &mut self.rows))
    }

    /// Adds the page whose values are in the rows.
    pub fn pack(&mut self, number: usize, holders: RowMask) {
        let (shape, out) = (&self.shapes[self.last], &mut self.pages);
        let (count, row_size) = (holders.count(), shape.row_size());
        let rows = self.rows.bytes();
        out.extend((number as u32).to_le_bytes());
        out.push(self.last as u8);
        out.extend_from_slice(holders.0.map(u64::to_le_bytes).as_flattened());
        let bits = out.len();
        out.resize(bits + shape.fields().len().div_ceil(8), 0);
        let stored = mark_varying(shape, rows, &mut self.changes, &mut out[bits..]);
        if stored == row_size {
            return out.extend_from_slice(rows);
        }
        for (place, field) in shape.fields().iter().enumerate() {
            if !has_bit(&out[bits..], place) {
                out.extend_from_slice(&rows[field.offset..][..field.size]);
                continue;
            }
            let start = out.len();
            out.resize(start + count * field.size, 0);
            for_size!(
                field.size,
                gather(rows, row_size, field.offset, &mut out[start..])
            );
        }
    }

    pub fn finish(self) -> Bulk {
        let (shapes, pages) = (self.shapes, shared_bytes::new(self.pages));
        Bulk { shapes, pages }
    }
}
