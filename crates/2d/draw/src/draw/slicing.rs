//! Draws a sprite into a rectangle: stretched, nine-sliced or repeated.

use glam::Vec2;
use quadrille_draw_list::{Color, pack_rect};
use quadrille_math as math;

use super::{Pen, Repeat, Sprite, TextureRegion};

/// The most copies of one sprite in one view, along either axis.
const MOST_COPIES: f32 = 1024.0;

impl TextureRegion {
    /// Mirrors a corner and two edges.
    #[inline(always)]
    pub(super) fn flipped(&self, [mut corner, mut across, mut up]: [Vec2; 3]) -> [Vec2; 3] {
        let [x, y] = self.flip.map(f32::from);
        corner += across * x + up * y;
        across *= 1.0 - 2.0 * x;
        up *= 1.0 - 2.0 * y;
        [corner, across, up]
    }

    /// Narrows the whole rectangle to the part that has pixels.
    #[inline(always)]
    pub(super) fn trimmed(&self, [corner, across, up]: [Vec2; 3]) -> [Vec2; 3] {
        if self.kept() == self.full {
            return [corner, across, up];
        }
        let [offset, kept] = [self.offset, self.kept()].map(|pair| Vec2::from(pair.map(f32::from)));
        let (right, above) = (across / self.size().x, up / self.size().y);
        let bottom = self.size().y - offset.y - kept.y;
        [
            corner + right * offset.x + above * bottom,
            right * kept.x,
            above * kept.y,
        ]
    }

    /// A rectangle of the untrimmed picture, from its top left. `None` if all of it was trimmed.
    fn part(&self, start: [u16; 2], size: [u16; 2]) -> Option<Self> {
        let along = |axis: usize| {
            let end = self.offset[axis].saturating_add(self.kept()[axis]);
            let (from, to) = (
                start[axis].max(self.offset[axis]),
                (start[axis] + size[axis]).min(end),
            );
            (from < to).then(|| (from - self.offset[axis], to - from, from - start[axis]))
        };
        let ((x, width, left), (y, height, top)) = (along(0)?, along(1)?);
        let [image_x, image_y, stored_width, _] = self.rect;
        let rect = match self.rotated {
            true => [
                image_x + stored_width - y - height,
                image_y + x,
                height,
                width,
            ],
            false => [image_x + x, image_y + y, width, height],
        };
        Some(Self {
            rect,
            offset: [left, top],
            full: size,
            ..*self
        })
    }
}

/// One column or row of a sliced sprite: its first source pixel and pixel count, then its start and
/// length as drawn. Both are measured from the left or the top.
type Band = (u16, u16, f32, f32);

impl Pen<'_> {
    pub(super) fn sprite(
        &mut self,
        sprite: &Sprite,
        region: &TextureRegion,
        corner: Vec2,
        size: Vec2,
        color: Color,
    ) {
        let endless = match sprite.repeat {
            Repeat::No | Repeat::Fill => [false; 2],
            Repeat::X => [true, false],
            Repeat::Y => [false, true],
            Repeat::Both => [true; 2],
        };
        if !self.extent(corner, corner + size) && (endless == [false; 2] || self.measured.is_some())
        {
            return;
        }
        if endless != [false; 2] {
            return self.repeat_endlessly(region, endless, corner, size, color);
        }
        let frame = region.flipped(self.placed(corner, size));
        if sprite.is_simple() {
            return self.emit_region(region, frame, color);
        }
        let size = size.abs();
        let [columns, rows] = [0, 1].map(|axis| {
            let borders = [sprite.slice[axis], sprite.slice[axis + 2]];
            bands(
                region.full[axis],
                borders,
                size[axis],
                sprite.repeat == Repeat::Fill,
            )
        });
        let [corner, right, above] = [frame[0], frame[1] / size.x, frame[2] / size.y];
        for &(y, height, top, tall) in &rows {
            for &(x, width, left, wide) in &columns {
                let Some(part) = region.part([x, y], [width, height]) else {
                    continue;
                };
                let corner = corner + right * left + above * (size.y - top - tall);
                let gaps = [left, size.x - left - wide, size.y - top - tall, top];
                self.set_inner_sides(gaps.map(|gap| gap > 1e-3));
                self.emit_region(&part, [corner, right * wide, above * tall], color);
            }
        }
        self.set_inner_sides([false; 4]);
    }

    /// `frame` is the corner and two edges of the whole region, before trimming, in the world.
    #[inline]
    fn emit_region(&mut self, region: &TextureRegion, frame: [Vec2; 3], color: Color) {
        let frame = region.trimmed(frame);
        self.emit(frame, color, region.style, pack_rect(region.rect));
    }

    fn repeat_endlessly(
        &mut self,
        region: &TextureRegion,
        endless: [bool; 2],
        corner: Vec2,
        size: Vec2,
        color: Color,
    ) {
        let (low, high) = self.visible();
        let (from, to) = ((low - corner) / size, (high - corner) / size);
        let (first, last) = (from.min(to).floor(), from.max(to).ceil());
        let [columns, rows] = [0, 1].map(|axis| match endless[axis] {
            true => (
                first[axis],
                math::min(last[axis] - first[axis], MOST_COPIES) as u32,
            ),
            false => (0.0, 1),
        });
        for row in 0..rows.1 {
            for column in 0..columns.1 {
                let place = Vec2::new(columns.0 + column as f32, rows.0 + row as f32);
                let frame = self.through([corner + place * size, size * Vec2::X, size * Vec2::Y]);
                self.emit_region(region, region.flipped(frame), color);
            }
        }
    }
}

/// Cuts `pixels` into two borders and a middle that stretches or repeats, to cover `length`.
/// Borders that do not fit shrink together.
fn bands(pixels: u16, [before, after]: [u16; 2], length: f32, repeats: bool) -> Vec<Band> {
    let before = before.min(pixels);
    let after = after.min(pixels - before);
    let middle = pixels - before - after;
    let squeeze = math::min(length / f32::from(before + after), 1.0);
    let (start, end) = (
        f32::from(before) * squeeze,
        length - f32::from(after) * squeeze,
    );
    let mut bands = vec![
        (0, before, 0.0, start),
        (before + middle, after, end, length - end),
    ];
    let step = if repeats {
        math::max(f32::from(middle), (end - start) / MOST_COPIES)
    } else {
        end - start
    };
    for copy in 0..math::min(((end - start) / step).ceil(), MOST_COPIES) as u32 {
        let at = start + copy as f32 * step;
        let drawn = math::min(step, end - at);
        let taken = (f32::from(middle) * drawn / step).ceil() as u16;
        bands.push((before, taken.min(middle), at, drawn));
    }
    bands
}
