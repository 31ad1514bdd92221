//! The binary save format: a magic number, the format's version, then the metadata and the world.
//!
//! Each of the two is its length, its XXH3 hash and its bytes, so the metadata can be read alone.
//! From format 3 on, the world's bytes are [compressed](crate::compression).

use std::collections::BTreeMap;
use std::io::{ErrorKind, Read};

use quadrille_ecs::value::{Decoder, Encoder};
use quadrille_ecs::{Error, Result, Save};
use xxhash_rust::xxh3::xxh3_64;

use crate::compression::{compress, decompress};
use crate::limits::{BINARY_FORMAT, MAX_BYTES, other_version};

/// No text starts with this byte, and the line end shows a transfer that rewrote line ends.
const MAGIC: [u8; 8] = *b"\x89QSAVE\r\n";

/// Whether this is a binary save, or what is left of one.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    bytes.first() == MAGIC.first()
}

pub(crate) fn write(save: &Save) -> Result<Vec<u8>> {
    let mut metadata = Encoder::new();
    metadata.encode(save.metadata())?;
    // A save of format 1 lacks what later ones must have, so it stays as it is.
    let (version, world) = match save.format() {
        1 => (1, save.to_bytes()),
        _ => (BINARY_FORMAT, compress(&save.to_bytes())?),
    };
    let mut out = [&MAGIC[..], &version.to_le_bytes()].concat();
    for part in [metadata.bytes(), &world] {
        out.extend((part.len() as u64).to_le_bytes());
        out.extend(xxh3_64(part).to_le_bytes());
        out.extend_from_slice(part);
    }
    Ok(out)
}

pub(crate) fn read(mut bytes: &[u8]) -> Result<Save> {
    let (version, metadata) = read_start(&mut bytes)?;
    let header = SectionHeader::read(&mut bytes)?;
    header.check("world", bytes)?;
    let mut save = match version {
        1 | 2 => Save::from_bytes(bytes)?,
        _ => Save::from_bytes(&decompress(bytes)?)?,
    };
    *save.metadata_mut() = metadata;
    Ok(save)
}

/// Reads a file only as far as the end of its metadata. Returns that and the format's version.
pub(crate) fn read_start(file: &mut impl Read) -> Result<(u32, BTreeMap<String, String>)> {
    if take(file)? != MAGIC {
        return Err(Error::new(
            "the file is not a binary save, or its start is damaged",
        ));
    }
    let version = u32::from_le_bytes(take(file)?);
    if !(1..=BINARY_FORMAT).contains(&version) {
        return Err(Error::new(other_version(version, BINARY_FORMAT)));
    }
    let header = SectionHeader::read(file)?;
    // It grows with the bytes that are there, not with the length that is claimed.
    let mut bytes = Vec::new();
    file.take(header.length.min(MAX_BYTES))
        .read_to_end(&mut bytes)?;
    header.check("metadata", &bytes)?;
    Ok((version, Decoder::new(&bytes).decode()?))
}

struct SectionHeader {
    length: u64,
    hash: u64,
}

impl SectionHeader {
    fn read(file: &mut impl Read) -> Result<SectionHeader> {
        let [length, hash] = [take(file)?, take(file)?].map(u64::from_le_bytes);
        Ok(SectionHeader { length, hash })
    }

    fn check(&self, part: &str, bytes: &[u8]) -> Result {
        let (found, length) = (bytes.len() as u64, self.length);
        let cause = if found < length {
            format!("cut short: its {part} has {found} of {length} bytes")
        } else if found > length {
            format!("damaged: its {part} has {found} bytes, not {length}")
        } else if xxh3_64(bytes) != self.hash {
            format!("damaged: its {part} does not match its hash")
        } else {
            return Ok(());
        };
        Err(Error::new(format!("the save is {cause}")))
    }
}

fn take<const N: usize>(file: &mut impl Read) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    match file.read_exact(&mut bytes) {
        Err(cause) if cause.kind() == ErrorKind::UnexpectedEof => {
            Err(Error::new("the save is cut short"))
        }
        read => Ok(read.map(|()| bytes)?),
    }
}
