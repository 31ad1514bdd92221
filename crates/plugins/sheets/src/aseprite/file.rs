//! Parses an Aseprite file: a header, and then frames, each of which is a list of chunks.
//!
//! Every index in what it returns is in range. Pixels are left packed.

use quadrille_draw_list::Image;
use quadrille_ecs::{Map, Result};
use quadrille_formats::spelling::quoted;

use super::blend::AseBlendMode;
use super::bytes::Bytes;
use super::cel::{AseTileset, Cel};
use super::palette::PaletteChange;
use crate::exports::Tag;

const FILE_MAGIC: u16 = 0xa5e0;
const FRAME_MAGIC: u16 = 0xf1fa;
const MAX_GROUP_DEPTH: usize = 64;
/// The most layers, tags, slices or tilesets.
const MAX_ITEMS: usize = 65_535;
const MAX_CELS: usize = 1_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum ColorMode {
    Rgba,
    Gray,
    /// Holds the palette index that is transparent, except in the background layer.
    Indexed(u8),
}

impl ColorMode {
    pub fn bytes_per_pixel(self) -> usize {
        match self {
            Self::Rgba => 4,
            Self::Gray => 2,
            Self::Indexed(_) => 1,
        }
    }
}

pub struct File<'a> {
    pub size: [u16; 2],
    pub color_mode: ColorMode,
    /// From the bottom one, with each group before what it holds.
    pub layers: Vec<AseLayer>,
    /// At least one.
    pub frames: Vec<AseFrame<'a>>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
    pub tilesets: Map<u32, AseTileset<'a>>,
    has_layer_opacity: bool,
    /// Whether a group is drawn by itself first, and has an opacity and a blend mode.
    composes_groups: bool,
    /// The groups that hold the last layer, and that layer, from the outermost.
    open_layers: Vec<usize>,
    cel_count: usize,
}

pub struct AseLayer {
    /// False also in a hidden group, and for a reference layer, which is never exported.
    pub is_shown: bool,
    pub is_background: bool,
    pub is_group: bool,
    /// The group whose own picture it is drawn on, if groups have one.
    pub group: Option<usize>,
    pub mode: AseBlendMode,
    pub opacity: u8,
    /// Only a tilemap layer has one.
    pub tileset: Option<u32>,
}

pub struct AseFrame<'a> {
    pub milliseconds: u16,
    /// By layer.
    pub cels: Map<usize, Cel<'a>>,
    /// These apply from this frame on.
    pub palette_changes: Vec<PaletteChange<'a>>,
}

/// A named rectangle, as it is in the first frame that shows it.
pub struct Slice {
    pub name: String,
    pub frame: usize,
    pub corner: [i32; 2],
    pub size: [u16; 2],
    pub has_borders_or_pivot: bool,
}

impl<'a> File<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        if bytes.get(4..6) != Some(&FILE_MAGIC.to_le_bytes()) {
            return Err("this is not an Aseprite file".into());
        }
        let mut bytes = Bytes::new(bytes);
        let mut header = bytes.take(128)?;
        header.skip(6)?;
        let (count, size) = (usize::from(header.u16()?), [header.u16()?, header.u16()?]);
        let at_depth = header;
        let (depth, flags, usual_milliseconds) = (header.u16()?, header.u32()?, header.u16()?);
        header.skip(8)?;
        let color_mode = match depth {
            32 => ColorMode::Rgba,
            16 => ColorMode::Gray,
            8 => ColorMode::Indexed(header.u8()?),
            _ => return Err(at_depth.error(format!("a pixel cannot have {depth} bits"))),
        };
        Image::check_size(size[0].into(), size[1].into())?;
        if count == 0 {
            return Err("the file has no frames".into());
        }
        let mut file = Self {
            size,
            color_mode,
            layers: Vec::new(),
            frames: Vec::new(),
            tags: Vec::new(),
            slices: Vec::new(),
            tilesets: Map::new(),
            has_layer_opacity: flags & 1 != 0,
            composes_groups: flags & 2 != 0,
            open_layers: Vec::new(),
            cel_count: 0,
        };
        for _ in 0..count {
            let mut frame = file.read_frame(bytes.block()?, count)?;
            if frame.milliseconds == 0 {
                frame.milliseconds = usual_milliseconds;
            }
            file.frames.push(frame);
        }
        Ok(file)
    }

    /// `frames` is how many the file has in all.
    fn read_frame(&mut self, mut bytes: Bytes<'a>, frames: usize) -> Result<AseFrame<'a>> {
        if bytes.u16()? != FRAME_MAGIC {
            return Err(bytes.error(format!("frame {} is damaged", self.frames.len() + 1)));
        }
        let (old_count, milliseconds) = (bytes.u16()?, bytes.u16()?);
        bytes.skip(2)?;
        let count = match bytes.u32()? {
            0 => old_count.into(),
            count => count,
        };
        let mut frame = AseFrame {
            milliseconds,
            cels: Map::new(),
            palette_changes: Vec::new(),
        };
        for _ in 0..count {
            let mut chunk = bytes.block()?;
            match chunk.u16()? {
                0x0004 => frame.palette_changes.push(PaletteChange::Old(chunk, 255)),
                0x0011 => frame.palette_changes.push(PaletteChange::Old(chunk, 63)),
                0x2019 => frame.palette_changes.push(PaletteChange::New(chunk)),
                0x2004 => self.read_layer(chunk)?,
                0x2005 => {
                    self.cel_count += 1;
                    frame.cels.extend(Cel::read(chunk, self)?);
                }
                0x2018 => self.read_tags(chunk, frames)?,
                0x2022 => self.read_slice(chunk, frames)?,
                0x2023 => self.tilesets.extend([AseTileset::read(chunk)?]),
                // User data, colour profiles and the like change no pixel.
                _ => {}
            }
            let counts = [
                self.layers.len(),
                self.tags.len(),
                self.slices.len(),
                self.tilesets.len(),
            ];
            if counts.iter().any(|&count| count > MAX_ITEMS) || self.cel_count > MAX_CELS {
                return Err(chunk.error(format!(
                    "the file has more than the limit of {MAX_ITEMS} layers, tags, slices or \
                     tilesets, or of {MAX_CELS} cels"
                )));
            }
        }
        Ok(frame)
    }

    fn read_layer(&mut self, mut chunk: Bytes) -> Result {
        let start = chunk;
        let (flags, kind, depth) = (chunk.u16()?, chunk.u16()?, usize::from(chunk.u16()?));
        chunk.skip(4)?;
        let (mode, opacity) = (chunk.u16()?, chunk.u8()?);
        chunk.skip(3)?;
        let name = quoted(&chunk.string()?);
        let refuse = |cause: &str| start.error(format!("the layer {name} {cause}"));
        if depth > MAX_GROUP_DEPTH {
            return Err(refuse(&format!(
                "is in more than the limit of {MAX_GROUP_DEPTH} groups"
            )));
        }
        self.open_layers.truncate(depth);
        let parent = self.open_layers.last().copied();
        if self.open_layers.len() < depth || parent.is_some_and(|it| !self.layers[it].is_group) {
            return Err(refuse("is in a group that is not there"));
        }
        let (is_group, is_background) = (kind == 1, flags & 8 != 0);
        let is_plain = is_background || is_group && !self.composes_groups;
        let mode = AseBlendMode::numbered(if is_plain { 0 } else { mode });
        let (is_visible, is_reference) = (flags & 1 != 0, flags & 64 != 0);
        self.open_layers.push(self.layers.len());
        self.layers.push(AseLayer {
            is_shown: is_visible
                && !is_reference
                && parent.is_none_or(|it| self.layers[it].is_shown),
            is_background,
            is_group,
            group: parent.filter(|_| self.composes_groups),
            mode: mode.ok_or_else(|| refuse("has a blend mode that is not known"))?,
            opacity: if self.has_layer_opacity && !is_plain {
                opacity
            } else {
                255
            },
            tileset: (kind == 2).then(|| chunk.u32()).transpose()?,
        });
        Ok(())
    }

    fn read_tags(&mut self, mut chunk: Bytes, frames: usize) -> Result {
        let count = chunk.u16()?;
        chunk.skip(8)?;
        for _ in 0..count {
            let (from, to, direction) = (chunk.u16()?, chunk.u16()?, chunk.u8()?);
            let repeat = chunk.u16()?;
            chunk.skip(10)?;
            // Aseprite can leave a tag that reaches past the end, and plays what there is of it.
            let last = frames as u32 - 1;
            let from = u32::from(from).min(last);
            self.tags.push(Tag {
                name: chunk.string()?,
                from,
                to: u32::from(to).clamp(from, last),
                is_reversed: matches!(direction, 1 | 3),
                is_ping_pong: matches!(direction, 2 | 3),
                repeat,
            });
        }
        Ok(())
    }

    fn read_slice(&mut self, mut chunk: Bytes, frames: usize) -> Result {
        let (keys, flags) = (chunk.u32()?, chunk.u32()?);
        chunk.skip(4)?;
        let name = chunk.string()?;
        for _ in 0..keys {
            let (frame, corner) = (chunk.u32()? as usize, [chunk.i32()?, chunk.i32()?]);
            let size = [chunk.u32()?, chunk.u32()?].map(|it| it.min(u16::MAX.into()) as u16);
            if frame < frames && !size.contains(&0) {
                self.slices.push(Slice {
                    name,
                    frame,
                    corner,
                    size,
                    has_borders_or_pivot: flags & 3 != 0,
                });
                break;
            }
            let (borders, pivot) = (flags & 1 != 0, flags & 2 != 0);
            chunk.skip(16 * usize::from(borders) + 8 * usize::from(pivot))?;
        }
        Ok(())
    }
}
