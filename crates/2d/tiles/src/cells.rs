//! Sparse storage for a tile map's cells, in square copy-on-write chunks that clones of the map
//! share.

use std::fmt::Write;
use std::sync::{Arc, OnceLock};

use glam::{IVec2, ivec2};
use quadrille_ecs::{Error, Map, Result};
use quadrille_formats::spelling::quoted;

use crate::tile::Tile;

const SHIFT: i32 = 5;
const SIDE: i32 = 1 << SHIFT;
const AREA: usize = (SIDE * SIDE) as usize;

#[derive(Clone, Default)]
pub(crate) struct Cells {
    /// Keyed by chunk row, then column. Empty chunks are removed, so maps with equal cells have
    /// equal chunks.
    chunks: Arc<Map<(i32, i32), Arc<Chunk>>>,
    /// The sum of [`cell_hash`] over the cells, which an edit updates in one step.
    pub hash: u64,
    /// How many tiles are flipped diagonally.
    pub diagonal_count: u64,
}

#[derive(Clone)]
struct Chunk {
    bits: [u32; AREA],
    filled: u32,
    /// The cached serialised text, so that a checksum after an edit encodes one chunk and not the
    /// whole map.
    text: OnceLock<Box<str>>,
}

/// The key of a cell's chunk, and the cell's index within it.
fn locate(cell: IVec2) -> ((i32, i32), usize) {
    let (chunk, within) = (cell >> SHIFT, cell & (SIDE - 1));
    ((chunk.y, chunk.x), (within.y * SIDE + within.x) as usize)
}

fn cell_hash(cell: IVec2, bits: u32) -> u64 {
    let words = [cell.x as u32, cell.y as u32, bits].map(u32::to_le_bytes);
    match bits {
        0 => 0,
        _ => xxhash_rust::xxh3::xxh3_64(words.as_flattened()),
    }
}

impl Cells {
    pub fn get(&self, cell: IVec2) -> Option<Tile> {
        let (key, index) = locate(cell);
        Tile::from_bits(self.chunks.get(&key)?.bits[index])
    }

    pub fn chunk_count(&self) -> usize {
        self.chunks.len()
    }

    pub fn set(&mut self, cell: IVec2, tile: Option<Tile>) -> Option<Tile> {
        let before = self.get(cell);
        if before == tile {
            return before;
        }
        let (key, index) = locate(cell);
        let chunks = Arc::make_mut(&mut self.chunks);
        let chunk = Arc::make_mut(chunks.entry(key).or_insert_with(|| {
            Arc::new(Chunk {
                bits: [0; AREA],
                filled: 0,
                text: OnceLock::new(),
            })
        }));
        chunk.bits[index] = Tile::bits(tile);
        chunk.filled = chunk.filled + u32::from(tile.is_some()) - u32::from(before.is_some());
        chunk.text.take();
        if chunk.filled == 0 {
            chunks.remove(&key);
        }
        let change =
            cell_hash(cell, Tile::bits(tile)).wrapping_sub(cell_hash(cell, Tile::bits(before)));
        let count_diagonal = |tile: Option<Tile>| u64::from(tile.is_some_and(Tile::is_diagonal));
        self.diagonal_count = self.diagonal_count + count_diagonal(tile) - count_diagonal(before);
        self.hash = self.hash.wrapping_add(change);
        before
    }

    /// The tiles from `low` to `high`, row by row from the bottom. Chunks outside cost nothing.
    pub fn within(&self, low: IVec2, high: IVec2) -> impl Iterator<Item = (IVec2, Tile)> {
        let (first, last) = (low >> SHIFT, high >> SHIFT);
        let next_band = move |from| {
            let (&(band, _), _) = self.chunks.range((from, i32::MIN)..).next()?;
            (band <= last.y && first.x <= last.x).then_some(band)
        };
        let bands = std::iter::successors(next_band(first.y), move |band| next_band(band + 1));
        bands.flat_map(move |band| {
            let chunks = self.chunks.range((band, first.x)..=(band, last.x));
            let rows = low.y.max(band << SHIFT)..=high.y.min((band << SHIFT) + (SIDE - 1));
            rows.flat_map(move |y| {
                chunks.clone().flat_map(move |(&(_, column), chunk)| {
                    let left = column << SHIFT;
                    (low.x.max(left)..=high.x.min(left + (SIDE - 1))).filter_map(move |x| {
                        let cell = ivec2(x, y);
                        Some((cell, Tile::from_bits(chunk.bits[locate(cell).1])?))
                    })
                })
            })
        })
    }

    /// The cells that differ, chunk by chunk. Shared chunks are not looked into.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = IVec2> + 'a {
        let only_theirs = other.chunks.keys();
        let only_theirs = only_theirs.filter(|key| !self.chunks.contains_key(key));
        self.chunks.keys().chain(only_theirs).flat_map(|key| {
            let (ours, theirs) = (self.chunks.get(key), other.chunks.get(key));
            let shared = ours.zip(theirs).is_some_and(|(a, b)| Arc::ptr_eq(a, b));
            let bits =
                |chunk: Option<&Arc<Chunk>>, index: usize| chunk.map_or(0, |c| c.bits[index]);
            (0..if shared { 0 } else { AREA })
                .filter(move |&index| bits(ours, index) != bits(theirs, index))
                .map(|index| cell_of(ivec2(key.1, key.0) << SHIFT, index))
        })
    }

    /// Each chunk's first cell, and its tiles as [`read`] takes them.
    pub fn texts(&self) -> impl Iterator<Item = (IVec2, &str)> {
        self.chunks.iter().map(|(&(y, x), chunk)| {
            let text = chunk.text.get_or_init(|| encode_runs(&chunk.bits));
            (ivec2(x, y) << SHIFT, &**text)
        })
    }
}

fn cell_of(first: IVec2, index: usize) -> IVec2 {
    first.wrapping_add(ivec2(index as i32 % SIDE, index as i32 / SIDE))
}

/// Run-length encodes a chunk as text, with runs such as `5`, `5h*12` and `-*3`, where `-` is no
/// tile.
fn encode_runs(bits: &[u32]) -> Box<str> {
    let mut text = String::new();
    for run in bits.chunk_by(u32::eq) {
        _ = match Tile::from_bits(run[0]) {
            Some(tile) => write!(text, " {tile}"),
            None => write!(text, " -"),
        };
        if run.len() > 1 {
            _ = write!(text, "*{}", run.len());
        }
    }
    text.trim_start().into()
}

/// Gives `set` each tile in the text of the chunk that starts at `first`.
pub(crate) fn read(first: IVec2, text: &str, mut set: impl FnMut(IVec2, Tile)) -> Result {
    if first & (SIDE - 1) != IVec2::ZERO {
        let cause = format!("a chunk starts at a multiple of {SIDE}, not at {first}");
        return Err(Error::new(cause));
    }
    let mut done = 0;
    for run in text.split_ascii_whitespace() {
        let (tile, count) = run.split_once('*').unwrap_or((run, "1"));
        let count = count.parse().ok().filter(|&count| count <= AREA - done);
        let count: usize = count.ok_or_else(|| {
            let run = quoted(run);
            Error::new(format!("{run} does not fit a chunk of {AREA} cells"))
        })?;
        if tile != "-" {
            let tile = tile.parse()?;
            (done..done + count).for_each(|index| set(cell_of(first, index), tile));
        }
        done += count;
    }
    Ok(())
}
