//! Strips the metadata tags that music players and rippers put before and after the audio data.
//!
//! Left in, a large tag hides the start of the sound from symphonia, and one at the end spoils the
//! last frame of a FLAC. Nothing in a tag is needed, so none is parsed, and a damaged one does no harm.

use std::ops::Range;
use std::sync::Arc;

/// A file without its ID3, APE and Lyrics3 tags.
pub(super) struct Untagged {
    bytes: Arc<[u8]>,
    range: Range<usize>,
}

impl Untagged {
    pub fn new(bytes: Arc<[u8]>) -> Self {
        let (mut start, mut end) = (0, bytes.len());
        while let Some(length) = leading_tag(&bytes[start..]).filter(|&it| it <= end - start) {
            start += length;
        }
        // A WAV says where its samples end, and they may well spell `TAG`.
        while !bytes[start..].starts_with(b"RIFF")
            && let Some(length) = trailing_tag(&bytes[start..end]).filter(|&it| it <= end - start)
        {
            end -= length;
        }
        let range = start..end;
        Self { bytes, range }
    }
}

impl AsRef<[u8]> for Untagged {
    fn as_ref(&self) -> &[u8] {
        &self.bytes[self.range.clone()]
    }
}

/// The length of the tag that the bytes start with.
fn leading_tag(bytes: &[u8]) -> Option<usize> {
    id3v2(bytes, b"ID3").or_else(|| ape(bytes))
}

/// The length of the tag that the bytes end with.
fn trailing_tag(bytes: &[u8]) -> Option<usize> {
    let last = |count| Some(&bytes[bytes.len().checked_sub(count)?..]);
    let starts = |count, mark: &[u8]| last(count).is_some_and(|tail| tail.starts_with(mark));
    let lyrics = || {
        let digits = last(15)?.strip_suffix(b"LYRICS200")?;
        Some(15 + str::from_utf8(digits).ok()?.parse::<usize>().ok()?)
    };
    // ID3v1 may have an extension before it.
    let id3v1 = || starts(128, b"TAG").then(|| if starts(355, b"TAG+") { 355 } else { 128 });
    (last(32).and_then(ape))
        .or_else(|| id3v2(last(10)?, b"3DI"))
        .or_else(lyrics)
        .or_else(id3v1)
}

/// The length of a whole ID3v2 tag, from its header or its footer.
fn id3v2(bytes: &[u8], mark: &[u8]) -> Option<usize> {
    let [_, _, flags, size @ ..] = bytes.strip_prefix(mark)?.first_chunk::<7>()?;
    let size = (size.iter()).fold(0, |size, &digit| size << 7 | usize::from(digit & 0x7f));
    let has_footer = flags & 0x10 != 0;
    Some(size + if has_footer { 20 } else { 10 })
}

/// The length of a whole APE tag, from its header or its footer.
fn ape(bytes: &[u8]) -> Option<usize> {
    let (words, _) = bytes.strip_prefix(b"APETAGEX")?.get(..16)?.as_chunks();
    let [size, flags] = [words[1], words[3]].map(u32::from_le_bytes);
    // The size counts the footer, and not the header.
    let header = if flags >> 31 == 1 { 32 } else { 0 };
    (size >= 32).then_some(size.checked_add(header)? as usize)
}
