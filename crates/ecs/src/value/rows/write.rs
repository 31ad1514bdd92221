//! The serializer that splits a value into its shape and its row.

use super::shape::{ShapeSink, Signature};
use super::{MAX_BYTES, Misfit, PADDING, Result, RowShape, Rows, Window};
use crate::entity::ENTITY_TOKEN;
use crate::value::compound::methods;
use crate::value::{StaticStr, tag};
use serde::ser::{self, Impossible};
use serde::{Serialize, Serializer};
use std::any::Any;

pub(super) fn shape_bytes(value: &(impl Serialize + ?Sized)) -> Result<Vec<u8>> {
    let mut row = [0; PADDING];
    let mut writer = RowWriter::new(Vec::new(), &mut row);
    value.serialize(&mut writer)?;
    Ok(writer.shape)
}

pub(super) fn write_rows<T: Serialize + 'static>(
    list: &dyn Any,
    shape: &RowShape,
    rows: &mut Rows,
) -> Option<()> {
    write_slice(list.downcast_ref::<Vec<T>>()?, shape, rows)
}

// Not inlined, so that each type's loop is compiled once.
#[inline(never)]
pub(super) fn write_slice<T: Serialize>(
    list: &[T],
    shape: &RowShape,
    rows: &mut Rows,
) -> Option<()> {
    rows.resize(list.len(), shape);
    let (mut rest, size, signature) = (&mut rows.padded[..], shape.row_size(), shape.signature);
    for value in list {
        let mut writer = RowWriter::new(Signature::EMPTY, rest.first_chunk_mut()?);
        value.serialize(&mut writer).ok()?;
        if writer.shape != signature {
            return None;
        }
        rest = &mut rest[size.min(PADDING)..];
    }
    Some(())
}

struct RowWriter<'a, S> {
    shape: S,
    row: &'a mut Window,
    offset: usize,
}

impl<'a, S: ShapeSink> RowWriter<'a, S> {
    #[inline(always)]
    fn new(shape: S, row: &'a mut Window) -> Self {
        let offset = 0;
        Self { shape, row, offset }
    }

    #[inline(always)]
    fn mark(&mut self, kind: u8) -> &mut Self {
        self.shape.tag(kind);
        self
    }

    #[inline(always)]
    fn tag(&mut self, kind: u8) -> Result {
        self.shape.tag(kind);
        Ok(())
    }

    #[inline(always)]
    fn open(&mut self, kind: u8) -> Result<&mut Self> {
        self.offset %= MAX_BYTES;
        Ok(self.mark(kind))
    }

    #[inline(always)]
    fn number<const N: usize>(&mut self, kind: u8, bytes: [u8; N]) -> Result {
        // A row that is too long has no valid shape, so its bytes do not matter.
        if self.offset <= PADDING - N {
            self.row[self.offset..][..N].copy_from_slice(&bytes);
        }
        self.offset += N;
        self.tag(kind)
    }

    #[inline(always)]
    fn text(&mut self, kind: u8, text: &str) -> Result {
        self.mark(kind).shape.text(text);
        Ok(())
    }

    /// Spoils the shape too, in case a `Serialize` overlooks the error.
    #[inline(always)]
    fn misfit<T>(&mut self) -> Result<T> {
        self.mark(tag::BYTES);
        Err(Misfit)
    }
}

type Never = Impossible<(), Misfit>;

impl<S: ShapeSink> Serializer for &mut RowWriter<'_, S> {
    type Ok = ();
    type Error = Misfit;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeStruct = Self;
    type SerializeSeq = Never;
    type SerializeMap = Never;
    type SerializeTupleVariant = Never;
    type SerializeStructVariant = Never;

    methods! { out -> ():
        serialize_unit() => out.tag(tag::NULL);
        serialize_none() => out.tag(tag::NULL);
        serialize_unit_struct(_: StaticStr) => out.tag(tag::NULL);
        serialize_unit_variant(_: StaticStr, _: u32, name: StaticStr) => out.text(tag::NEW_NAME, name);
        serialize_bool(value: bool) => out.number(tag::TRUE, [value.into()]);
        serialize_u8(number: u8) => out.number(tag::U8, number.to_le_bytes());
        serialize_u16(number: u16) => out.number(tag::U16, number.to_le_bytes());
        serialize_u32(number: u32) => out.number(tag::U32, number.to_le_bytes());
        serialize_u64(number: u64) => out.number(tag::U64, number.to_le_bytes());
        serialize_i8(number: i8) => out.mark(tag::NEGATIVE).number(tag::U8, number.to_le_bytes());
        serialize_i16(number: i16) => out.mark(tag::NEGATIVE).number(tag::U16, number.to_le_bytes());
        serialize_i32(number: i32) => out.mark(tag::NEGATIVE).number(tag::U32, number.to_le_bytes());
        serialize_i64(number: i64) => out.mark(tag::NEGATIVE).number(tag::U64, number.to_le_bytes());
        serialize_f32(number: f32) => out.number(tag::F32, number.to_le_bytes());
        serialize_f64(number: f64) => out.number(tag::F64, number.to_le_bytes());
        serialize_str(text: &str) => out.text(tag::STRING, text);
        serialize_char(letter: char) => out.text(tag::STRING, letter.encode_utf8(&mut [0; 4]));
        serialize_u128(_: u128) => out.misfit();
        serialize_i128(_: i128) => out.misfit();
        serialize_bytes(_: &[u8]) => out.misfit();
    }

    methods! { out -> Self:
        serialize_tuple(_: usize) => out.open(tag::SEQ);
        serialize_tuple_struct(_: StaticStr, _: usize) => out.open(tag::SEQ);
        serialize_struct(_: StaticStr, _: usize) => out.open(tag::MAP);
    }

    methods! { out -> Never:
        serialize_seq(_: Option<usize>) => out.misfit();
        serialize_map(_: Option<usize>) => out.misfit();
        serialize_tuple_variant(_: StaticStr, _: u32, _: StaticStr, _: usize) => out.misfit();
        serialize_struct_variant(_: StaticStr, _: u32, _: StaticStr, _: usize) => out.misfit();
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self.mark(tag::SOME))
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: StaticStr, value: &T) -> Result {
        if name == ENTITY_TOKEN {
            self.mark(tag::ENTITY);
        }
        value.serialize(self)
    }

    #[inline]
    fn serialize_newtype_variant<T: ?Sized>(
        self,
        _: StaticStr,
        _: u32,
        _: StaticStr,
        _: &T,
    ) -> Result {
        self.misfit()
    }
}

macro_rules! tuples {
    ($($trait:ident: $method:ident),*) => {$(
        impl<S: ShapeSink> ser::$trait for &mut RowWriter<'_, S> {
            type Ok = ();
            type Error = Misfit;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
                value.serialize(&mut **self)
            }

            #[inline]
            fn end(self) -> Result {
                self.tag(tag::END)
            }
        }
    )*};
}

tuples!(SerializeTuple: serialize_element, SerializeTupleStruct: serialize_field);

impl<S: ShapeSink> ser::SerializeStruct for &mut RowWriter<'_, S> {
    type Ok = ();
    type Error = Misfit;

    #[inline(always)]
    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: StaticStr, value: &T) -> Result {
        self.text(tag::NAME, name)?;
        value.serialize(&mut **self)
    }

    /// A row is read only by a struct that has all its fields there.
    #[inline]
    fn skip_field(&mut self, _: StaticStr) -> Result {
        self.misfit()
    }

    #[inline]
    fn end(self) -> Result {
        self.tag(tag::END)
    }
}
