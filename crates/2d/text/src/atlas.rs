//! The glyph atlas, which packs rasterised glyphs into images called pages. A page is only ever
//! added to, so a frame that is still being rendered stays correct.
//!
//! Glyphs are rasterised at their exact size until one frame's glyphs fill a certain area. Further
//! texts then use one of a few shared sizes, and are scaled. Only the current frame's glyphs count,
//! so the result does not depend on earlier frames.

use std::sync::Arc;

use cosmic_text::{CacheKey, SwashCache, SwashContent};
use etagere::{AtlasAllocator, size2};
use glam::{Vec2, vec2};
use quadrille_draw_list::{Color, Image};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::color;
use crate::fonts::FontChain;
use crate::raster::{MAX_GLYPH_SIZE, Raster};

/// Leaves room for the border of the largest glyph.
const PAGE_SIZE: u16 = MAX_GLYPH_SIZE + 2;
/// The atlas is cleared when it has more pages than this, and more than twice as many as its first
/// frame needed.
const FEW_PAGES: usize = 4;
const MAX_PAGES: usize = 64;

/// Once a frame's glyphs have this many pixels, further texts use `SHARED_SIZES`.
const EXACT_AREA: usize = 2 << 20;
/// These are about √2 apart. A text takes the first that is as large as it is, or else the last.
const SHARED_SIZES: [f32; 11] = [8., 11., 16., 23., 32., 45., 64., 90., 128., 181., 256.];
/// Once a frame's glyphs have this many pixels, the rest are no larger than `SIZE_WHEN_FULL`.
const FULL_AREA: usize = 24 << 20;
const SIZE_WHEN_FULL: f32 = 32.0;

#[derive(Clone, Copy)]
pub(crate) struct AtlasGlyph {
    pub page: usize,
    /// It has a clear border of a pixel, for an edge to fade into.
    pub rect: [u16; 4],
    /// The bottom left of that, from the glyph's origin, with y up.
    pub corner: Vec2,
    pub is_colored: bool,
    takes_text_color: bool,
    /// The last frame that counted its area.
    counted: u64,
}

pub(crate) struct GlyphAtlas {
    pub images: Vec<Arc<Image>>,
    allocator: AtlasAllocator,
    /// By the number of the chain of fonts, the glyph, and the text's colour, which is white for a
    /// glyph that does not take it. A blank is `None`.
    stored: FxHashMap<(u64, CacheKey, [u8; 3]), Option<AtlasGlyph>>,
    rasteriser: SwashCache,
    /// How many pages the first frame filled.
    needed: Option<usize>,
    /// The number of the current frame.
    frame: u64,
    /// The pixels of the distinct glyphs that this frame has used so far.
    area: usize,
    /// The font sizes that this frame rasterises exactly, as `f32` bits.
    exact_sizes: FxHashSet<u32>,
}

impl Default for GlyphAtlas {
    fn default() -> Self {
        Self {
            images: Vec::new(),
            allocator: AtlasAllocator::new(size2(PAGE_SIZE.into(), PAGE_SIZE.into())),
            stored: FxHashMap::default(),
            rasteriser: SwashCache::new(),
            needed: None,
            frame: 1,
            area: 0,
            exact_sizes: FxHashSet::default(),
        }
    }
}

impl GlyphAtlas {
    /// Starts a new frame, and clears the atlas if it has grown too large.
    pub fn begin_frame(&mut self) {
        let needed = *self.needed.get_or_insert(self.images.len());
        if self.images.len() > (needed * 2).clamp(FEW_PAGES, MAX_PAGES - 1) {
            *self = Self::default();
        }
        (self.frame, self.area) = (self.frame + 1, 0);
        self.exact_sizes.clear();
    }

    /// The shared size to rasterise a text at, if this frame has no room for its exact size.
    pub fn shared_size(&mut self, size: f32) -> Option<f32> {
        if self.area < EXACT_AREA {
            self.exact_sizes.insert(size.to_bits());
        }
        let [smaller @ .., largest] = SHARED_SIZES;
        let shared = smaller.into_iter().find(|&shared| shared >= size);
        (!self.exact_sizes.contains(&size.to_bits())).then_some(shared.unwrap_or(largest))
    }

    /// The smaller size to rasterise a glyph at, if this frame has no room for large ones.
    pub fn size_when_full(&self, size: f32) -> Option<f32> {
        (self.area >= FULL_AREA && size > SIZE_WHEN_FULL).then_some(SIZE_WHEN_FULL)
    }

    /// Finds a glyph, or rasterises and stores it. `number` identifies the font chain, and `color`
    /// is the text's colour.
    pub fn get(
        &mut self,
        number: u64,
        chain: &mut FontChain,
        key: CacheKey,
        color: Color,
    ) -> Option<AtlasGlyph> {
        let white = self.get_in(number, chain, key, Color::WHITE)?;
        match white.takes_text_color {
            true => self.get_in(number, chain, key, color),
            false => Some(white),
        }
    }

    fn get_in(
        &mut self,
        number: u64,
        chain: &mut FontChain,
        key: CacheKey,
        color: Color,
    ) -> Option<AtlasGlyph> {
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
        if std::mem::replace(&mut stored.counted, self.frame) != self.frame {
            self.area += usize::from(stored.rect[2]) * usize::from(stored.rect[3]);
        }
        Some(*stored)
    }

    fn rasterise(&mut self, chain: &mut FontChain, key: CacheKey, color: Color) -> Option<Raster> {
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

    fn store(&mut self, glyph: &Raster) -> Option<AtlasGlyph> {
        let [width, height] = glyph.size;
        if width.min(height) == 0 || width.max(height) > MAX_GLYPH_SIZE {
            return None;
        }
        let size = size2(i32::from(width) + 2, i32::from(height) + 2);
        let found = self
            .allocator
            .allocate(size)
            .filter(|_| !self.images.is_empty());
        let found = found.or_else(|| {
            (self.images.len() < MAX_PAGES).then_some(())?;
            let clear = vec![0; usize::from(PAGE_SIZE) * usize::from(PAGE_SIZE) * 4];
            self.images
                .push(Arc::new(Image::premultiplied([PAGE_SIZE; 2], clear)));
            self.allocator.clear();
            self.allocator.allocate(size)
        });
        let start = found?.rectangle.min;
        let channels = if glyph.is_colored { 4 } else { 1 };
        let mut pixels = self.images.last()?.pixels();
        pixels.revision += 1;
        let rows = pixels
            .rgba
            .as_chunks_mut()
            .0
            .chunks_mut(PAGE_SIZE.into())
            .skip(start.y as usize + 1);
        for (row, source) in rows.zip(glyph.pixels.chunks(usize::from(width) * channels)) {
            for (pixel, source) in row[start.x as usize + 1..]
                .iter_mut()
                .zip(source.chunks(channels))
            {
                *pixel = source.try_into().unwrap_or([source[0]; 4]);
            }
        }
        Some(AtlasGlyph {
            page: self.images.len() - 1,
            rect: [start.x, start.y, size.width, size.height].map(|side| side as u16),
            corner: glyph.top_left - vec2(1.0, f32::from(height) + 1.0),
            is_colored: glyph.is_colored,
            takes_text_color: glyph.takes_text_color,
            counted: 0,
        })
    }
}
