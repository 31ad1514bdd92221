//! The order in which a tree is drawn: each parent, then its children, with what they inherit.

use glam::Vec2;
use quadrille_ecs::prelude::*;

use super::interpolation::{Moving, shown_pose};
use super::layers::{Depth, Manner, tinted};
use super::quad::Style;
use super::text::Setting;
use super::{
    Blend, FitBounds, Hidden, Layer, Light, OnScreen, Parallax, Pen, Quad, Shape, Sprite, Stroke,
    Text, Tint, YSort,
};
use crate::{Anchor, Color, Pose, Size};

/// What most entities are drawn from.
pub(super) type Common<'a> = (
    Option<&'a Size>,
    Option<&'a Color>,
    Option<&'a Anchor>,
    Option<&'a Sprite>,
);
pub(super) type Sorting<'a> = (Option<&'a Layer>, Option<&'a YSort>, Option<&'a Blend>);
pub(super) type Rare<'a> = (
    Option<&'a Shape>,
    Option<&'a Text>,
    Option<&'a Light>,
    Option<&'a Tint>,
    Option<&'a Parallax>,
    Option<&'a OnScreen>,
    Option<&'a Children>,
);

type Node<'a> = (
    Moving<'a>,
    Common<'a>,
    Sorting<'a>,
    Rare<'a>,
    Option<&'a Parent>,
);

/// An entity as the walk meets it.
pub(super) struct Met<'a> {
    pub entity: Entity,
    pub pose: Pose,
    pub manner: Manner,
    /// Its rectangle, if that stands for it and its descendants.
    pub frame: Option<(Vec2, Vec2)>,
    common: Common<'a>,
    rare: Rare<'a>,
}

/// A walk down trees, with a stack on the heap so that depth is no danger.
pub(super) struct Descent<'w> {
    world: &'w World,
    nodes: Query<'w, Node<'static>, Without<Hidden>>,
    moment: f32,
    /// Whether to look for [`FitBounds`].
    pub finds_frames: bool,
    /// Entities to visit, last first, each with what it inherits.
    waiting: Vec<(Entity, Pose, Manner)>,
}

impl<'w> Descent<'w> {
    pub fn new(world: &'w World, moment: f32) -> Self {
        Self {
            world,
            nodes: world.query_ref(),
            moment,
            finds_frames: false,
            waiting: Vec::new(),
        }
    }

    /// Visits `root` and its descendants, parents before their children and those in order.
    pub fn walk(&mut self, root: Entity, mut visit: impl FnMut(&Met)) {
        self.waiting
            .push((root, Pose(Default::default()), Manner::PLAIN));
        while let Some((entity, above, mut manner)) = self.waiting.pop() {
            let Some((moving, common, (layer, y_sort, blend), rare, parent)) =
                self.nodes.get(entity)
            else {
                continue;
            };
            let own = shown_pose(moving, parent, self.moment);
            let pose = if parent.is_some() {
                above.then(own)
            } else {
                own
            };
            let (.., tint, parallax, on_screen, children) = rare;
            manner.depth = depth(manner.depth, layer, y_sort.is_some(), pose.position().y);
            manner.blend = blend.copied().unwrap_or(manner.blend);
            manner.tint = tint.map_or(manner.tint, |tint| tinted(tint.0, manner.tint));
            manner.is_on_screen |= on_screen.is_some();
            if let Some(parallax) = parallax {
                manner.parallax = Parallax {
                    factor: manner.parallax.factor * parallax.factor,
                    ..*parallax
                };
            }
            let is_frame =
                self.finds_frames && !manner.is_framed && self.world.has::<FitBounds>(entity);
            let frame = rectangle(common.0, common.2).filter(|_| is_frame);
            manner.is_framed |= frame.is_some();
            visit(&Met {
                entity,
                pose,
                manner,
                frame,
                common,
                rare,
            });
            if children.is_some() {
                let first = self.waiting.len();
                self.waiting.extend(
                    self.world
                        .tree()
                        .children(entity)
                        .map(|child| (child, pose, manner)),
                );
                self.waiting[first..].reverse();
            }
        }
    }
}

/// An entity in another layer than its parent leaves its parent's height too.
#[inline(always)]
pub(super) fn depth(above: Depth, layer: Option<&Layer>, sorts: bool, y: f32) -> Depth {
    let own = layer.map(|layer| Depth::of_layer(layer.0));
    let depth = own
        .filter(|own| own.0 >> 32 != above.0 >> 32)
        .unwrap_or(above);
    if sorts { depth.at_height(y) } else { depth }
}

/// The corner and the size, in the entity's own space.
#[inline]
fn rectangle(size: Option<&Size>, anchor: Option<&Anchor>) -> Option<(Vec2, Vec2)> {
    size.map(|size| {
        (
            -size.0 * anchor.map_or(Vec2::ZERO, |anchor| anchor.0),
            size.0,
        )
    })
}

impl Met<'_> {
    pub fn has_looks(&self) -> bool {
        let ((size, color, _, sprite), (shape, text, light, ..)) = (self.common, self.rare);
        size.and(color).is_some()
            || sprite.is_some()
            || shape.is_some()
            || text.is_some()
            || light.is_some()
    }

    /// Draws the shape, then the sprite, then the text.
    pub fn paint(&self, world: &World, pen: &mut Pen) {
        let ((size, own_color, anchor, sprite), (shape, text, light, ..)) =
            (self.common, self.rare);
        let color = own_color.copied().unwrap_or_default();
        let rectangle = rectangle(size, anchor);
        let (corner, size) = rectangle.unwrap_or_default();
        let anchor = anchor.unwrap_or(&Anchor::CENTER).0;
        if let Some(shape) = shape {
            let stroke = world.get::<Stroke>(self.entity).map(|stroke| stroke.0);
            pen.shape(shape, corner, size, stroke, color);
        }
        if let Some(sprite) = sprite
            && let Some(cutout) = pen.picture(sprite)
        {
            let (corner, size) = rectangle.unwrap_or((-cutout.size() * anchor, cutout.size()));
            pen.sprite(sprite, &cutout, corner, size, color);
        }
        if let Some(text) = text {
            let within = rectangle.map(|(corner, size)| Setting::Within(corner, size));
            pen.text(
                text,
                within.unwrap_or(Setting::At(Vec2::ZERO, anchor)),
                color,
            );
        }
        let is_plain = shape.is_none() && sprite.is_none() && text.is_none();
        if is_plain && own_color.and(rectangle).is_some() && pen.extent(corner, corner + size) {
            pen.rect(corner, size, color);
        }
        if let Some(&Light { radius, intensity }) = light {
            let frame = pen.placed(corner + size * 0.5 - radius, Vec2::splat(radius * 2.0));
            let detail = [intensity.max(0.0).to_bits(), 0];
            let quad = Quad::new(
                frame,
                tinted(color, pen.tint),
                Style::LIGHT.blended(Blend::Add),
                detail,
            );
            if pen.pass.shows(&quad) {
                pen.pass.lights.push(quad);
            }
        }
    }
}
