//! The deserializer that reads a row. It gives a type whatever it asks for, and the value counts only
//! if that was exactly the shape.
//!
//! It then has called the same methods of a visitor as the [`Decoder`](crate::value::Decoder) would,
//! except that a struct gets its fields as a sequence. [`reads_in_order`] tells when that is the same.

use super::shape::{Constant, ShapeSink, Signature};
use super::{AnyList, MAX_BYTES, Misfit, PADDING, Result, RowShape, Rows, Window};
use crate::entity::ENTITY_TOKEN;
use crate::value::{StaticStr, tag};
use serde::de::value::{BorrowedStrDeserializer, U64Deserializer};
use serde::de::{Deserialize, DeserializeOwned, DeserializeSeed, Deserializer, SeqAccess, Visitor};
use std::any::type_name;
use std::marker::PhantomData;

type Names = &'static [StaticStr];

/// For each struct in one shape, the last list of field names that was found to match it. Later rows
/// then compare only an address.
pub struct CheckedNames(Vec<Option<Names>>);

impl CheckedNames {
    pub fn new(shape: &RowShape) -> Self {
        Self(vec![None; shape.structs.len()])
    }
}

pub(super) fn read_rows<T: DeserializeOwned + Send + Sync + 'static>(
    rows: &Rows,
    shape: &RowShape,
    checked: &mut CheckedNames,
) -> Option<AnyList> {
    let (mut rest, size) = (&rows.padded[..], shape.row_size());
    let (count, checked) = (rows.length / size, &mut checked.0[..]);
    let (mut list, mut is_exact) = (Vec::with_capacity(count), true);
    for _ in 0..count {
        let mut reader = RowReader {
            constants: &shape.constants,
            structs: &shape.structs,
            checked,
            structs_read: 0,
            row: rest.first_chunk()?,
            offset: 0,
            asked: Signature::EMPTY,
        };
        list.push(T::deserialize(&mut reader).ok()?);
        is_exact &= reader.asked == shape.signature_without_text;
        rest = &rest[size.min(PADDING)..];
    }
    is_exact.then(|| Box::new(list) as AnyList)
}

/// Whether a struct's visitor makes the same value of these saved fields in order as by name.
///
/// One that serde derived does, if its names are the saved ones: it then has no alias, and needs no
/// default. A hand-written one may do anything. If serde renames its visitors, loads only get slower.
#[cold]
fn reads_in_order(visitor: &str, names: Names, saved: &[Box<str>]) -> bool {
    let mut depth = 0;
    let without_arguments = visitor.trim_end_matches(|letter| {
        depth += i32::from(letter == '>');
        let is_inside = depth > 0;
        depth -= i32::from(letter == '<');
        is_inside
    });
    without_arguments.ends_with("::__Visitor")
        && (saved.iter().map(|name| &**name)).eq(names.iter().copied())
}

struct RowReader<'de> {
    constants: &'de [Constant],
    structs: &'de [Vec<Box<str>>],
    checked: &'de mut [Option<Names>],
    structs_read: usize,
    row: &'de Window,
    offset: usize,
    /// Of what the type has asked for.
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

    /// Spoils the signature too, in case a `Deserialize` overlooks the error.
    #[inline(always)]
    fn misfit<T>(&mut self) -> Result<T> {
        self.mark(tag::BYTES);
        Err(Misfit)
    }

    #[inline(always)]
    fn text(&mut self) -> Result<&'de str> {
        match self.mark(tag::STRING).constants.split_off_first() {
            Some(Constant::Text(text)) => Ok(text),
            _ => self.misfit(),
        }
    }

    #[inline(always)]
    fn items<const NAMED: bool, V: Visitor<'de>>(
        &mut self,
        left: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.offset %= MAX_BYTES;
        let value = visitor.visit_seq(Items::<NAMED> { reader: self, left })?;
        self.mark(tag::END);
        Ok(value)
    }

    #[inline(always)]
    fn fields<V: Visitor<'de>>(&mut self, names: Names, visitor: V) -> Result<V::Value> {
        let place = self.structs_read;
        self.structs_read += 1;
        match self.checked.get_mut(place) {
            Some(Some(checked)) if std::ptr::eq(*checked, names) => {}
            Some(checked) if reads_in_order(type_name::<V>(), names, &self.structs[place]) => {
                *checked = Some(names);
            }
            _ => return self.misfit(),
        }
        self.mark(tag::MAP).items::<true, V>(names.len(), visitor)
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
            match row.mark(tag::NULL).constants.split_off_first() {
                Some(Constant::Null) => visitor.visit_unit(),
                _ => row.misfit(),
            };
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
            row.mark(tag::SEQ).items::<false, V>(count, visitor);
        deserialize_struct(_: StaticStr, names: Names) => row.fields(names, visitor);
        deserialize_option() => match row.constants.split_off_first() {
            Some(Constant::Some) => visitor.visit_some(row.mark(tag::SOME)),
            Some(Constant::Null) => {
                row.mark(tag::NULL);
                visitor.visit_none()
            }
            _ => row.misfit(),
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

struct Items<'a, 'de, const NAMED: bool> {
    reader: &'a mut RowReader<'de>,
    left: usize,
}

impl<'de, const NAMED: bool> SeqAccess<'de> for Items<'_, 'de, NAMED> {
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
        if NAMED {
            self.reader.mark(tag::NAME);
        }
        seed.deserialize(&mut *self.reader).map(Some)
    }
}
