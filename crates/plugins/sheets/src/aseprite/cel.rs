//! A cel, which is what one layer has in one frame, and the tilesets that tilemap cels draw on.

use quadrille_ecs::Result;
use quadrille_formats::spelling::quoted;

use super::bytes::Bytes;
use super::file::File;

#[derive(Clone, Copy)]
pub struct Cel<'a> {
    /// The position of its top-left pixel in the frame.
    pub position: [i16; 2],
    pub opacity: u8,
    /// How many layers later than its own it is drawn.
    pub z_index: i16,
    /// In pixels, or for a tilemap in tiles.
    pub size: [u16; 2],
    pub encoding: Encoding,
    pub data: Bytes<'a>,
}

#[derive(Clone, Copy)]
pub enum Encoding {
    Raw,
    Compressed,
    Tiles(TileFormat),
}

/// How many bytes a tile has, and which of its bits say what.
#[derive(Clone, Copy)]
pub struct TileFormat {
    pub bytes: usize,
    pub id: u32,
    pub flip_x: u32,
    pub flip_y: u32,
    pub flip_diagonal: u32,
}

impl<'a> Cel<'a> {
    /// Reads a cel, and returns it with the index of its layer. `file` has the earlier frames.
    pub fn read(mut chunk: Bytes<'a>, file: &File<'a>) -> Result<Option<(usize, Self)>> {
        let start = chunk;
        let layer = usize::from(chunk.u16()?);
        let (position, opacity) = ([chunk.i16()?, chunk.i16()?], chunk.u8()?);
        let (kind, z_index) = (chunk.u16()?, chunk.i16()?);
        chunk.skip(5)?;
        if file.layers.get(layer).is_none_or(|layer| layer.is_group) {
            return Err(start.error("a cel is of a layer that is not there"));
        }
        let (size, encoding, data) = if kind == 1 {
            let frame = file.frames.get(usize::from(chunk.u16()?));
            let frame = frame.ok_or_else(|| start.error("a cel is linked to no earlier frame"))?;
            let Some(linked) = frame.cels.get(&layer) else {
                return Ok(None);
            };
            (linked.size, linked.encoding, linked.data)
        } else {
            let size = [chunk.u16()?, chunk.u16()?];
            let encoding = match kind {
                0 => Encoding::Raw,
                2 => Encoding::Compressed,
                3 => Encoding::Tiles(TileFormat::read(&mut chunk)?),
                _ => return Err(start.error(format!("a cel of type {kind} is not supported"))),
            };
            (size, encoding, chunk)
        };
        let cel = Self {
            position,
            opacity,
            z_index,
            size,
            encoding,
            data,
        };
        Ok((!size.contains(&0)).then_some((layer, cel)))
    }

    /// How many pixels or tiles it has.
    pub fn area(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// The work of unpacking it, in pixels. Compressed data may be far longer than what it holds.
    pub fn cost(&self) -> u64 {
        self.area().max(self.data.remaining() as u64 / 4)
    }
}

impl TileFormat {
    fn read(chunk: &mut Bytes) -> Result<Self> {
        let bits = chunk.u16()?;
        if !matches!(bits, 8 | 16 | 32) {
            return Err(chunk.error(format!("a tile cannot have {bits} bits")));
        }
        let format = Self {
            bytes: usize::from(bits / 8),
            id: chunk.u32()?,
            flip_x: chunk.u32()?,
            flip_y: chunk.u32()?,
            flip_diagonal: chunk.u32()?,
        };
        chunk.skip(10).map(|()| format)
    }
}

pub struct AseTileset<'a> {
    pub count: u32,
    pub tile_size: [u16; 2],
    /// Whether tile 0 stands for no tile.
    pub starts_empty: bool,
    /// The tiles one below another, compressed, or why they cannot be had.
    pub pixels: Result<Bytes<'a>, String>,
}

impl<'a> AseTileset<'a> {
    /// Reads a tileset, and returns it with the id that layers refer to it by.
    pub fn read(mut chunk: Bytes<'a>) -> Result<(u32, Self)> {
        let (id, flags, count) = (chunk.u32()?, chunk.u32()?, chunk.u32()?);
        let tile_size = [chunk.u16()?, chunk.u16()?];
        chunk.skip(16)?;
        let name = quoted(&chunk.string()?);
        if tile_size.contains(&0) {
            return Err(chunk.error(format!("the tiles of {name} have no size")));
        }
        let (is_linked, has_pixels) = (flags & 1 != 0, flags & 2 != 0);
        chunk.skip(8 * usize::from(is_linked) + 4 * usize::from(has_pixels))?;
        let elsewhere = || format!("the tileset {name} is in another file, which is not supported");
        let tileset = Self {
            count,
            tile_size,
            starts_empty: flags & 4 != 0,
            pixels: has_pixels.then_some(chunk).ok_or_else(elsewhere),
        };
        Ok((id, tileset))
    }

    /// How many pixels all its tiles have.
    pub fn area(&self) -> u64 {
        u64::from(self.count) * u64::from(self.tile_size[0]) * u64::from(self.tile_size[1])
    }
}
