//! Recognises a pixel font: an outline font whose letters are made of equal squares.

use std::ops::RangeInclusive;

use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::prelude::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

/// The first has curves or slopes in nearly any other font, so that is soon ruled out.
const SAMPLE: &str = "SO8gsxAkR2e";
/// The sizes that a pixel font may have, in its own pixels.
const SIZES: RangeInclusive<f32> = 4.0..=64.0;

/// The size at which each square of the font is one pixel, if it is a pixel font.
pub(crate) fn native_size(font: &FontRef) -> Option<f32> {
    let (outlines, characters) = (font.outline_glyphs(), font.charmap());
    let mut grid = GridFinder::default();
    for glyph in SAMPLE
        .chars()
        .filter_map(|it| outlines.get(characters.map(it)?))
    {
        let settings = DrawSettings::unhinted(Size::unscaled(), LocationRef::default());
        glyph
            .draw(settings, &mut grid)
            .ok()
            .filter(|_| !grid.is_broken)?;
    }
    let em = font
        .metrics(Size::unscaled(), LocationRef::default())
        .units_per_em;
    Some(f32::from(em) / grid.step as f32).filter(|size| SIZES.contains(size))
}

#[derive(Default)]
struct GridFinder {
    last: (f32, f32),
    /// The greatest common divisor of all coordinates so far.
    step: u32,
    /// Whether anything is curved or slanted.
    is_broken: bool,
}

impl OutlinePen for GridFinder {
    fn move_to(&mut self, x: f32, y: f32) {
        self.last = (x, y);
        for mut other in [x, y].map(|it| it.abs().round() as u32) {
            while other != 0 {
                (self.step, other) = (other, self.step % other);
            }
        }
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.is_broken |= x != self.last.0 && y != self.last.1;
        self.move_to(x, y);
    }

    fn quad_to(&mut self, _: f32, _: f32, _: f32, _: f32) {
        self.is_broken = true;
    }

    fn curve_to(&mut self, _: f32, _: f32, _: f32, _: f32, _: f32, _: f32) {
        self.is_broken = true;
    }

    fn close(&mut self) {}
}
