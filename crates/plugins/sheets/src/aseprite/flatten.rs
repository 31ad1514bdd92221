//! Draws the layers of each frame into one picture, as Aseprite shows it.

use quadrille_ecs::{Error, Map, Result, Set};

use super::blend::{Pixel, blend, product};
use super::cel::{AseTileset, Cel, Encoding, TileFormat};
use super::file::{AseFrame, AseLayer, ColorMode, File};
use super::palette::ColorTable;

/// The most pixels that are unpacked and drawn for all the frames together.
const MAX_WORK: u64 = 1 << 28;

/// What is drawn on the frame, or on a group's own picture: each layer, in order of its place and
/// then of its cel's z-index.
type Plan = Map<Option<usize>, Set<(i64, i16, usize)>>;

pub struct Flattener<'a> {
    file: &'a File<'a>,
    palette: ColorTable,
    /// The unpacked pixels of the tilesets that have been used.
    tiles: Map<u32, Vec<u8>>,
    next: usize,
}

impl<'a> Flattener<'a> {
    /// Refuses a file that would take too long, before any of it is unpacked.
    pub fn new(file: &'a File<'a>) -> Result<Self> {
        let canvas = u64::from(file.size[0]) * u64::from(file.size[1]);
        let mut work = (file.tilesets.values().map(AseTileset::area)).fold(0, u64::saturating_add);
        for frame in &file.frames {
            for &(.., layer) in plan(file, frame).values().flatten() {
                work = work.saturating_add(match frame.cels.get(&layer) {
                    Some(cel) if matches!(cel.encoding, Encoding::Tiles(_)) => cel.cost() + canvas,
                    Some(cel) => cel.cost(),
                    None => canvas,
                });
            }
            if work > MAX_WORK {
                return Err(Error::new(format!(
                    "the visible layers of all frames have more than the limit of {MAX_WORK} pixels"
                )));
            }
        }
        Ok(Self {
            file,
            palette: ColorTable::new(),
            tiles: Map::new(),
            next: 0,
        })
    }

    /// Draws the next frame, in rows from the top. Frames come in order, since each may change the
    /// palette.
    pub fn next_frame(&mut self) -> Result<Vec<Pixel>> {
        let frame = &self.file.frames[self.next];
        self.next += 1;
        if matches!(self.file.color_mode, ColorMode::Indexed(_)) {
            (frame.palette_changes.iter()).try_for_each(|change| self.palette.apply(change))?;
        }
        self.picture(None, frame, &plan(self.file, frame))
    }

    fn picture(
        &mut self,
        group: Option<usize>,
        frame: &AseFrame,
        plan: &Plan,
    ) -> Result<Vec<Pixel>> {
        let [width, height] = self.file.size.map(usize::from);
        let mut picture = vec![[0; 4]; width * height];
        for &(.., index) in plan.get(&group).into_iter().flatten() {
            let layer = &self.file.layers[index];
            if let Some(cel) = frame.cels.get(&index) {
                self.draw_cel(&mut picture, layer, cel)?;
                continue;
            }
            let own = self.picture(Some(index), frame, plan)?;
            for (below, above) in picture.iter_mut().zip(own) {
                *below = blend(*below, above, layer.mode, layer.opacity);
            }
        }
        Ok(picture)
    }

    fn draw_cel(&mut self, picture: &mut [Pixel], layer: &AseLayer, cel: &Cel) -> Result {
        let (area, depth) = (cel.area() as usize, self.file.color_mode.bytes_per_pixel());
        let pixels = match cel.encoding {
            Encoding::Raw => cel.data.raw(area * depth)?,
            Encoding::Compressed => cel.data.unpacked(area * depth)?,
            Encoding::Tiles(format) => return self.draw_tiles(picture, layer, cel, format),
        };
        let size = cel.size.map(usize::from);
        self.draw(picture, layer, cel, size, &pixels, |x, y| {
            Some(y * size[0] + x)
        });
        Ok(())
    }

    fn draw_tiles(
        &mut self,
        picture: &mut [Pixel],
        layer: &AseLayer,
        cel: &Cel,
        format: TileFormat,
    ) -> Result {
        let found = (layer.tileset).and_then(|id| self.file.tilesets.get_key_value(&id));
        let (&id, tileset) = found.ok_or_else(|| cel.data.error("a tilemap has no tileset"))?;
        if !self.tiles.contains_key(&id) {
            let length = tileset.area() as usize * self.file.color_mode.bytes_per_pixel();
            (self.tiles).insert(id, tileset.pixels.clone()?.unpacked(length)?);
        }
        let cells = cel.data.unpacked(cel.area() as usize * format.bytes)?;
        let [columns, rows] = cel.size.map(usize::from);
        let [width, height] = tileset.tile_size.map(usize::from);
        let source = |x: usize, y: usize| {
            let cell = &cells[(y / height * columns + x / width) * format.bytes..][..format.bytes];
            let bits = (cell.iter().rev()).fold(0, |bits, &byte| bits << 8 | u32::from(byte));
            let tile = (bits & format.id) >> format.id.trailing_zeros().min(31);
            let flipped = |at, side, bit| if bits & bit != 0 { side - 1 - at } else { at };
            let x = flipped(x % width, width, format.flip_x);
            let y = flipped(y % height, height, format.flip_y);
            let (x, y) = if bits & format.flip_diagonal != 0 {
                (y, x)
            } else {
                (x, y)
            };
            let is_empty = tile >= tileset.count || tile == 0 && tileset.starts_empty;
            (!is_empty && x < width && y < height).then(|| (tile as usize * height + y) * width + x)
        };
        let size = [columns * width, rows * height];
        self.draw(picture, layer, cel, size, &self.tiles[&id], source);
        Ok(())
    }

    /// Draws a cel of `size` pixels. `source` says which of `pixels` each of those shows.
    fn draw(
        &self,
        picture: &mut [Pixel],
        layer: &AseLayer,
        cel: &Cel,
        size: [usize; 2],
        pixels: &[u8],
        source: impl Fn(usize, usize) -> Option<usize>,
    ) {
        // Along one axis, each place that is inside the frame: in the frame, and in the cel.
        let overlap = |axis: usize| {
            let start = cel.position[axis];
            let (inside, cut_off) = (start.max(0) as usize, start.min(0).unsigned_abs().into());
            (inside..self.file.size[axis].into()).zip(cut_off..size[axis])
        };
        let opacity = product(layer.opacity, cel.opacity);
        for (row, y) in overlap(1) {
            let row = &mut picture[row * usize::from(self.file.size[0])..];
            for (column, x) in overlap(0) {
                if let Some(index) = source(x, y) {
                    let color = self.color(pixels, index, layer);
                    row[column] = blend(row[column], color, layer.mode, opacity);
                }
            }
        }
    }

    fn color(&self, pixels: &[u8], index: usize, layer: &AseLayer) -> Pixel {
        match self.file.color_mode {
            ColorMode::Rgba => pixels.as_chunks().0[index],
            ColorMode::Gray => {
                let [gray, alpha] = pixels.as_chunks().0[index];
                [gray, gray, gray, alpha]
            }
            ColorMode::Indexed(clear) if pixels[index] == clear && !layer.is_background => [0; 4],
            ColorMode::Indexed(_) => self.palette.colors[usize::from(pixels[index])],
        }
    }
}

fn plan(file: &File, frame: &AseFrame) -> Plan {
    let mut plan = Plan::new();
    for (&index, cel) in frame.cels.iter().filter(|it| file.layers[*it.0].is_shown) {
        // A group is drawn only in frames in which it holds something.
        let mut next = Some((index, cel.z_index));
        while let Some((index, z_index)) = next {
            let group = file.layers[index].group;
            let entry = (index as i64 + i64::from(z_index), z_index, index);
            let is_new = plan.entry(group).or_default().insert(entry);
            next = group.filter(|_| is_new).map(|group| (group, 0));
        }
    }
    plan
}
