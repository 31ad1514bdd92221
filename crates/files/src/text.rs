//! Turns a text file, however an editor saved it, into UTF-8 with `\n` line ends.

use std::collections::{HashMap, VecDeque};
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use quadrille_ecs::{Error, Result};

/// The largest text file, in bytes.
pub(crate) const MAX_BYTES: u64 = 256 << 20;

const SAVE_AS_UTF8: &str = "\n  help: save the file as UTF-8";

/// Reads a whole file, pipe or device of up to 256 MB.
///
/// # Errors
///
/// Names the file and the cause. No more than the limit is ever read.
pub fn read_bytes(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    read_up_to(path.as_ref(), MAX_BYTES)
}

pub(crate) fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    let unreadable = |cause| Error::new(format!("{name}: cannot read: {cause}"));
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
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

/// For saves, which have a limit of their own.
pub(crate) fn decode_any_size(name: &str, bytes: &[u8]) -> Result<String> {
    let refuse = |cause| Err(error_after(name, "", format!("{cause}{SAVE_AS_UTF8}")));
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => refuse("the file is UTF-32"),
        [0xff, 0xfe, rest @ ..] => decode_utf16(name, rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => decode_utf16(name, rest, u16::from_be_bytes),
        [0, ..] | [_, 0, ..] => refuse("the file is binary, or UTF-16 with no byte order mark"),
        _ => decode_utf8(name, bytes),
    }
}

pub(crate) fn check_size(name: &str, size: u64, limit: u64) -> Result {
    if size > limit {
        let limit = limit >> 20;
        let message = format!("{name}: the file is larger than the limit of {limit} MB");
        return Err(Error::new(message));
    }
    Ok(())
}

fn decode_utf8(name: &str, bytes: &[u8]) -> Result<String> {
    str::from_utf8(bytes).map(tidy).map_err(|error| {
        let (good, bad) = bytes.split_at(error.valid_up_to());
        let cause = format!("the byte {:#04x} is not UTF-8{SAVE_AS_UTF8}", bad[0]);
        error_after(name, &tidy(&String::from_utf8_lossy(good)), cause)
    })
}

fn decode_utf16(name: &str, bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    let mut letters = char::decode_utf16(pairs.iter().copied().map(unit));
    let whole = letters.all(|letter| letter.map(|letter| text.push(letter)).is_ok());
    let text = tidy(&text);
    if whole && odd.is_empty() {
        return Ok(text);
    }
    Err(error_after(
        name,
        &text,
        "half of a UTF-16 character is missing",
    ))
}

fn tidy(text: &str) -> String {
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
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&Vec::from_iter(old.as_chunks().0.iter().copied().map(unit)))
    };
    let whole = match old {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(old).into_owned(),
    };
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
pub(crate) fn error_after(name: &str, before: &str, message: impl Display) -> Error {
    let line = 1 + before.bytes().filter(|&byte| byte == b'\n').count();
    let line_start = before.rfind('\n').map_or(0, |end| end + 1);
    let column = 1 + before[line_start..].chars().count();
    Error::new(format!("{name}:{line}:{column}: {message}"))
}
