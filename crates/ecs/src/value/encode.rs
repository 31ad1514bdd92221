//! Writes the binary form, and its canonical variety, whose hash is a checksum.

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::compound::{compound, methods};
use super::error::deeper;
use super::{StaticStr, ValueError, tag};
use crate::entity::ENTITY_TOKEN;

type Result<T = ()> = super::error::Result<T>;

/// Map keys become names only up to here, as most keys of a large map are used once.
const MAX_KEY_NAMES: usize = 4096;
/// A checksum hashes this many bytes or more where they lie, and does not copy them.
const LONG_BYTES: usize = 16 << 10;
const RECENT: usize = 256;

/// A hash of a value that is the same on every platform and in every release.
///
/// It is XXH3 of what an [`Encoder`] writes, with maps sorted and every NaN alike.
///
/// # Errors
///
/// As [`Encoder::encode`].
pub fn checksum(value: &(impl Serialize + ?Sized)) -> std::result::Result<u64, ValueError> {
    let mut encoder = Encoder::hashing();
    encoder.encode(value)?;
    Ok(encoder.hash_and_len().0)
}

/// Writes values as bytes, one after another, for a [`Decoder`](super::Decoder) to read in order.
///
/// A field's or a variant's name is spelt out once, and takes about a byte after that.
/// `&mut Encoder` is a serde `Serializer`.
pub struct Encoder {
    out: Vec<u8>,
    depth: usize,
    /// `None` in the canonical form, where entries move and so cannot refer to earlier ones.
    names: Option<Box<Names>>,
    in_key: bool,
    /// Where each entry of the open maps starts, in the canonical form.
    entries: Vec<usize>,
    /// Whether only the hash is wanted, so that `out` may leave out long runs of bytes.
    only_hashes: bool,
    hashed: Option<Box<Hashed>>,
}

/// The hash of all up to the end of the last run of bytes that was left out.
#[derive(Default)]
struct Hashed {
    hasher: Xxh3,
    /// How much of `Encoder::out` it has had.
    up_to: usize,
    left_out: usize,
}

struct Names {
    indexes: FxHashMap<Box<str>, usize>,
    /// The address, length and byte of recent `&'static str`s, which saves hashing their text.
    recent: [(usize, usize, u8); RECENT],
}

impl Default for Encoder {
    fn default() -> Self {
        Self::new()
    }
}

impl Encoder {
    /// An encoder that keeps everything as it is.
    pub fn new() -> Self {
        let names = Names {
            indexes: FxHashMap::default(),
            recent: [(0, 0, 0); RECENT],
        };
        Encoder {
            names: Some(Box::new(names)),
            ..Self::canonical()
        }
    }

    /// An encoder that sorts the entries of maps, and writes every NaN alike.
    ///
    /// A set looks to serde like any sequence, so it keeps its own order.
    pub(crate) fn canonical() -> Self {
        Encoder {
            out: Vec::new(),
            depth: 0,
            names: None,
            in_key: false,
            entries: Vec::new(),
            only_hashes: false,
            hashed: None,
        }
    }

    /// A [canonical](Self::canonical) encoder, of which only `hash_and_len` is asked.
    pub(crate) fn hashing() -> Self {
        Encoder {
            only_hashes: true,
            ..Self::canonical()
        }
    }

    /// The XXH3 and the length of the encoding.
    pub(crate) fn hash_and_len(self) -> (u64, usize) {
        let Some(mut hashed) = self.hashed else {
            return (xxh3_64(&self.out), self.out.len());
        };
        hashed.hasher.update(&self.out[hashed.up_to..]);
        (hashed.hasher.digest(), self.out.len() + hashed.left_out)
    }

    fn byte_string(&mut self, bytes: &[u8]) -> Result {
        // Inside a map, what has been written may yet move when the entries are sorted.
        if !(self.only_hashes && bytes.len() >= LONG_BYTES && self.entries.is_empty()) {
            return self.sized(tag::BYTES, bytes);
        }
        self.out.push(tag::BYTES);
        self.unsigned(bytes.len() as u64)?;
        let hashed = self.hashed.get_or_insert_default();
        hashed.hasher.update(&self.out[hashed.up_to..]);
        hashed.hasher.update(bytes);
        hashed.up_to = self.out.len();
        hashed.left_out += bytes.len();
        Ok(())
    }

    /// Appends a value.
    ///
    /// # Errors
    ///
    /// If the type's `Serialize` fails, or the value nests too deep. The bytes are then of no use.
    pub fn encode(
        &mut self,
        value: &(impl Serialize + ?Sized),
    ) -> std::result::Result<(), ValueError> {
        value.serialize(self)
    }

    /// All that has been written.
    pub fn bytes(&self) -> &[u8] {
        &self.out
    }

    /// All that has been written.
    pub fn into_bytes(self) -> Vec<u8> {
        self.out
    }

    pub(crate) fn reserve(&mut self, bytes: usize) {
        self.out.reserve(bytes);
    }

    /// Appends a tag and `N - 1` bytes with one check of the capacity.
    #[inline]
    fn put<const N: usize>(&mut self, tag: u8, data: &[u8]) -> Result {
        let mut bytes = [tag; N];
        bytes[1..].copy_from_slice(&data[..N - 1]);
        self.out.extend_from_slice(&bytes);
        Ok(())
    }

    #[inline]
    pub(super) fn byte(&mut self, byte: u8) -> Result {
        self.out.push(byte);
        Ok(())
    }

    #[inline]
    fn unsigned(&mut self, number: u64) -> Result {
        let data = &number.to_le_bytes();
        match number {
            ..0x40 => self.byte(tag::SMALL + number as u8),
            0x40..0x100 => self.put::<2>(tag::U8, data),
            0x100..0x1_0000 => self.put::<3>(tag::U16, data),
            0x1_0000..0x1_0000_0000 => self.put::<5>(tag::U32, data),
            _ => self.put::<9>(tag::U64, data),
        }
    }

    #[inline]
    fn signed(&mut self, number: i64) -> Result {
        if number < 0 {
            self.out.push(tag::NEGATIVE);
        }
        self.unsigned(number.max(!number) as u64)
    }

    #[inline(always)]
    fn sized(&mut self, tag: u8, bytes: &[u8]) -> Result {
        self.out.push(tag);
        self.unsigned(bytes.len() as u64)?;
        self.out.extend_from_slice(bytes);
        Ok(())
    }

    // Inlined so that the name's length and address are constants.
    #[inline(always)]
    fn static_name(&mut self, name: &'static str) -> Result {
        let Some(names) = &self.names else {
            return self.sized(tag::STRING, name.as_bytes());
        };
        let address = name.as_ptr().addr();
        match names.recent[address % RECENT] {
            (known, length, byte) if known == address && length == name.len() => self.byte(byte),
            _ => self.unfamiliar_name(name),
        }
    }

    #[cold]
    fn unfamiliar_name(&mut self, name: &'static str) -> Result {
        let (start, address) = (self.out.len(), name.as_ptr().addr());
        self.name(name, usize::MAX)?;
        if let (Some(names), &[byte]) = (&mut self.names, &self.out[start..]) {
            names.recent[address % RECENT] = (address, name.len(), byte);
        }
        Ok(())
    }

    /// Writes a string as a name, if it is one already or there are fewer than `most`.
    pub(super) fn name(&mut self, name: &str, most: usize) -> Result {
        let (Some(names), Ok(length)) = (&mut self.names, u8::try_from(name.len())) else {
            return self.sized(tag::STRING, name.as_bytes());
        };
        let count = names.indexes.len();
        match names.indexes.get(name).copied() {
            Some(index @ ..0x80) => self.byte(tag::FIRST_NAME + index as u8),
            Some(index) => {
                self.out.push(tag::NAME);
                self.unsigned(index as u64)
            }
            None if count >= most => self.sized(tag::STRING, name.as_bytes()),
            None => {
                names.indexes.insert(name.into(), count);
                self.out.extend_from_slice(&[tag::NEW_NAME, length]);
                self.out.extend_from_slice(name.as_bytes());
                Ok(())
            }
        }
    }

    #[inline]
    fn nested(&mut self, value: &(impl Serialize + ?Sized)) -> Result {
        self.depth = deeper(self.depth)?;
        value.serialize(&mut *self)?;
        self.depth -= 1;
        Ok(())
    }

    #[inline]
    fn open(&mut self, tag: u8) -> Result<CompoundEncoder<'_>> {
        self.depth = deeper(self.depth)?;
        self.out.push(tag);
        Ok(CompoundEncoder {
            encoder: self,
            levels: 1,
            keys: 0,
        })
    }

    #[inline]
    fn open_variant(&mut self, variant: &'static str, tag: u8) -> Result<CompoundEncoder<'_>> {
        self.open(tag::MAP)?;
        self.static_name(variant)?;
        Ok(CompoundEncoder {
            levels: 2,
            ..self.open(tag)?
        })
    }

    /// Sorts the last `count` entries by their bytes.
    fn sort_entries(&mut self, count: usize) {
        let starts = self.entries.split_off(self.entries.len() - count);
        let written = self.out.split_off(starts[0]);
        let mut rest = &written[..];
        let mut entries = Vec::with_capacity(count);
        for start in starts.iter().rev() {
            let (before, entry) = rest.split_at(start - starts[0]);
            entries.push(entry);
            rest = before;
        }
        entries.sort_unstable();
        entries
            .iter()
            .for_each(|entry| self.out.extend_from_slice(entry));
    }
}

impl<'a> Serializer for &'a mut Encoder {
    type Ok = ();
    type Error = ValueError;
    type SerializeSeq = CompoundEncoder<'a>;
    type SerializeTuple = CompoundEncoder<'a>;
    type SerializeTupleStruct = CompoundEncoder<'a>;
    type SerializeTupleVariant = CompoundEncoder<'a>;
    type SerializeMap = CompoundEncoder<'a>;
    type SerializeStruct = CompoundEncoder<'a>;
    type SerializeStructVariant = CompoundEncoder<'a>;

    methods! { out -> ():
        serialize_unit() => out.byte(tag::NULL);
        serialize_none() => out.byte(tag::NULL);
        serialize_unit_struct(_name: StaticStr) => out.byte(tag::NULL);
        serialize_unit_variant(_name: StaticStr, _index: u32, variant: StaticStr) => out.static_name(variant);
        serialize_bool(value: bool) => out.byte(if value { tag::TRUE } else { tag::FALSE });
        serialize_i8(number: i8) => out.signed(number.into());
        serialize_i16(number: i16) => out.signed(number.into());
        serialize_i32(number: i32) => out.signed(number.into());
        serialize_i64(number: i64) => out.signed(number);
        serialize_u8(number: u8) => out.unsigned(number.into());
        serialize_u16(number: u16) => out.unsigned(number.into());
        serialize_u32(number: u32) => out.unsigned(number.into());
        serialize_u64(number: u64) => out.unsigned(number);
        serialize_char(letter: char) => out.serialize_str(letter.encode_utf8(&mut [0; 4]));
        serialize_bytes(bytes: &[u8]) => out.byte_string(bytes);
    }

    methods! { out -> CompoundEncoder<'a>:
        serialize_seq(_: Option<usize>) => out.open(tag::SEQ);
        serialize_tuple(_: usize) => out.open(tag::SEQ);
        serialize_tuple_struct(_: StaticStr, _: usize) => out.open(tag::SEQ);
        serialize_map(_: Option<usize>) => out.open(tag::MAP);
        serialize_struct(_: StaticStr, _: usize) => out.open(tag::MAP);
        serialize_tuple_variant(_: StaticStr, _: u32, variant: StaticStr, _: usize) => out.open_variant(variant, tag::SEQ);
        serialize_struct_variant(_: StaticStr, _: u32, variant: StaticStr, _: usize) => out.open_variant(variant, tag::MAP);
    }

    fn serialize_u128(self, number: u128) -> Result {
        match u64::try_from(number) {
            Ok(number) => self.unsigned(number),
            Err(_) => self.put::<17>(tag::U128, &number.to_le_bytes()),
        }
    }

    fn serialize_i128(self, number: i128) -> Result {
        if number < 0 {
            self.out.push(tag::NEGATIVE);
        }
        self.serialize_u128(number.max(!number) as u128)
    }

    #[inline]
    fn serialize_f32(self, number: f32) -> Result {
        let mut bits = number.to_bits();
        if number.is_nan() {
            std::hint::cold_path();
            if self.names.is_none() {
                bits = 0x7fc0_0000;
            }
        }
        self.put::<5>(tag::F32, &bits.to_le_bytes())
    }

    #[inline]
    fn serialize_f64(self, number: f64) -> Result {
        let canonical = number.is_nan() && self.names.is_none();
        let bits = if canonical {
            0x7ff8 << 48
        } else {
            number.to_bits()
        };
        self.put::<9>(tag::F64, &bits.to_le_bytes())
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Result {
        // The fields of a `Value`, or of a flattened struct, arrive as keys.
        if self.in_key {
            return self.name(text, MAX_KEY_NAMES);
        }
        self.sized(tag::STRING, text.as_bytes())
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        let start = self.out.len();
        self.nested(value)?;
        if let Some(&(tag::NULL | tag::SOME)) = self.out.get(start) {
            self.out.insert(start, tag::SOME);
        }
        Ok(())
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: StaticStr, value: &T) -> Result {
        if name == ENTITY_TOKEN {
            self.out.push(tag::ENTITY);
        }
        self.nested(value)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: StaticStr,
        _: u32,
        variant: StaticStr,
        value: &T,
    ) -> Result {
        let mut parts = self.open(tag::MAP)?;
        parts.field(variant, value)?;
        parts.end_map()
    }
}

/// An open sequence or map.
pub struct CompoundEncoder<'a> {
    encoder: &'a mut Encoder,
    /// Two inside a variant, which is a map around its data.
    levels: usize,
    /// How many of `Encoder::entries` are this map's.
    keys: usize,
}

impl CompoundEncoder<'_> {
    #[inline]
    fn item(&mut self, value: &(impl Serialize + ?Sized)) -> Result {
        value.serialize(&mut *self.encoder)
    }

    fn key(&mut self, key: &(impl Serialize + ?Sized)) -> Result {
        if self.encoder.names.is_none() {
            self.encoder.entries.push(self.encoder.out.len());
            self.keys += 1;
        }
        self.encoder.in_key = true;
        self.item(key)?;
        self.encoder.in_key = false;
        Ok(())
    }

    #[inline(always)]
    fn field(&mut self, name: StaticStr, value: &(impl Serialize + ?Sized)) -> Result {
        self.encoder.static_name(name)?;
        self.item(value)
    }

    #[inline]
    fn end_seq(self) -> Result {
        self.encoder.depth -= self.levels;
        (0..self.levels).try_for_each(|_| self.encoder.byte(tag::END))
    }

    #[inline]
    fn end_map(self) -> Result {
        if self.keys > 0 {
            self.encoder.sort_entries(self.keys);
        }
        self.end_seq()
    }
}

compound!(CompoundEncoder<'_>, ());

/// The binary encoding of a value, which a [`Decoder`](super::Decoder) reads.
pub fn encode(value: &impl Serialize) -> crate::error::Result<Vec<u8>> {
    let mut encoder = Encoder::new();
    encoder.encode(value)?;
    Ok(encoder.into_bytes())
}
