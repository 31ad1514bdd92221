//! Keeps rasterised glyphs in images. A page is only ever added to, so a picture that is on its way
//! to the screen stays right.
//!
//! Glyphs are rasterised at the size that they are shown at, until one picture's have taken a
//! certain area. Texts of further sizes then share a few, and are scaled from those. Only the
//! picture's own glyphs count, so it does not matter what earlier pictures left here.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use cosmic_text::{CacheKey, SwashCache, SwashContent};
use etagere::{AtlasAllocator, size2};
use glam::{Vec2, vec2};
use quadrille_app::{Color, Image};

use super::color;
use super::fonts::Chain;

const SIDE: u16 = 1024;
/// The most pixels of a glyph's side. It leaves room for the border.
pub(super) const LONGEST_GLYPH: u16 = SIDE - 2;
/// With more pages than this, and twice as many as one picture needed, all are dropped.
const FEW_PAGES: usize = 4;
const MOST_PAGES: usize = 64;

/// Once a picture's glyphs have this many pixels, further sizes are shared ones.
const EXACT_AREA: usize = 2 << 20;
/// These are about √2 apart. A text takes the first that is as large as it is, or else the last.
const SHARED_SIZES: [f32; 11] = [8., 11., 16., 23., 32., 45., 64., 90., 128., 181., 256.];
/// Once they have this many, the rest of its glyphs are no larger than `SIZE_WHEN_FULL`.
const FULL_AREA: usize = 24 << 20;
const SIZE_WHEN_FULL: f32 = 32.0;

/// A glyph's pixels.
pub(super) struct Raster {
    pub size: [u16; 2],
    /// From the glyph's origin, with y up.
    pub top_left: Vec2,
    /// Rows from the top: of coverage, or if it is coloured of red, green, blue and opacity, with
    /// the colours multiplied by the opacity.
    pub pixels: Vec<u8>,
    pub is_colored: bool,
    /// Whether it is coloured, and has a part in the colour of the text.
    pub takes_text_color: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Stored {
    pub page: usize,
    /// It has a clear border of a pixel, for an edge to fade into.
    pub rect: [u16; 4],
    /// The bottom left of that, from the glyph's origin, with y up.
    pub corner: Vec2,
    pub is_colored: bool,
    takes_text_color: bool,
    /// The last picture that counted its area.
    counted: u64,
}

pub(super) struct Pages {
    pub images: Vec<Arc<Image>>,
    room: AtlasAllocator,
    /// By the number of the chain of fonts, the glyph, and the text's colour, which is white for a
    /// glyph that does not take it. A blank is `None`.
    stored: HashMap<(u64, CacheKey, [u8; 3]), Option<Stored>>,
    rasteriser: SwashCache,
    /// How many pages the first picture filled.
    needed: Option<usize>,
    /// The count of pictures.
    picture: u64,
    /// The pixels of the distinct glyphs that this picture has had so far.
    area: usize,
    /// The bits of the sizes that this picture has as they are.
    exact_sizes: HashSet<u32>,
}

impl Default for Pages {
    fn default() -> Self {
        Self {
            images: Vec::new(),
            room: AtlasAllocator::new(size2(SIDE.into(), SIDE.into())),
            stored: HashMap::new(),
            rasteriser: SwashCache::new(),
            needed: None,
            picture: 1,
            area: 0,
            exact_sizes: HashSet::new(),
        }
    }
}

impl Pages {
    /// Is called between pictures.
    pub fn tidy(&mut self) {
        let needed = *self.needed.get_or_insert(self.images.len());
        if self.images.len() > (needed * 2).clamp(FEW_PAGES, MOST_PAGES - 1) {
            *self = Self::default();
        }
        (self.picture, self.area) = (self.picture + 1, 0);
        self.exact_sizes.clear();
    }

    /// The size to rasterise a text of this size at, if the picture has no room for it as it is.
    pub fn shared_size(&mut self, size: f32) -> Option<f32> {
        if self.area < EXACT_AREA {
            self.exact_sizes.insert(size.to_bits());
        }
        let [smaller @ .., largest] = SHARED_SIZES;
        let shared = smaller.into_iter().find(|&shared| shared >= size);
        (!self.exact_sizes.contains(&size.to_bits())).then_some(shared.unwrap_or(largest))
    }

    /// The size to rasterise a glyph of this size at, if the picture has no room for large ones.
    pub fn size_when_full(&self, size: f32) -> Option<f32> {
        (self.area >= FULL_AREA && size > SIZE_WHEN_FULL).then_some(SIZE_WHEN_FULL)
    }

    /// `number` is the chain's, and `color` the text's.
    pub fn get(
        &mut self,
        number: u64,
        chain: &mut Chain,
        key: CacheKey,
        color: Color,
    ) -> Option<Stored> {
        let white = self.get_in(number, chain, key, Color::WHITE)?;
        match white.takes_text_color {
            true => self.get_in(number, chain, key, color),
            false => Some(white),
        }
    }

    fn get_in(
        &mut self,
        number: u64,
        chain: &mut Chain,
        key: CacheKey,
        color: Color,
    ) -> Option<Stored> {
        let id = (number, key, [color.r, color.g, color.b]);
        let stored = match self.stored.get_mut(&id) {
            Some(stored) => stored,
            None => {
                let raster = self.rasterise(chain, key, color);
                let stored = raster.and_then(|raster| self.store(&raster));
                self.stored.entry(id).or_insert(stored)
            }
        };
        let stored = stored.as_mut()?;
        if std::mem::replace(&mut stored.counted, self.picture) != self.picture {
            self.area += usize::from(stored.rect[2]) * usize::from(stored.rect[3]);
        }
        Some(*stored)
    }

    fn rasterise(&mut self, chain: &mut Chain, key: CacheKey, color: Color) -> Option<Raster> {
        let (font, size) = (chain.font(key.font_id)?, f32::from_bits(key.font_size_bits));
        color::rasterise(font, key.glyph_id, size, color).or_else(|| {
            let glyph = self.rasteriser.get_image_uncached(&mut chain.system, key)?;
            let place = glyph.placement;
            (glyph.content == SwashContent::Mask).then_some(Raster {
                size: [place.width.try_into().ok()?, place.height.try_into().ok()?],
                top_left: vec2(place.left as f32, place.top as f32),
                pixels: glyph.data,
                is_colored: false,
                takes_text_color: false,
            })
        })
    }

    fn store(&mut self, glyph: &Raster) -> Option<Stored> {
        let [width, height] = glyph.size;
        if width.min(height) == 0 || width.max(height) > LONGEST_GLYPH {
            return None;
        }
        let size = size2(i32::from(width) + 2, i32::from(height) + 2);
        let found = self.room.allocate(size).filter(|_| !self.images.is_empty());
        let found = found.or_else(|| {
            (self.images.len() < MOST_PAGES).then_some(())?;
            let clear = vec![0; usize::from(SIDE) * usize::from(SIDE) * 4];
            self.images
                .push(Arc::new(Image::premultiplied([SIDE; 2], clear)));
            self.room.clear();
            self.room.allocate(size)
        });
        let start = found?.rectangle.min;
        let channels = if glyph.is_colored { 4 } else { 1 };
        let mut pixels = self.images.last()?.pixels();
        pixels.revision += 1;
        let rows = pixels
            .rgba
            .as_chunks_mut()
            .0
            .chunks_mut(SIDE.into())
            .skip(start.y as usize + 1);
        for (row, source) in rows.zip(glyph.pixels.chunks(usize::from(width) * channels)) {
            for (pixel, source) in row[start.x as usize + 1..]
                .iter_mut()
                .zip(source.chunks(channels))
            {
                *pixel = source.try_into().unwrap_or([source[0]; 4]);
            }
        }
        Some(Stored {
            page: self.images.len() - 1,
            rect: [start.x, start.y, size.width, size.height].map(|side| side as u16),
            corner: glyph.top_left - vec2(1.0, f32::from(height) + 1.0),
            is_colored: glyph.is_colored,
            takes_text_color: glyph.takes_text_color,
            counted: 0,
        })
    }
}
