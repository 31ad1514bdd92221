//! The deserializer that reads a row. It takes the type at its word, and leaves it to
//! [`RowCodec::read`](super::RowCodec::read) to find whether that was right.
//!
//! It calls the same methods of a visitor as the [`Decoder`](crate::value::Decoder) does, except that
//! a struct gets its fields as a sequence.

use super::shape::{Constant, ShapeSink, Signature};
use super::{List, MAX_BYTES, Misfit, PADDING, Result, RowShape, Rows, Window};
use crate::entity::ENTITY_TOKEN;
use crate::value::{StaticStr, tag};
use serde::de::value::{BorrowedStrDeserializer, U64Deserializer};
use serde::de::{Deserialize, DeserializeOwned, DeserializeSeed, Deserializer, SeqAccess, Visitor};
use std::marker::PhantomData;

pub(super) fn read_rows<T: DeserializeOwned + Send + Sync + 'static>(
    rows: &Rows,
    shape: &RowShape,
) -> Option<(List, bool)> {
    let (mut rest, size) = (&rows.padded[..], shape.row_size());
    let count = rows.length / size;
    let (mut list, mut is_exact) = (Vec::with_capacity(count), true);
    for _ in 0..count {
        let mut reader = RowReader {
            constants: &shape.constants,
            row: rest.first_chunk()?,
            offset: 0,
            asked: Signature::EMPTY,
        };
        list.push(T::deserialize(&mut reader).ok()?);
        is_exact &= reader.asked == shape.signature;
        rest = &rest[size.min(PADDING)..];
    }
    Some((Box::new(list), is_exact))
}

struct RowReader<'de> {
    constants: &'de [Constant],
    row: &'de Window,
    offset: usize,
    /// Of what the type has asked for. It can match a shape only of numbers, entities and tuples.
    asked: Signature,
}

impl<'de> RowReader<'de> {
    #[inline(always)]
    fn mark(&mut self, kind: u8) -> &mut Self {
        self.asked.tag(kind);
        self
    }

    #[inline(always)]
    fn number<const N: usize>(&mut self, kind: u8) -> Result<[u8; N]> {
        self.mark(kind);
        if self.offset > PADDING - N {
            return Err(Misfit);
        }
        let mut bytes = [0; N];
        bytes.copy_from_slice(&self.row[self.offset..][..N]);
        self.offset += N;
        Ok(bytes)
    }

    #[inline(always)]
    fn constant(&mut self) -> Result<&'de Constant> {
        self.mark(tag::BYTES)
            .constants
            .split_off_first()
            .ok_or(Misfit)
    }

    /// Spoils the signature too, in case a `Deserialize` overlooks the error.
    #[inline(always)]
    fn misfit<T>(&mut self) -> Result<T> {
        self.mark(tag::BYTES);
        Err(Misfit)
    }

    #[inline(always)]
    fn text(&mut self) -> Result<&'de str> {
        match self.constant()? {
            Constant::Text(text) => Ok(text),
            _ => Err(Misfit),
        }
    }

    #[inline(always)]
    fn items<V: Visitor<'de>>(&mut self, left: usize, visitor: V) -> Result<V::Value> {
        self.offset %= MAX_BYTES;
        let value = visitor.visit_seq(Items { reader: self, left });
        self.mark(tag::END);
        value
    }
}

#[inline(always)]
fn visit_signed<'de, V: Visitor<'de>>(number: i64, visitor: V) -> Result<V::Value> {
    match u64::try_from(number) {
        Ok(number) => visitor.visit_u64(number),
        Err(_) => visitor.visit_i64(number),
    }
}

macro_rules! reads {
    ($row:ident, $visitor:tt: $($($method:ident($($name:tt: $type:ty),*))|+ => $read:expr;)*) => {$($(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, $($name: $type,)* $visitor: V) -> Result<V::Value> {
            let $row = self;
            $read
        }
    )+)*};
}

impl<'de> Deserializer<'de> for &mut RowReader<'de> {
    type Error = Misfit;

    reads! { row, visitor:
        deserialize_unit() | deserialize_unit_struct(_: StaticStr) =>
            row.constant().and_then(|_| visitor.visit_unit());
        deserialize_bool() => visitor.visit_bool(row.number(tag::TRUE)? != [0]);
        deserialize_u8() => visitor.visit_u64(u8::from_le_bytes(row.number(tag::U8)?).into());
        deserialize_u16() => visitor.visit_u64(u16::from_le_bytes(row.number(tag::U16)?).into());
        deserialize_u32() => visitor.visit_u64(u32::from_le_bytes(row.number(tag::U32)?).into());
        deserialize_u64() => visitor.visit_u64(u64::from_le_bytes(row.number(tag::U64)?));
        deserialize_i8() => visit_signed(i8::from_le_bytes(row.mark(tag::NEGATIVE).number(tag::U8)?).into(), visitor);
        deserialize_i16() => visit_signed(i16::from_le_bytes(row.mark(tag::NEGATIVE).number(tag::U16)?).into(), visitor);
        deserialize_i32() => visit_signed(i32::from_le_bytes(row.mark(tag::NEGATIVE).number(tag::U32)?).into(), visitor);
        deserialize_i64() => visit_signed(i64::from_le_bytes(row.mark(tag::NEGATIVE).number(tag::U64)?), visitor);
        deserialize_f32() => visitor.visit_f32(f32::from_le_bytes(row.number(tag::F32)?));
        deserialize_f64() => visitor.visit_f64(f64::from_le_bytes(row.number(tag::F64)?));
        deserialize_char() | deserialize_str() | deserialize_string() | deserialize_identifier() =>
            visitor.visit_borrowed_str(row.text()?);
        deserialize_enum(_: StaticStr, _: &'static [StaticStr]) =>
            visitor.visit_enum(BorrowedStrDeserializer::new(row.text()?));
        deserialize_tuple(count: usize) | deserialize_tuple_struct(_: StaticStr, count: usize) =>
            row.mark(tag::SEQ).items(count, visitor);
        deserialize_struct(_: StaticStr, names: &'static [StaticStr]) =>
            row.mark(tag::MAP).items(names.len(), visitor);
        deserialize_option() => match row.constant()? {
            Constant::Some => visitor.visit_some(row),
            _ => visitor.visit_none(),
        };
        deserialize_newtype_struct(name: StaticStr) => match name == ENTITY_TOKEN {
            true => {
                let bits = u64::from_le_bytes(row.mark(tag::ENTITY).number(tag::U64)?);
                visitor.visit_newtype_struct(U64Deserializer::new(bits))
            }
            false => visitor.visit_newtype_struct(row),
        };
    }

    reads! { row, _:
        deserialize_any() | deserialize_ignored_any() | deserialize_seq() | deserialize_map()
        | deserialize_i128() | deserialize_u128() | deserialize_bytes() | deserialize_byte_buf() =>
            row.misfit();
    }
}

struct Items<'a, 'de> {
    reader: &'a mut RowReader<'de>,
    left: usize,
}

impl<'de> SeqAccess<'de> for Items<'_, 'de> {
    type Error = Misfit;

    // Arrays call this for each item, and the default is too large to be inlined that often.
    #[inline(always)]
    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>> {
        self.next_element_seed(PhantomData)
    }

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(left) = self.left.checked_sub(1) else {
            return Ok(None);
        };
        self.left = left;
        seed.deserialize(&mut *self.reader).map(Some)
    }
}
