//! Reads the binary form. Any bytes are safe to read: no length in them is trusted for an
//! allocation.

use serde::Deserialize;
use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer, U64Deserializer};
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};
use std::any::type_name;

use super::error::{Result, check_f32, deeper};
use super::traits::{visit_negative, visit_unsigned};
use super::{StaticStr, Value, ValueError, tag};
use crate::entity::ENTITY_TOKEN;

/// Reads the values that an [`Encoder`](super::Encoder) wrote, in order.
///
/// Bytes that are cut short are always an error. A changed byte may be another valid value, so a
/// file also needs a hash. `&mut Decoder` is a serde `Deserializer`.
pub struct Decoder<'de> {
    rest: &'de [u8],
    length: usize,
    depth: usize,
    names: Vec<&'de str>,
    has_skipped: bool,
    has_buffered: bool,
    /// The depth of the entries of the innermost open map. A struct with a flattened field is one.
    map_depth: Option<usize>,
}

impl<'de> Decoder<'de> {
    /// A decoder at the start of `bytes`.
    pub fn new(bytes: &'de [u8]) -> Self {
        Decoder {
            rest: bytes,
            length: bytes.len(),
            depth: 0,
            names: Vec::new(),
            has_skipped: false,
            has_buffered: false,
            map_depth: None,
        }
    }

    /// Reads the next value.
    ///
    /// # Errors
    ///
    /// If the bytes are cut short or damaged, or do not fit the type. Nothing more can be read then.
    pub fn decode<T: Deserialize<'de>>(&mut self) -> std::result::Result<T, ValueError> {
        T::deserialize(self)
    }

    /// Whether every byte has been read.
    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// Whether a type has passed over a field that it did not know.
    pub(crate) fn has_skipped(&self) -> bool {
        self.has_skipped
    }

    /// Whether fields may have gone into serde's own buffer, where one can be passed over unseen.
    pub(crate) fn has_buffered(&self) -> bool {
        self.has_buffered
    }

    #[cold]
    fn expected(&self, what: &str) -> ValueError {
        match self.rest {
            [] => self.cut_short(),
            _ => ValueError::new(format_args!(
                "expected {what} at byte {}",
                self.length - self.rest.len()
            )),
        }
    }

    #[cold]
    fn cut_short(&self) -> ValueError {
        ValueError::new(format_args!(
            "the data is cut short after {} bytes",
            self.length
        ))
    }

    #[inline]
    fn peek(&self) -> Result<u8> {
        self.rest.first().copied().ok_or_else(|| self.cut_short())
    }

    /// Steps over `tag` if it is next.
    #[inline]
    fn eat(&mut self, tag: u8) -> bool {
        match self.rest {
            [first, rest @ ..] if *first == tag => {
                self.rest = rest;
                true
            }
            _ => false,
        }
    }

    #[inline]
    fn require(&mut self, tag: u8, what: &str) -> Result<()> {
        if self.eat(tag) {
            Ok(())
        } else {
            Err(self.expected(what))
        }
    }

    /// Steps over a tag, and takes the `N` bytes after it.
    #[inline]
    fn data<const N: usize>(&mut self) -> Result<[u8; N]> {
        let split = self.rest.get(1..).and_then(<[u8]>::split_first_chunk);
        let (data, rest) = split.ok_or_else(|| self.cut_short())?;
        self.rest = rest;
        Ok(*data)
    }

    #[inline]
    fn unsigned(&mut self) -> Result<u64> {
        Ok(match self.peek()? {
            small @ tag::SMALL..=tag::SMALL_LAST => {
                self.data::<0>().map(|_| small - tag::SMALL)?.into()
            }
            tag::U8 => u8::from_le_bytes(self.data()?).into(),
            tag::U16 => u16::from_le_bytes(self.data()?).into(),
            tag::U32 => u32::from_le_bytes(self.data()?).into(),
            tag::U64 => u64::from_le_bytes(self.data()?),
            _ => return Err(self.expected("an unsigned integer")),
        })
    }

    fn check_fits_f32(&self) -> Result<()> {
        let data = self
            .rest
            .strip_prefix(&[tag::F64])
            .and_then(<[u8]>::first_chunk);
        data.map_or(Ok(()), |data| check_f32(f64::from_le_bytes(*data)))
    }

    fn wide_unsigned(&mut self) -> Result<u128> {
        match self.peek()? {
            tag::U128 => self.data().map(u128::from_le_bytes),
            _ => self.unsigned().map(u128::from),
        }
    }

    fn negative(&mut self) -> Result<i128> {
        self.data::<0>()?;
        let below = i128::try_from(self.wide_unsigned()?);
        below
            .map(|below| !below)
            .map_err(|_| self.expected("a smaller integer"))
    }

    fn take(&mut self, length: u64) -> Result<&'de [u8]> {
        let taken = usize::try_from(length)
            .ok()
            .and_then(|length| self.rest.split_off(..length));
        taken.ok_or_else(|| self.cut_short())
    }

    /// Steps over a tag, and takes the length and the bytes after it.
    fn sized(&mut self) -> Result<&'de [u8]> {
        self.data::<0>()?;
        self.unsigned().and_then(|length| self.take(length))
    }

    #[inline]
    fn string(&mut self) -> Result<&'de str> {
        if let [byte @ tag::FIRST_NAME..=u8::MAX, rest @ ..] = self.rest
            && let Some(name) = self.names.get(usize::from(byte - tag::FIRST_NAME))
        {
            self.rest = rest;
            return Ok(name);
        }
        self.longer_string()
    }

    fn longer_string(&mut self) -> Result<&'de str> {
        let kind = self.peek()?;
        let bytes = match kind {
            tag::STRING => self.sized()?,
            tag::NEW_NAME => self.data().and_then(|[length]| self.take(length.into()))?,
            tag::NAME => {
                self.data::<0>()?;
                let index = usize::try_from(self.unsigned()?).ok();
                let name = index.and_then(|index| self.names.get(index).copied());
                return name.ok_or_else(|| self.expected("a known name"));
            }
            _ => return Err(self.expected("a string")),
        };
        let text = str::from_utf8(bytes).map_err(|_| self.expected("the end of a UTF-8 string"))?;
        if kind == tag::NEW_NAME {
            self.names.push(text);
        }
        Ok(text)
    }

    #[inline]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth = deeper(self.depth)?;
        let value = read(self)?;
        self.depth -= 1;
        Ok(value)
    }

    #[inline(never)]
    fn visit_any<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        match self.peek()? {
            tag::NULL => self.deserialize_unit(visitor),
            tag::SOME => self.deserialize_option(visitor),
            kind @ (tag::FALSE | tag::TRUE) => self
                .data::<0>()
                .and_then(|_| visitor.visit_bool(kind == tag::TRUE)),
            tag::U8..=tag::U64 | tag::SMALL..=tag::SMALL_LAST => {
                visitor.visit_u64(self.unsigned()?)
            }
            tag::U128 => visit_unsigned(self.wide_unsigned()?, visitor),
            tag::NEGATIVE => visit_negative(self.negative()?, visitor),
            tag::F32 => visitor.visit_f32(f32::from_le_bytes(self.data()?)),
            tag::F64 => visitor.visit_f64(f64::from_le_bytes(self.data()?)),
            tag::STRING | tag::NEW_NAME | tag::NAME | tag::FIRST_NAME.. => {
                self.deserialize_str(visitor)
            }
            tag::BYTES => visitor.visit_borrowed_bytes(self.sized()?),
            tag::ENTITY => self.deserialize_newtype_struct(ENTITY_TOKEN, visitor),
            tag::SEQ => self.deserialize_seq(visitor),
            tag::MAP => self.deserialize_map(visitor),
            _ => Err(self.expected("a value")),
        }
    }

    /// Reads what is between `open` and its end.
    #[inline]
    fn between<T>(
        &mut self,
        open: u8,
        what: &str,
        read: impl FnOnce(Contents<'_, 'de>) -> Result<T>,
    ) -> Result<T> {
        self.require(open, what)?;
        let value = self.nested(|decoder| read(Contents(decoder)))?;
        self.require(tag::END, "no more items")?;
        Ok(value)
    }
}

/// A type's own method handles only its own tag, so each of a game's types makes little code.
macro_rules! reads {
    ($decoder:ident, $visitor:ident: $($($method:ident($($unused:ty),*))|+ => $read:expr;)*) => {$($(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $(_: $unused,)* $visitor: V) -> Result<V::Value> {
            let $decoder = self;
            $read
        }
    )+)*};
}

impl<'de> Deserializer<'de> for &mut Decoder<'de> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let may_be_fields = self.map_depth == Some(self.depth) || self.peek()? == tag::MAP;
        // A `Value` keeps all that it reads.
        self.has_buffered |= may_be_fields && type_name::<V::Value>() != type_name::<Value>();
        self.visit_any(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let outer = self.map_depth.replace(self.depth + 1);
        let map = self.deserialize_struct("", &[], visitor);
        self.map_depth = outer;
        map
    }

    reads! { decoder, visitor:
        deserialize_unit() | deserialize_unit_struct(StaticStr) =>
            decoder.require(tag::NULL, "nothing").and_then(|()| visitor.visit_unit());
        deserialize_bool() | deserialize_i8() | deserialize_i16() | deserialize_i32() | deserialize_i64()
        | deserialize_i128() | deserialize_u128() | deserialize_f64() | deserialize_bytes()
        | deserialize_byte_buf() => decoder.visit_any(visitor);
        deserialize_u8() | deserialize_u16() | deserialize_u32() | deserialize_u64() =>
            visitor.visit_u64(decoder.unsigned()?);
        deserialize_char() | deserialize_str() | deserialize_string() =>
            visitor.visit_borrowed_str(decoder.string()?);
        deserialize_seq() | deserialize_tuple(usize) | deserialize_tuple_struct(StaticStr, usize) =>
            decoder.between(tag::SEQ, "a sequence", |items| visitor.visit_seq(items));
        deserialize_struct(StaticStr, &'static [StaticStr]) =>
            decoder.between(tag::MAP, "a struct or a map", |entries| visitor.visit_map(entries));
    }

    #[inline(always)]
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.rest.split_first_chunk() {
            Some((&[tag::F32, a, b, c, d], rest)) => {
                self.rest = rest;
                visitor.visit_f32(f32::from_le_bytes([a, b, c, d]))
            }
            _ => {
                self.check_fits_f32()?;
                self.visit_any(visitor)
            }
        }
    }

    #[inline]
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_str(self.string()?)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.has_skipped = true;
        self.visit_any(visitor)
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.eat(tag::NULL) {
            return visitor.visit_none();
        }
        self.eat(tag::SOME);
        self.nested(|decoder| visitor.visit_some(decoder))
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: StaticStr,
        visitor: V,
    ) -> Result<V::Value> {
        if name == ENTITY_TOKEN {
            self.require(tag::ENTITY, "an entity")?;
            return visitor.visit_newtype_struct(U64Deserializer::new(self.unsigned()?));
        }
        self.nested(|decoder| visitor.visit_newtype_struct(decoder))
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: StaticStr,
        _: &'static [StaticStr],
        visitor: V,
    ) -> Result<V::Value> {
        if self.peek()? != tag::MAP {
            return visitor.visit_enum(BorrowedStrDeserializer::new(self.string()?));
        }
        self.between(tag::MAP, "a variant", |entry| {
            visitor.visit_enum(MapAccessDeserializer::new(entry))
        })
    }
}

/// The inside of a sequence or a map. It stops at the end without stepping over it.
struct Contents<'a, 'de>(&'a mut Decoder<'de>);

impl<'de> de::SeqAccess<'de> for Contents<'_, 'de> {
    type Error = ValueError;

    // Arrays call this for each item, and the default is too large to be inlined that often.
    #[inline(always)]
    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>> {
        self.next_element_seed(std::marker::PhantomData)
    }

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if self.0.peek()? == tag::END {
            return Ok(None);
        }
        seed.deserialize(&mut *self.0).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Contents<'_, 'de> {
    type Error = ValueError;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(&mut *self.0)
    }
}
