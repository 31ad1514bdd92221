//! Compresses the world in a binary save.
//!
//! The result is the length of the original in 8 bytes, and then a block for each 256 KB of that. A
//! block is its own length in 4 bytes, and that many bytes. Those are an LZ4 block, unless they are
//! as many as the original's, in which case they are the original.

use lz4_flex::block::{compress_into, decompress_into, get_maximum_output_size};
use quadrille_ecs::{Error, Result};
use quadrille_formats::text::check_size;

use crate::limits::MAX_BYTES;

const BLOCK: usize = 256 << 10;

/// The most that `stored` bytes may stand for, so that a small file cannot take much memory. LZ4
/// alone would allow 255 times.
fn most_for(stored: usize) -> u64 {
    (1 << 20) + 32 * stored as u64
}

pub(crate) fn compress(bytes: &[u8]) -> Result<Vec<u8>> {
    check_size("cannot write the save", bytes.len() as u64, MAX_BYTES)?;
    let mut out = Vec::from((bytes.len() as u64).to_le_bytes());
    let mut buffer = vec![0; get_maximum_output_size(bytes.len().min(BLOCK))];
    let mut done = 0;
    for block in bytes.chunks(BLOCK) {
        let length = compress_into(block, &mut buffer).map_err(Error::new)?;
        done += block.len() as u64;
        let stored = match length < block.len() && done <= most_for(out.len() + length) {
            true => &buffer[..length],
            false => block,
        };
        out.extend((stored.len() as u32).to_le_bytes());
        out.extend_from_slice(stored);
    }
    Ok(out)
}

pub(crate) fn decompress(bytes: &[u8]) -> Result<Vec<u8>> {
    let damaged = |cause: String| Error::new(format!("the save is damaged: {cause}"));
    let (length, mut rest) =
        (bytes.split_first_chunk()).ok_or_else(|| damaged("its world has no length".into()))?;
    let (length, most) = (
        u64::from_le_bytes(*length),
        most_for(bytes.len()).min(MAX_BYTES),
    );
    if length > most {
        return Err(damaged(format!(
            "its world claims {length} bytes, and the limit for a file of this size is {most}"
        )));
    }
    // It grows with the blocks that are there, not with the length that is claimed.
    let mut out = Vec::new();
    for start in (0..length as usize).step_by(BLOCK) {
        out.resize((length as usize).min(start + BLOCK), 0);
        take_block(&mut rest, &mut out[start..]).ok_or_else(|| {
            damaged(format!(
                "block {} of its world cannot be decompressed",
                start / BLOCK + 1
            ))
        })?;
    }
    match rest.is_empty() {
        true => Ok(out),
        false => Err(damaged("its world goes on after its last block".into())),
    }
}

fn take_block(rest: &mut &[u8], out: &mut [u8]) -> Option<()> {
    let length = u32::from_le_bytes(*rest.split_off(..4)?.first_chunk()?);
    let block = rest.split_off(..length as usize)?;
    if block.len() == out.len() {
        out.copy_from_slice(block);
        return Some(());
    }
    (decompress_into(block, out).ok()? == out.len()).then_some(())
}
