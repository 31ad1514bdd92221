//! A cursor that reads little-endian values from a file, and tracks its offset for errors.

use std::fmt::Display;
use std::io::Read;

use quadrille_ecs::{Error, Result};

/// What is left of a file, a frame or a chunk.
#[derive(Clone, Copy)]
pub struct Bytes<'a> {
    rest: &'a [u8],
    /// Where in the file that starts.
    offset: usize,
}

impl<'a> Bytes<'a> {
    pub fn new(file: &'a [u8]) -> Self {
        Self {
            rest: file,
            offset: 0,
        }
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::new(format!("at byte {}: {cause}", self.offset))
    }

    /// How many bytes are left.
    pub fn remaining(&self) -> usize {
        self.rest.len()
    }

    pub fn take(&mut self, count: usize) -> Result<Self> {
        let parts = self.rest.split_at_checked(count);
        let (taken, rest) = parts.ok_or_else(|| self.error("the file is cut short or damaged"))?;
        let offset = self.offset;
        (self.rest, self.offset) = (rest, offset + count);
        Ok(Self {
            rest: taken,
            offset,
        })
    }

    pub fn skip(&mut self, count: usize) -> Result {
        self.take(count).map(drop)
    }

    /// A frame or a chunk, which starts with a length that counts its own four bytes.
    pub fn block(&mut self) -> Result<Self> {
        let length = self.u32()? as usize;
        self.take(length.saturating_sub(4))
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let taken = self.take(N)?.rest;
        Ok(std::array::from_fn(|index| taken[index]))
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn i16(&mut self) -> Result<i16> {
        self.array().map(i16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn i32(&mut self) -> Result<i32> {
        self.array().map(i32::from_le_bytes)
    }

    pub fn string(&mut self) -> Result<String> {
        let length = self.u16()?.into();
        Ok(String::from_utf8_lossy(self.take(length)?.rest).into_owned())
    }

    /// The first `count` bytes as they are.
    pub fn raw(mut self, count: usize) -> Result<Vec<u8>> {
        Ok(self.take(count)?.rest.to_vec())
    }

    /// Decompresses the rest, and returns the first `count` bytes. It stops there, however much
    /// data there is.
    pub fn unpacked(self, count: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut reader = flate2::bufread::ZlibDecoder::new(self.rest).take(count as u64);
        match reader.read_to_end(&mut bytes) {
            Ok(length) if length == count => Ok(bytes),
            Ok(_) => Err(self.error("there are too few pixels")),
            Err(cause) => Err(self.error(format!("the pixels cannot be decompressed: {cause}"))),
        }
    }
}
