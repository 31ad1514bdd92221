//! A render pass: the quads that one camera sees. They are culled as they are added, then sorted
//! and split into batches.

use std::ops::Range;

use glam::Vec2;

use crate::color::Color;
use crate::depth::Depth;
use crate::order::Order;
use crate::quad::Quad;
use crate::view_transform::ViewTransform;

/// The quads of one camera, or of screen space.
#[derive(Clone, Debug, Default)]
pub struct DrawPass {
    /// How its points become pixels.
    pub view_transform: ViewTransform,
    /// From back to front, once the list is finished.
    pub quads: Vec<Quad>,
    /// The colour that the lights add to, if there is lighting.
    pub ambient: Option<Color>,
    /// One quad for each light.
    pub lights: Vec<Quad>,
    /// The lit quads' batches, and then those of the rest.
    pub batches: [Vec<Batch>; 2],
    /// Whether any quad is a shape, as opposed to a flat colour or an image.
    pub has_shapes: bool,
    /// The bottom-left corner of the part of the world that is in view.
    pub low: Vec2,
    /// Its top-right corner.
    pub high: Vec2,
    order: Order,
}

/// Quads that one call draws.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// Their places in the pass.
    pub quads: Range<u32>,
    /// Indices of the list's images. Each is at its own index modulo [`Batch::SLOTS`].
    pub images: [Option<u32>; Batch::SLOTS],
}

impl Batch {
    /// How many images one call can draw from.
    pub const SLOTS: usize = 8;
}

impl DrawPass {
    /// Empties it, to be filled for this view.
    pub fn begin(&mut self, view_transform: ViewTransform) {
        (self.low, self.high) = view_transform.visible();
        self.view_transform = view_transform;
        self.quads.clear();
        self.lights.clear();
        self.order.clear();
        self.has_shapes = false;
    }

    /// Whether a quad is finite and reaches into the view.
    #[inline(always)]
    pub fn shows(&self, quad: &Quad) -> bool {
        let [corner, across, up] = [quad.corner, quad.across, quad.up].map(Vec2::from);
        let middle = corner + (across + up) * 0.5;
        let reach = (across.abs() + up.abs()) * 0.5;
        let (low, high) = (middle - reach, middle + reach);
        // With anything that is not finite, `low` or `high` is NaN or lies beyond the view.
        (low.x < self.high.x)
            & (low.y < self.high.y)
            & (high.x > self.low.x)
            & (high.y > self.low.y)
            & (reach.x > 0.0)
            & (reach.y > 0.0)
    }

    /// Says that the next quads are of top-level entities with these spawn numbers, in rising order.
    #[inline(always)]
    pub fn begin_entities(&mut self, first: u64, count: usize) {
        self.order.begin_entities(first, count);
    }

    /// Says that the next quads belong to no entity. They cover all entities at the same depth.
    pub fn end_entities(&mut self) {
        self.order.end_entities();
    }

    /// Adds a quad, unless it is out of view.
    #[inline(always)]
    pub fn push(&mut self, depth: Depth, quad: Quad) {
        if self.shows(&quad) {
            self.order.note(depth, self.quads.len());
            self.quads.push(quad);
        }
    }

    /// Sorts and batches the quads. `lighting` is the ambient colour and the lowest unlit layer, and
    /// `images` is the number of images in the draw list.
    pub fn finish(&mut self, lighting: Option<(Color, i32)>, images: usize) {
        let unlit = lighting.map_or(Depth::BACK, |(_, layer)| Depth::of_layer(layer));
        let lit = self.order.sort(&mut self.quads, unlit) as u32;
        self.ambient = lighting.map(|(ambient, _)| ambient);
        let parts = [0..lit, lit..self.quads.len() as u32];
        for (batches, part) in self.batches.iter_mut().zip(parts) {
            batches.clear();
            if !part.is_empty() {
                batch(&self.quads, part, images, batches);
            }
        }
    }

    pub(crate) fn draw_calls(&self) -> usize {
        let lighting = self
            .ambient
            .map_or(0, |_| 1 + usize::from(!self.lights.is_empty()));
        self.batches[0].len() + self.batches[1].len() + lighting
    }
}

/// Splits `part` of the quads into batches. A new batch starts only when two images need the same
/// texture slot.
fn batch(quads: &[Quad], part: Range<u32>, images: usize, batches: &mut Vec<Batch>) {
    let mut open = Batch {
        quads: part.clone(),
        ..Batch::default()
    };
    if images <= Batch::SLOTS {
        open.images = std::array::from_fn(|slot| (slot < images).then_some(slot as u32));
        return batches.push(open);
    }
    for place in part.clone() {
        let Some(image) = quads[place as usize].style.image_index() else {
            continue;
        };
        let slot = image as usize % Batch::SLOTS;
        if open.images[slot].is_some_and(|held| held != image) {
            open.quads.end = place;
            let next = Batch {
                quads: place..part.end,
                ..Batch::default()
            };
            batches.push(std::mem::replace(&mut open, next));
        }
        open.images[slot] = Some(image);
    }
    batches.push(open);
}
