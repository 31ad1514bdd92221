//! Reads files within a size limit, and decodes text, however an editor saved it, to UTF-8 with
//! `\n` line ends.

use std::collections::{HashMap, VecDeque};
use std::fmt::Display;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use quadrille_ecs::{Error, Result};

use crate::file_system;

/// The largest text file, in bytes.
pub const MAX_BYTES: u64 = 256 << 20;

const NOT_TEXT: &str =
    "this is not UTF-8, or UTF-16 with a byte order mark\n  help: save the file as UTF-8";

/// Reads a whole file, pipe or device of up to 256 MB.
///
/// # Errors
///
/// Names the file and the cause. No more than the limit is ever read.
pub fn read_bytes(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    read_up_to(path.as_ref(), MAX_BYTES)
}

/// [`read_bytes`], with a `limit` in bytes.
pub fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    let unreadable = |cause| Error::new(format!("{name}: cannot read: {cause}"));
    let (file, size) = file_system::open(path).map_err(unreadable)?;
    check_size(&name, size, limit)?;
    // A pipe or a device has no size, and a file may grow.
    let mut bytes = Vec::with_capacity(size as usize);
    let mut file = file.take(limit + 1);
    file.read_to_end(&mut bytes).map_err(unreadable)?;
    check_size(&name, bytes.len() as u64, limit)?;
    Ok(bytes)
}

/// Reads a text file.
///
/// # Errors
///
/// As [`read_bytes`] and [`decode_text`].
pub fn read_text(path: impl AsRef<Path>) -> Result<String> {
    let path = path.as_ref();
    decode_text(&path.display().to_string(), &read_bytes(path)?)
}

/// Decodes UTF-8, with or without a byte order mark, or UTF-16 with one. Every line end becomes `\n`.
///
/// # Errors
///
/// For more than 256 MB or any other encoding. The message starts with `name`.
pub fn decode_text(name: &str, bytes: &[u8]) -> Result<String> {
    check_size(name, bytes.len() as u64, MAX_BYTES)?;
    decode_any_size(name, bytes)
}

/// [`decode_text`] with no limit, for a kind of file that has its own.
pub fn decode_any_size(name: &str, bytes: &[u8]) -> Result<String> {
    let (text, _, is_damaged) = UTF_8.decode(bytes);
    // No text begins with a zero, as a binary file and UTF-16 with no mark do.
    let zero = text.char_indices().take(2).find(|it| it.1 == '\0');
    let damage = || is_damaged.then(|| text.find(char::REPLACEMENT_CHARACTER))?;
    match zero.map(|it| it.0).or_else(damage) {
        Some(place) => Err(error_after(name, &normalize_text(&text[..place]), NOT_TEXT)),
        None => Ok(normalize_text(&text)),
    }
}

/// Refuses a file whose `size` is over `limit`, with an error that starts with `name`.
pub fn check_size(name: &str, size: u64, limit: u64) -> Result {
    if size > limit {
        let limit = limit >> 20;
        let message = format!("{name}: the file is larger than the limit of {limit} MB");
        return Err(Error::new(message));
    }
    Ok(())
}

/// Strips byte order marks, and turns every line end into `\n`.
fn normalize_text(text: &str) -> String {
    // A tool that does not know of the first mark adds a second.
    let mut pieces = text.trim_start_matches('\u{feff}').split('\r');
    let mut out = String::with_capacity(text.len());
    out.extend(pieces.next());
    for piece in pieces {
        if !piece.starts_with('\n') {
            out.push('\n');
        }
        out.push_str(piece);
    }
    out
}

/// `text` as the file `old` would hold it: in its encoding, with its byte order mark, and with its
/// line ends. Where those are mixed, a line that is in both keeps its own.
pub fn encode_like(old: &[u8], text: &str) -> Vec<u8> {
    let encoding = Encoding::for_bom(old).map_or(UTF_8, |(encoding, _)| encoding);
    let (whole, _) = encoding.decode_without_bom_handling(old);
    let mut rest = whole.trim_start_matches('\u{feff}');
    let mut out = whole[..whole.len() - rest.len()].to_owned();
    let (mut ends, mut usual) = (HashMap::<&str, VecDeque<&str>>::new(), None);
    while let Some(at) = rest.find(['\r', '\n']) {
        let (end, after) = rest[at..].split_at(1 + usize::from(rest[at..].starts_with("\r\n")));
        ends.entry(&rest[..at]).or_default().push_back(end);
        (usual, rest) = (usual.or(Some(end)), after);
    }
    for (place, line) in text.split_inclusive('\n').enumerate() {
        let bare = line.trim_end_matches('\n');
        let own = ends.get_mut(bare).and_then(VecDeque::pop_front);
        let end = own.or(usual).unwrap_or("\n");
        // A lone carriage return before a line feed would make one line end of two.
        let joins = place > 0 && bare.is_empty() && end == "\n" && out.ends_with('\r');
        out.extend([
            bare,
            if bare.len() == line.len() {
                ""
            } else if joins {
                "\r"
            } else {
                end
            },
        ]);
    }
    match old {
        [0xff, 0xfe, ..] => out.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => out.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => out.into_bytes(),
    }
}

/// An error at the line and column where `before`, the start of a decoded file, ends.
pub fn error_after(name: &str, before: &str, message: impl Display) -> Error {
    let line = 1 + before.bytes().filter(|&byte| byte == b'\n').count();
    let line_start = before.rfind('\n').map_or(0, |end| end + 1);
    let column = 1 + before[line_start..].chars().count();
    Error::new(format!("{name}:{line}:{column}: {message}"))
}
