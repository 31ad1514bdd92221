//! A replay's bytes: a mark, the format's version, and pieces, which a game appends as it runs.
//!
//! | bytes | a piece has, in little-endian order |
//! |---|---|
//! | 4 | the length of its body |
//! | 4 | the low half of the XXH3 hash of that length, which tells a damaged length from a cut file |
//! | 8 | the XXH3 hash of the body, seeded with that of the piece before, or with 0 |
//! | the length | the [body](super::piece) |
//!
//! Format 1 has one body, after its length and its hash in 8 bytes each.

use quadrille_ecs::{Error, Result};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::piece::{PieceDecoder, PieceEncoder, Segment};
use super::{Identity, Replay};

/// No text starts with this byte, and the line end shows a transfer that rewrote line ends.
const MARK: &[u8; 8] = b"\x89QPLAY\r\n";
/// Format 3 differs from 2 only in the saves that it holds, which may have values in bulk.
const VERSION: u32 = 3;
/// As much as [`Platform::read`](quadrille_assets::Platform::read) takes.
const MAX_BYTES: usize = 256 << 20;
/// When a whole replay is written at once, each piece has this many ticks.
const TICKS_IN_A_PIECE: u64 = 600;

/// Makes the bytes of one file, a piece at a time.
#[derive(Default)]
pub(crate) struct FileEncoder {
    pieces: PieceEncoder,
    last_hash: u64,
    length: usize,
}

impl FileEncoder {
    /// The bytes to append. After an error, no more may be.
    pub fn encode(&mut self, game: &Identity, segment: Segment) -> Result<Vec<u8>> {
        let body = self.pieces.encode(game, segment)?;
        let mut bytes = match self.length {
            0 => [&MARK[..], &VERSION.to_le_bytes()].concat(),
            _ => Vec::new(),
        };
        let length = (body.len() as u32).to_le_bytes();
        self.last_hash = xxh3_64_with_seed(&body, self.last_hash);
        bytes.extend([length, hash_of_length(length)].as_flattened());
        bytes.extend(self.last_hash.to_le_bytes());
        bytes.extend(body);
        self.length += bytes.len();
        check_size(self.length).map(|()| bytes)
    }
}

fn hash_of_length(length: [u8; 4]) -> [u8; 4] {
    (xxh3_64(&length) as u32).to_le_bytes()
}

impl Replay {
    /// Whether these bytes start as a replay's do.
    pub fn is_replay(bytes: &[u8]) -> bool {
        bytes.starts_with(&MARK[..3])
    }

    /// The bytes of a replay file. It is an error if they would be more than the 256 MB that can
    /// be read back.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (mut encoder, mut bytes) = (FileEncoder::default(), Vec::new());
        let (track, all) = (&self.track, self.ticks());
        let mut first = all.start;
        loop {
            let end = all.end.min(first + TICKS_IN_A_PIECE);
            let segment = Segment {
                start: (first == all.start).then_some(&track.start),
                ticks: first..end,
                journal: &track.journal,
                checksum: &|count| track.checksums.get(&count).copied(),
                ending: self.ending.filter(|_| end == all.end),
            };
            bytes.extend(encoder.encode(&self.game, segment)?);
            if end == all.end {
                return Ok(bytes);
            }
            first = end;
        }
    }

    /// Reads a replay file of any game. One that is [cut short](Self::is_cut_short) is read up to
    /// its last whole piece, with a logged warning.
    ///
    /// It is an error, which starts with `name`, if the bytes are not a replay, are damaged or of a
    /// newer format, or are cut short before the end of the first piece.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Replay> {
        let replay = read(bytes).map_err(|error| error.context(name))?;
        if replay.is_cut_short() {
            tracing::warn!(
                "{name}: the replay is cut short, as when its game is killed; it ends before tick {}",
                replay.ticks().end
            );
        }
        Ok(replay)
    }
}

fn check_size(length: usize) -> Result {
    match length {
        ..=MAX_BYTES => Ok(()),
        _ => Err(Error::new("the replay is larger than the limit of 256 MB")),
    }
}

fn cut() -> Error {
    Error::new("the replay is cut short")
}

fn damaged(cause: Error) -> Error {
    cause.context("the replay is damaged")
}

fn read(bytes: &[u8]) -> Result<Replay> {
    check_size(bytes.len())?;
    if bytes.iter().zip(MARK).any(|(found, mark)| found != mark) {
        return Err(Error::new(
            "the file is not a replay, or its start is damaged\n  help: `--record` writes one",
        ));
    }
    let rest = bytes.get(MARK.len()..).ok_or_else(cut)?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(cut)?;
    let mut decoder = PieceDecoder::default();
    match u32::from_le_bytes(*version) {
        1 => (decoder.decode_format_1(body_of_format_1(rest)?)).map_err(damaged)?,
        2..=VERSION => read_pieces(rest, &mut decoder)?,
        version => {
            return Err(Error::new(format!(
                "the replay is in format {version}, and this program reads formats 1 to {VERSION}\n  \
                 help: play it with the release that recorded it"
            )));
        }
    }
    decoder.finish().map_err(damaged)
}

fn read_pieces(mut rest: &[u8], decoder: &mut PieceDecoder) -> Result {
    let (mut last_hash, mut count) = (0, 0);
    while decoder.ending.is_none() {
        let in_piece = |cause: Error| damaged(cause.context(format!("piece {}", count + 1)));
        let Some(body) = take_piece(&mut rest, &mut last_hash).map_err(in_piece)? else {
            return if count == 0 { Err(cut()) } else { Ok(()) };
        };
        decoder.decode(body).map_err(in_piece)?;
        count += 1;
    }
    match rest.is_empty() {
        true => Ok(()),
        false => Err(damaged(Error::new("it goes on after its last piece"))),
    }
}

/// The next body, or `None` if the bytes end before it does.
fn take_piece<'a>(rest: &mut &'a [u8], last_hash: &mut u64) -> Result<Option<&'a [u8]>> {
    let Some((&[a, b, c, d, ref seal @ ..], after)) = rest.split_first_chunk::<16>() else {
        return Ok(None);
    };
    let (length, (of_length, of_body)) = ([a, b, c, d], seal.split_at(4));
    if hash_of_length(length) != of_length {
        return Err(Error::new("its length does not match its hash"));
    }
    let Some((body, after)) = after.split_at_checked(u32::from_le_bytes(length) as usize) else {
        return Ok(None);
    };
    (*rest, *last_hash) = (after, xxh3_64_with_seed(body, *last_hash));
    match last_hash.to_le_bytes() == of_body {
        true => Ok(Some(body)),
        false => Err(Error::new("it does not match its hash")),
    }
}

fn body_of_format_1(bytes: &[u8]) -> Result<&[u8]> {
    let (length, rest) = bytes.split_first_chunk().ok_or_else(cut)?;
    let (hash, body) = rest.split_first_chunk().ok_or_else(cut)?;
    let cause = match (body.len() as u64, u64::from_le_bytes(*length)) {
        (found, length) if found < length => format!("cut short: it has {found} of {length} bytes"),
        (found, length) if found > length => format!("damaged: it has {found} bytes, not {length}"),
        _ if xxh3_64(body).to_le_bytes() != *hash => "damaged: it does not match its hash".into(),
        _ => return Ok(body),
    };
    Err(Error::new(format!("the replay is {cause}")))
}
