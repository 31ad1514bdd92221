//! The binary form: every value is one of these bytes, then its data, little-endian.
//!
//! Saves and checksums are made of these, so none may ever change its meaning.

pub const NULL: u8 = 0x00;
/// Then `NULL` or `SOME`. Around any other value `Some` is left out.
pub const SOME: u8 = 0x01;
pub const FALSE: u8 = 0x02;
pub const TRUE: u8 = 0x03;
/// An unsigned integer takes the shortest of `SMALL` and these five, whatever its type.
pub const U8: u8 = 0x04;
pub const U16: u8 = 0x05;
pub const U32: u8 = 0x06;
pub const U64: u8 = 0x07;
pub const U128: u8 = 0x08;
/// Then an unsigned `n`, for the integer `-1 - n`.
pub const NEGATIVE: u8 = 0x09;
pub const F32: u8 = 0x0a;
pub const F64: u8 = 0x0b;
/// Then an unsigned length, and that much UTF-8.
pub const STRING: u8 = 0x0c;
/// Then an unsigned length, and that many bytes.
pub const BYTES: u8 = 0x0d;
/// Then the entity's bits, unsigned.
pub const ENTITY: u8 = 0x0e;
/// Then items until `END`. There is no count that a reader could be tempted to trust.
pub const SEQ: u8 = 0x0f;
/// Then keys and values until `END`. A struct is a map, and so is a variant with data.
pub const MAP: u8 = 0x10;
pub const END: u8 = 0x11;
/// A string that also becomes the next name: a byte of length, and that much UTF-8.
/// Names are short so that referring to them cannot make a small file huge in memory.
pub const NEW_NAME: u8 = 0x12;
/// Then the unsigned index of a name.
pub const NAME: u8 = 0x13;
/// From here to `SMALL_LAST`: the integers from 0 to 63.
pub const SMALL: u8 = 0x40;
pub const SMALL_LAST: u8 = 0x7f;
/// From here up: the first 128 names.
pub const FIRST_NAME: u8 = 0x80;
