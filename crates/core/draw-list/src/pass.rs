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
    /// The bits of the entities that it shows.
    pub shows: u32,
    /// The index of the image that it is drawn into, if that is not the window.
    pub target: Option<u32>,
    /// What is done to its viewport once it is drawn.
    pub effects: Vec<PostEffect>,
    /// Whether any quad needs more than the plain shader. Each then has one of the `records`.
    pub is_styled: bool,
    /// Where each quad's values are. See [`Builtins`](crate::Builtins).
    pub records: Vec<u32>,
    /// Whether any light has a cone or shadows.
    pub has_shaped_lights: bool,
    /// How far any quad may be drawn beyond its own edges, in the world.
    pub overhang: f32,
    /// The index of each quad's `RenderState`. This and `records` are filled only when `style` changes,
    /// so plain quads pay nothing.
    states: Vec<u32>,
    /// The state and the record of the quads that are being added.
    style: (u32, u32),
    order: Order,
}

/// A change to a picture that has been drawn. Lengths are in physical pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PostEffect {
    /// Lays on a blurred copy of what is bright or emissive.
    Bloom {
        /// What the copy is multiplied by.
        strength: f32,
        /// The brightness above which things glow.
        threshold: f32,
        /// The standard deviation of the wider of two blurs.
        radius: f32,
    },
    /// A Gaussian blur with this standard deviation.
    Blur(f32),
    /// Darkens the corners by this share.
    Vignette(f32),
    /// Looks each colour up in the image of this index.
    Grade(u32),
    /// Imitates a picture tube.
    Crt {
        /// From 0 to 1.
        strength: f32,
        /// The distance between scan lines.
        line: f32,
    },
    /// Fills squares of this side with one colour each.
    Pixelate(f32),
    /// Runs a game's shader.
    Shader {
        /// The index of its `RenderState`.
        state: u32,
        /// Where its values are.
        record: u32,
    },
}

/// Quads that one call draws.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// Their places in the pass.
    pub quads: Range<u32>,
    /// Indices of the list's images. Each is at its own index modulo [`Batch::SLOTS`].
    pub images: [Option<u32>; Batch::SLOTS],
    /// The index of the list's `RenderState` that they share.
    pub state: u32,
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
        (self.shows, self.target, self.overhang) = (u32::MAX, None, 0.0);
        (self.is_styled, self.has_shaped_lights) = (false, false);
        self.effects.clear();
        self.records.clear();
        self.states.clear();
        self.style = (0, 0);
    }

    /// Gives the next quads this index of a `RenderState`, and this record. Plain quads have 0 for both.
    #[inline(always)]
    pub fn set_style(&mut self, state: u32, record: u32) {
        match self.quads.len() - self.records.len() {
            0 => {}
            1 => {
                self.states.push(self.style.0);
                self.records.push(self.style.1);
            }
            _ => {
                self.states.resize(self.quads.len(), self.style.0);
                self.records.resize(self.quads.len(), self.style.1);
            }
        }
        (self.style, self.is_styled) = ((state, record), true);
    }

    /// Keeps the next quads if they come within `margin` of the view, as their shader may draw
    /// beyond their edges. A margin of 0 ends that.
    pub fn set_margin(&mut self, margin: f32) {
        let (low, high) = self.view_transform.visible();
        (self.low, self.high) = (low - margin, high + margin);
        if margin > self.overhang {
            self.overhang = margin;
        }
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

    /// Says that the next entities are of a second world, and cover their equals in the first.
    pub fn begin_second_world(&mut self) {
        self.order.spawn_offset = 1 << 62;
    }

    /// The highest layer that anything has been added in, other than the very top.
    pub fn top_layer(&self) -> i32 {
        self.order.top_layer()
    }

    /// Adds a quad, unless it is out of view.
    #[inline(always)]
    pub fn push(&mut self, depth: Depth, quad: Quad) {
        if self.shows(&quad) {
            self.order.note(depth, self.quads.len());
            self.quads.push(quad);
        }
    }

    /// Takes back the last quad, if it was the last to be given this state.
    pub fn pop_with_state(&mut self, state: u32) -> bool {
        let is_last = self.states.len() == self.quads.len() && self.states.last() == Some(&state);
        if is_last {
            self.quads.pop();
            self.states.pop();
            self.records.pop();
            self.order.forget_from(self.quads.len());
        }
        is_last
    }

    /// Sorts and batches the quads. `lighting` is the ambient colour and the lowest unlit layer, and
    /// `images` is the number of images in the draw list.
    pub fn finish(&mut self, lighting: Option<(Color, i32)>, images: usize) {
        let unlit = lighting.map_or(Depth::BACK, |(_, layer)| Depth::of_layer(layer));
        if self.is_styled {
            self.set_style(0, 0);
        }
        let beside = [&mut self.states, &mut self.records];
        let lit = self.order.sort(&mut self.quads, beside, unlit) as u32;
        self.ambient = lighting.map(|(ambient, _)| ambient);
        let parts = [0..lit, lit..self.quads.len() as u32];
        for (batches, part) in self.batches.iter_mut().zip(parts) {
            batches.clear();
            if self.is_styled {
                let mut start = part.start;
                for same in self.states[start as usize..part.end as usize].chunk_by(u32::eq) {
                    let end = start + same.len() as u32;
                    batch(&self.quads, start..end, same[0], images, batches);
                    start = end;
                }
            } else if !part.is_empty() {
                batch(&self.quads, part, 0, images, batches);
            }
        }
    }

    pub(crate) fn draw_calls(&self) -> usize {
        let lighting = self
            .ambient
            .map_or(0, |_| 1 + usize::from(!self.lights.is_empty()));
        self.batches[0].len() + self.batches[1].len() + lighting + self.effects.len()
    }
}

/// Splits `part` of the quads into batches. A new batch starts only when two images need the same
/// texture slot.
fn batch(quads: &[Quad], part: Range<u32>, state: u32, images: usize, batches: &mut Vec<Batch>) {
    let mut open = Batch {
        quads: part.clone(),
        state,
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
                state,
                ..Batch::default()
            };
            batches.push(std::mem::replace(&mut open, next));
        }
        open.images[slot] = Some(image);
    }
    batches.push(open);
}
