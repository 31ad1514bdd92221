//! Decodes the tiles of layers, in each of Tiled's encodings.

use std::collections::VecDeque;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::{IVec2, ivec2};
use quadrille_ecs::Result;
use quadrille_formats::json::JsonKind;
use quadrille_formats::spelling::quoted;
use quadrille_sheets::document::DocNode;
use quadrille_tiles::Tile;

use super::layers::{LayerKind, layers_in};
use crate::context::ImportContext;

/// A rectangle of global tile ids: a whole layer, or a chunk of an infinite one.
pub struct TileBlock {
    /// The column and row of its top-left cell.
    first: IVec2,
    width: usize,
    ids: Vec<u32>,
}

impl TileBlock {
    /// Each tile, with its column and row.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        let rows = self.ids.chunks(self.width.max(1)).zip(0..);
        rows.flat_map(move |(ids, row)| {
            (ids.iter().zip(0..)).filter_map(move |(&id, column)| {
                Some((self.first + ivec2(column, row), Tile::from_bits(id)?))
            })
        })
    }
}

/// The blocks of each tile layer, in the order of the file.
pub type TileBlocks = VecDeque<Vec<TileBlock>>;

#[derive(Clone, Copy)]
enum Compression {
    None,
    Gzip,
    Zlib,
    Zstd,
}

pub fn of_map(parent: DocNode, context: &ImportContext) -> Result<TileBlocks> {
    let mut blocks = TileBlocks::new();
    for (layer, kind) in layers_in(parent, context)? {
        match kind {
            LayerKind::Tiles => blocks.push_back(of_layer(layer, context)?),
            LayerKind::Group => blocks.append(&mut of_map(layer, context)?),
            LayerKind::Objects | LayerKind::Image => {}
        }
    }
    Ok(blocks)
}

fn of_layer(layer: DocNode, context: &ImportContext) -> Result<Vec<TileBlock>> {
    let is_xml = layer.tag().is_some();
    let Some(format) = (if is_xml {
        layer.child("data")
    } else {
        Some(layer)
    }) else {
        return Ok(Vec::new());
    };
    let is_base64 = format.choice("encoding", &[("csv", false), ("base64", true)])?;
    let compressions = [
        ("", Compression::None),
        ("gzip", Compression::Gzip),
        ("zlib", Compression::Zlib),
        ("zstd", Compression::Zstd),
    ];
    let compression = format.choice("compression", &compressions)?;
    let block = |area: DocNode, data: DocNode, first: IVec2| {
        let (width, height): (u32, u32) = (area.need("width")?, area.need("height")?);
        let count = u64::from(width) * u64::from(height);
        context.count_cells(area, count.max(u64::from(width.max(height))))?;
        let ids = match is_base64 {
            true => unpack(data, compression, count)?,
            false => list(data)?,
        };
        if ids.len() as u64 != count && !ids.is_empty() {
            let found = match ids.len() as u64 > count {
                true => "more".to_owned(),
                false => ids.len().to_string(),
            };
            let cause = format!("{width}×{height} cells need {count} tiles, but there are {found}");
            return Err(data.error(cause));
        }
        let width = width as usize;
        Ok(TileBlock { first, width, ids })
    };
    let data_of = |node| match is_xml {
        true => Ok(node),
        false => DocNode::need_child(node, "data"),
    };
    let chunks = format.all(&["chunk"], "chunks")?;
    if chunks.is_empty()
        && let Ok(data) = data_of(format)
    {
        return Ok(vec![block(layer, data, IVec2::ZERO)?]);
    }
    let of_chunk = |it| block(it, data_of(it)?, ivec2(it.need("x")?, it.need("y")?));
    chunks.into_iter().map(of_chunk).collect()
}

/// An array, `<tile>` elements, or numbers between commas.
fn list(data: DocNode) -> Result<Vec<u32>> {
    if data.json_kind().is_some() {
        return data.items()?.map(DocNode::value).collect();
    }
    if data.child("tile").is_some() {
        return data.items()?.map(|tile| tile.or("gid", 0)).collect();
    }
    let text = data.contents();
    let numbers = text.split(|c: char| c == ',' || c.is_whitespace());
    (numbers.filter(|number| !number.is_empty()))
        .map(|number| {
            let bad = |_| data.error(format!("{} is not the id of a tile", quoted(number)));
            number.parse().map_err(bad)
        })
        .collect()
}

/// Decodes base64 tile data. It stops one id past `count`, however far the data would decompress.
fn unpack(data: DocNode, compression: Compression, count: u64) -> Result<Vec<u32>> {
    if data
        .json_kind()
        .is_some_and(|kind| kind != JsonKind::String)
    {
        return Err(data.error("expected a string of base64"));
    }
    let mut text = data.contents().into_owned();
    text.retain(|letter| !letter.is_ascii_whitespace());
    if text.is_empty() {
        return Ok(Vec::new());
    }
    let packed = STANDARD.decode(text);
    let packed =
        packed.map_err(|cause| data.error(format!("the tiles are not base64: {cause}")))?;
    let damaged = |cause: &dyn std::fmt::Display| {
        data.error(format!("the tiles cannot be decompressed: {cause}"))
    };
    let reader: Box<dyn Read> = match compression {
        Compression::None => Box::new(&packed[..]),
        Compression::Gzip => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        Compression::Zlib => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        Compression::Zstd => {
            let decoder = ruzstd::decoding::StreamingDecoder::new(&packed[..]);
            Box::new(decoder.map_err(|cause| damaged(&cause))?)
        }
    };
    let mut bytes = Vec::new();
    let outcome = reader.take(4 * (count + 1)).read_to_end(&mut bytes);
    outcome.map_err(|cause| damaged(&cause))?;
    match bytes.as_chunks() {
        (ids, []) => Ok(ids.iter().copied().map(u32::from_le_bytes).collect()),
        _ => Err(data.error("the tiles end in the middle of an id")),
    }
}
