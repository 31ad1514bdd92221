//! Keeps rasterised glyphs in images. A page is only ever added to, so a picture that is on its way
//! to the screen stays right.

use std::collections::HashMap;
use std::sync::Arc;

use cosmic_text::{CacheKey, FontSystem, SwashCache, SwashContent, SwashImage};
use etagere::{AtlasAllocator, size2};
use glam::{Vec2, vec2};
use quadrille_app::{Color, Image, tinted};

const SIDE: u16 = 1024;
/// With more pages than this, and twice as many as one picture needed, all are dropped.
const FEW_PAGES: usize = 4;
const MOST_PAGES: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Stored {
    pub page: usize,
    /// It has a clear border of a pixel, for an edge to fade into.
    pub rect: [u16; 4],
    /// The bottom left of that, from the glyph's origin, with y up.
    pub corner: Vec2,
    pub is_colored: bool,
}

pub(super) struct Pages {
    pub images: Vec<Arc<Image>>,
    room: AtlasAllocator,
    /// By the number of the chain of fonts. A blank is `None`.
    stored: HashMap<(u64, CacheKey), Option<Stored>>,
    rasteriser: SwashCache,
    /// How many pages the first picture filled.
    needed: Option<usize>,
}

impl Default for Pages {
    fn default() -> Self {
        Self {
            images: Vec::new(),
            room: AtlasAllocator::new(size2(SIDE.into(), SIDE.into())),
            stored: HashMap::new(),
            rasteriser: SwashCache::new(),
            needed: None,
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
    }

    pub fn get(&mut self, chain: u64, fonts: &mut FontSystem, key: CacheKey) -> Option<Stored> {
        if let Some(&stored) = self.stored.get(&(chain, key)) {
            return stored;
        }
        let stored = self
            .rasteriser
            .get_image_uncached(fonts, key)
            .and_then(|glyph| self.store(&glyph));
        self.stored.insert((chain, key), stored);
        stored
    }

    fn store(&mut self, glyph: &SwashImage) -> Option<Stored> {
        let place = glyph.placement;
        if place.width.min(place.height) == 0 || place.width.max(place.height) > u32::from(SIDE) - 2
        {
            return None;
        }
        let size = size2(place.width as i32 + 2, place.height as i32 + 2);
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
        let is_colored = glyph.content == SwashContent::Color;
        let channels = if glyph.content == SwashContent::Mask {
            1
        } else {
            4
        };
        let mut pixels = self.images.last()?.pixels();
        pixels.revision += 1;
        let rows = pixels
            .rgba
            .as_chunks_mut()
            .0
            .chunks_mut(SIDE.into())
            .skip(start.y as usize + 1);
        for (row, source) in rows.zip(glyph.data.chunks(place.width as usize * channels)) {
            for (pixel, source) in row[start.x as usize + 1..]
                .iter_mut()
                .zip(source.chunks(channels))
            {
                *pixel = match *source {
                    [r, g, b, a] => tinted(Color::rgb(r, g, b), Color::rgba(a, a, a, a)).to_array(),
                    _ => [source[0]; 4],
                };
            }
        }
        Some(Stored {
            page: self.images.len() - 1,
            rect: [start.x, start.y, size.width, size.height].map(|side| side as u16),
            corner: vec2(
                place.left as f32 - 1.0,
                place.top as f32 - place.height as f32 - 1.0,
            ),
            is_colored,
        })
    }
}
