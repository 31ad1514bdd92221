//! Appends values to a list of bytes.

use postcard::ser_flavors::Flavor;
use serde::Serialize;

/// Appends a value in postcard's format.
pub fn append(out: &mut Vec<u8>, value: &impl Serialize) -> postcard::Result<()> {
    *out = postcard::serialize_with_flavor(value, Appender(std::mem::take(out)))?;
    Ok(())
}

struct Appender(Vec<u8>);

impl Flavor for Appender {
    type Output = Vec<u8>;

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    /// A float has four bytes. An integer has a few, too few to be worth a call to `memcpy`.
    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match <[u8; 4]>::try_from(bytes) {
            Ok(word) => self.0.extend_from_slice(&word),
            Err(_) => bytes.iter().for_each(|&byte| self.0.push(byte)),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Vec<u8>> {
        Ok(self.0)
    }
}
