//! The shape of a value: its tagged form, with the numbers left out.
//!
//! Saves hold shapes, so none of these bytes may change its meaning.
//!
//! | in a shape | stands for | and a row has, little-endian |
//! |---|---|---|
//! | `TRUE` | a `bool` | a byte, which is 0 for `false` |
//! | `U8` to `U64` | an unsigned integer | 1 to 8 bytes |
//! | `NEGATIVE`, then one of those | a signed integer | 1 to 8 bytes, in two's complement |
//! | `F32`, `F64` | a float | 4 or 8 bytes |
//! | `NAME`, `NEW_NAME` or `STRING`, a byte of length, and UTF-8 | a field's name, a variant's, or a string | nothing |
//! | `SOME` | `Some`, around any value | nothing |
//! | `NULL`, `ENTITY`, `SEQ`, `MAP`, `END` | what it does in the tagged form | nothing |

use super::MAX_BYTES;
use crate::value::{Encoder, ValueError, tag};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// What values that are built alike have in common.
#[derive(Clone, PartialEq)]
pub struct RowShape {
    bytes: Vec<u8>,
    fields: Vec<RowField>,
    pub(super) constants: Vec<Constant>,
    /// The field names of each struct, in the order that the structs begin.
    pub(super) structs: Vec<Vec<Box<str>>>,
    pub(super) signature: Signature,
    /// What a reader must ask for. It leaves out the letters of names and strings.
    pub(super) signature_without_text: Signature,
    token_count: usize,
    least_tagged_size: usize,
}

/// A part of a value that is in the shape, and not in the row.
#[derive(Clone, PartialEq)]
pub(super) enum Constant {
    Null,
    Some,
    Text(Box<str>),
}

/// A 64-bit hash of a shape, which is never stored. It is a polynomial, so that the compiler can
/// fold all the steps of a plain struct into one.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Signature(u64);

/// What takes the parts of a shape, in order.
pub(super) trait ShapeSink {
    fn tag(&mut self, kind: u8);
    fn text(&mut self, text: &str);
}

impl ShapeSink for Vec<u8> {
    fn tag(&mut self, kind: u8) {
        self.push(kind);
    }

    fn text(&mut self, text: &str) {
        match u8::try_from(text.len()) {
            Ok(length) => self.extend([length].iter().chain(text.as_bytes())),
            // No shape may be this long.
            Err(_) => self.resize(MAX_BYTES + 1, 0),
        }
    }
}

impl Signature {
    pub const EMPTY: Self = Self(1);
    const FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;

    #[inline(always)]
    fn add(&mut self, term: u64) {
        self.0 = self.0.wrapping_mul(Self::FACTOR).wrapping_add(term);
    }
}

impl ShapeSink for Signature {
    #[inline(always)]
    fn tag(&mut self, kind: u8) {
        self.add(kind.into());
    }

    #[inline(always)]
    fn text(&mut self, text: &str) {
        let mut hash = Self(text.len() as u64);
        text.bytes().for_each(|byte| hash.add(byte.into()));
        // Mixed, so that a letter of one name cannot make up for a letter of the next.
        self.add(
            (hash.0 ^ hash.0 >> 32)
                .wrapping_mul(Self::FACTOR)
                .rotate_left(32),
        );
    }
}

/// Where one number lies in a row.
#[derive(Clone, Copy, PartialEq)]
pub struct RowField {
    pub offset: usize,
    /// 1, 2, 4 or 8.
    pub size: usize,
}

enum Token<'a> {
    Tag(u8),
    Text(u8, &'a str),
    /// Its tag, which is `NEGATIVE` for any signed integer, and its size.
    Number(u8, usize),
}

impl Token<'_> {
    /// In the tagged form, a small integer or a name that has been met before is one byte.
    fn least_tagged_size(&self) -> usize {
        match *self {
            Token::Tag(tag::SOME) => 0,
            Token::Text(tag::STRING, text) => 2 + text.len(),
            Token::Number(tag::F32 | tag::F64, size) => 1 + size,
            _ => 1,
        }
    }
}

/// Takes a token off the front, if a valid one is there.
fn token<'a>(bytes: &mut &'a [u8]) -> Option<Token<'a>> {
    let size = |unsigned: u8| 1 << (unsigned - tag::U8);
    Some(match *bytes.split_off_first()? {
        kind @ (tag::NULL | tag::SOME | tag::ENTITY | tag::SEQ | tag::MAP | tag::END) => {
            Token::Tag(kind)
        }
        kind @ (tag::NAME | tag::NEW_NAME | tag::STRING) => {
            let length = usize::from(*bytes.split_off_first()?);
            Token::Text(kind, str::from_utf8(bytes.split_off(..length)?).ok()?)
        }
        tag::TRUE => Token::Number(tag::TRUE, 1),
        tag::F32 => Token::Number(tag::F32, 4),
        tag::F64 => Token::Number(tag::F64, 8),
        kind @ tag::U8..=tag::U64 => Token::Number(kind, size(kind)),
        tag::NEGATIVE => match *bytes.split_off_first()? {
            kind @ tag::U8..=tag::U64 => Token::Number(tag::NEGATIVE, size(kind)),
            _ => return None,
        },
        _ => return None,
    })
}

impl RowShape {
    /// The shape of a value, unless it has no number, is too large, or has a part whose size is
    /// its own affair: a list, a map, bytes, or a variant with data.
    pub fn of(value: &(impl Serialize + ?Sized)) -> Option<RowShape> {
        // This is what refuses a value that nests too deep.
        Encoder::canonical().encode(value).ok()?;
        RowShape::parse(super::write::shape_bytes(value).ok()?)
    }

    /// Whether the tokens add up to one value is found when they are read, as in the tagged form.
    fn parse(bytes: Vec<u8>) -> Option<RowShape> {
        let mut rest = Some(&bytes[..]).filter(|it| it.len() <= MAX_BYTES)?;
        let (mut fields, mut offset) = (Vec::new(), 0);
        let (mut constants, mut structs) = (Vec::new(), Vec::<Vec<_>>::new());
        let (mut signature, mut signature_without_text) = (Signature::EMPTY, Signature::EMPTY);
        let (mut token_count, mut least_tagged_size) = (0, 0);
        // For each open struct, its place in `structs`. `None` for a tuple.
        let mut open = Vec::new();
        while let Some(&kind) = rest.first() {
            signature.tag(kind);
            signature_without_text.tag(match kind {
                tag::NEW_NAME => tag::STRING,
                _ => kind,
            });
            if kind == tag::NEGATIVE {
                signature.tag(*rest.get(1)?);
                signature_without_text.tag(rest[1]);
            }
            let token = token(&mut rest)?;
            token_count += usize::from(kind != tag::END);
            least_tagged_size += token.least_tagged_size();
            match token {
                Token::Number(_, size) => {
                    fields.push(RowField { offset, size });
                    offset += size;
                }
                Token::Text(_, text) => {
                    signature.text(text);
                    match (kind, open.last()) {
                        (tag::NAME, Some(&Some(place))) => {
                            let names: &mut Vec<_> = &mut structs[place];
                            names.push(text.into());
                        }
                        (tag::NAME, _) => {}
                        _ => constants.push(Constant::Text(text.into())),
                    }
                }
                Token::Tag(tag::NULL) => constants.push(Constant::Null),
                Token::Tag(tag::SOME) => constants.push(Constant::Some),
                Token::Tag(tag::SEQ) => open.push(None),
                Token::Tag(tag::MAP) => {
                    open.push(Some(structs.len()));
                    structs.push(Vec::new());
                }
                Token::Tag(tag::END) => _ = open.pop(),
                Token::Tag(_) => {}
            }
        }
        (1..=MAX_BYTES).contains(&offset).then_some(RowShape {
            bytes,
            fields,
            constants,
            structs,
            signature,
            signature_without_text,
            token_count,
            least_tagged_size,
        })
    }

    /// The numbers in a row, in order. There is at least one.
    pub fn fields(&self) -> &[RowField] {
        &self.fields
    }

    #[inline]
    pub fn row_size(&self) -> usize {
        (self.fields.last()).map_or(0, |last| last.offset + last.size)
    }

    /// The size of the shape and of a row, which is that of one value with its names spelt out.
    pub fn full_size(&self) -> usize {
        self.bytes.len() + self.row_size()
    }

    /// How many numbers, names, tuples and so on it has. Each is a [`Value`](crate::value::Value)
    /// when there is no type to read it.
    pub fn token_count(&self) -> usize {
        self.token_count
    }

    /// The fewest bytes that one value has in the tagged form.
    pub fn least_tagged_size(&self) -> usize {
        self.least_tagged_size
    }

    /// Writes whole rows in the tagged form, byte for byte as their type would have.
    pub fn encode_rows(&self, rows: &[u8], out: &mut Encoder) -> Result<(), ValueError> {
        let mut bytes = &self.bytes[..];
        let mut tokens = Vec::from_iter(std::iter::from_fn(|| token(&mut bytes)));
        // The tagged form has `SOME` only around nothing.
        tokens.reverse();
        tokens.dedup_by(|token, inside| {
            matches!(token, Token::Tag(tag::SOME))
                && !matches!(inside, Token::Tag(tag::NULL | tag::SOME))
        });
        tokens.reverse();
        for mut row in rows.chunks_exact(self.row_size()) {
            for token in &tokens {
                match *token {
                    Token::Tag(kind) => out.byte(kind)?,
                    Token::Text(tag::STRING, text) => out.encode(text)?,
                    Token::Text(_, name) => out.name(name, usize::MAX)?,
                    Token::Number(kind, size) => {
                        let number = row.split_off(..size).expect("a row has every field");
                        encode_number(kind, number, out)?;
                    }
                }
            }
        }
        Ok(())
    }
}

fn encode_number(kind: u8, bytes: &[u8], out: &mut Encoder) -> Result<(), ValueError> {
    let bits = (bytes.iter().rev()).fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    let spare = 64 - 8 * bytes.len();
    match kind {
        tag::TRUE => out.encode(&(bits != 0)),
        tag::F32 => out.encode(&f32::from_bits(bits as u32)),
        tag::F64 => out.encode(&f64::from_bits(bits)),
        tag::NEGATIVE => out.encode(&((bits << spare) as i64 >> spare)),
        _ => out.encode(&bits),
    }
}

impl Serialize for RowShape {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_bytes(&self.bytes)
    }
}

impl<'de> Deserialize<'de> for RowShape {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        RowShape::parse(<&[u8]>::deserialize(input)?.to_vec()).ok_or_else(|| {
            D::Error::custom(format_args!(
                "a column's shape is damaged, or past the limit of {MAX_BYTES} bytes"
            ))
        })
    }
}
