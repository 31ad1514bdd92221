//! The values of one type, as bytes that are decoded only when something asks for them.

use crate::error::{Error, Result};
use crate::value::{Decoder, Encoder, Value};
use crate::world::reflect::DataType;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Encoded {
    /// Of the type, when the values were written.
    pub version: u32,
    pub count: usize,
    #[serde(with = "shared_bytes")]
    bytes: Arc<Vec<u8>>,
}

impl Encoded {
    /// `write` encodes `count` values.
    pub fn new(
        version: u32,
        count: usize,
        write: impl FnOnce(&mut Encoder) -> Result,
    ) -> Result<Self> {
        let mut encoder = Encoder::new();
        write(&mut encoder)?;
        let bytes = shared_bytes::new(encoder.into_bytes());
        Ok(Self {
            version,
            count,
            bytes,
        })
    }

    pub fn of<T: Serialize>(version: u32, values: &[T]) -> Result<Self> {
        Self::new(version, values.len(), |encoder| {
            Ok(values.iter().try_for_each(|value| encoder.encode(value))?)
        })
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Refuses a count that is not `expected`, or that the bytes are too few for.
    pub fn check(&self, expected: Option<usize>) -> Result {
        let (count, expected) = (self.count, expected.unwrap_or(self.count));
        if count != expected || count > self.bytes.len() {
            return Err(Error::new(format!(
                "it does not have its {expected} values"
            )));
        }
        Ok(())
    }

    /// Gives `read` all the values, which it must use up.
    pub fn decode<'a, T>(&'a self, read: impl FnOnce(&mut Decoder<'a>) -> Result<T>) -> Result<T> {
        let mut decoder = Decoder::new(&self.bytes);
        let values = read(&mut decoder)?;
        if !decoder.is_empty() {
            return Err(self.too_many());
        }
        Ok(values)
    }

    pub fn only_value(&self) -> Result<Value> {
        self.decode(|decoder| Ok(decoder.decode()?))
    }

    pub fn values(&self) -> Result<Vec<Value>> {
        self.iter().collect()
    }

    /// Decodes the values one at a time. Bytes that are left after the last are one more item, an
    /// error. Nothing after an error has any meaning.
    pub fn iter(&self) -> impl Iterator<Item = Result<Value>> {
        let mut decoder = Decoder::new(&self.bytes);
        (0..=self.count).map_while(move |index| match index < self.count {
            true => Some(decoder.decode().map_err(Error::from)),
            false => (!decoder.is_empty()).then(|| Err(self.too_many())),
        })
    }

    fn too_many(&self) -> Error {
        Error::new(format!("it has more than its {} values", self.count))
    }

    /// Whether `ty` reads these values and writes the same bytes again, and so has dropped nothing.
    pub fn round_trips_through(&self, ty: &DataType) -> bool {
        let (codec, mut encoder) = (ty.saved(), Encoder::new());
        let list = (codec.decode_list)(&mut Decoder::new(&self.bytes), self.count);
        let written = list.and_then(|list| (codec.encode_list)(&*list, &mut encoder));
        written.is_ok() && encoder.bytes() == *self.bytes
    }

    /// The values of `version` that `rewrite` makes of these. It gets each with its index.
    pub fn rewrite(
        &self,
        version: u32,
        mut rewrite: impl FnMut(usize, &Value, &mut Encoder) -> Result,
    ) -> Result<Self> {
        Self::new(version, self.count, |encoder| {
            self.decode(|decoder| {
                (0..self.count).try_for_each(|index| rewrite(index, &decoder.decode()?, encoder))
            })
        })
    }
}

pub mod shared_bytes {
    use serde::{Deserialize, Deserializer, Serializer};
    use std::sync::Arc;

    /// Gives back the room that was set aside and not used.
    pub fn new(mut bytes: Vec<u8>) -> Arc<Vec<u8>> {
        bytes.shrink_to_fit();
        Arc::new(bytes)
    }

    pub fn serialize<S: Serializer>(bytes: &Arc<Vec<u8>>, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_bytes(bytes)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Arc<Vec<u8>>, D::Error> {
        <&[u8]>::deserialize(input).map(|bytes| Arc::new(bytes.to_vec()))
    }
}
