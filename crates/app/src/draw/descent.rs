//! The order in which a tree is drawn: each parent, then its children, with what they inherit.

use glam::Vec2;
use quadrille_ecs::prelude::*;

use super::columns::{Columns, Common, Rare};
use super::interpolation::shown_pose;
use super::layers::{Depth, Manner, tinted};
use super::quad::Style;
use super::text::Setting;
use super::{Blend, FitBounds, Layer, Light, Pen, Quad, Sprite, Stroke};
use crate::{Anchor, Color, Pose, Size, math};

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

/// A walk down trees, with stacks on the heap so that depth is no danger.
pub(super) struct Descent<'w> {
    world: &'w World,
    columns: Columns<'w>,
    moment: f32,
    /// Whether to look for [`FitBounds`].
    pub finds_frames: bool,
    /// Entities to visit, last first.
    waiting: Vec<Entity>,
    /// The parents of those: where their children start in `waiting`, and what they hand down.
    parents: Vec<(usize, Entity, Pose, Manner)>,
}

impl<'w> Descent<'w> {
    pub fn new(world: &'w World, moment: f32) -> Self {
        let (waiting, parents) = Default::default();
        Self {
            world,
            columns: Columns::new(world),
            moment,
            finds_frames: false,
            waiting,
            parents,
        }
    }

    /// Visits `root` and its descendants, parents before their children and those in order.
    pub fn walk(&mut self, root: Entity, mut visit: impl FnMut(&Met)) {
        self.parents.clear();
        self.waiting.push(root);
        while let Some(entity) = self.waiting.pop() {
            while self
                .parents
                .pop_if(|parent| parent.0 > self.waiting.len())
                .is_some()
            {}
            if self.columns.hiding(entity).0.is_some() {
                continue;
            }
            let moving = self.columns.moving(entity);
            let (pose, mut manner) = match self.parents.last() {
                Some((_, parent, above, manner)) => (
                    above.then(shown_pose(moving, Some(*parent), self.moment)),
                    *manner,
                ),
                None => (shown_pose(moving, None, self.moment), Manner::PLAIN),
            };
            let (common, rare) = (self.columns.common(entity), self.columns.rare(entity));
            let (layer, y_sort, blend) = self.columns.sorting(entity);
            let (.., tint, parallax, on_screen, children) = rare;
            manner.depth = depth(manner.depth, layer, y_sort.is_some(), pose.position().y);
            manner.take_on(blend, tint, parallax, on_screen.is_some());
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
                self.parents.push((first, entity, pose, manner));
                self.waiting.extend(self.world.tree().children(entity));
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

impl Pen<'_> {
    #[inline]
    pub(super) fn entity_sprite(
        &mut self,
        sprite: &Sprite,
        size: Option<&Size>,
        anchor: Option<&Anchor>,
        color: Color,
    ) {
        if sprite.is_simple() && self.measured.is_none() {
            let stamp = self.kit.stamps.get(sprite, &mut self.kit.textures);
            let quad = stamp.quad(
                &self.pose,
                size,
                anchor,
                tinted(color, self.tint),
                self.blend,
            );
            self.pass.push(self.depth, quad);
        } else if let Some(cutout) = self.picture(sprite) {
            let centered = -cutout.size() * anchor.unwrap_or(&Anchor::CENTER).0;
            let (corner, size) = rectangle(size, anchor).unwrap_or((centered, cutout.size()));
            self.sprite(sprite, &cutout, corner, size, color);
        }
    }
}

impl Met<'_> {
    #[inline]
    pub fn has_looks(&self) -> bool {
        let ((size, color, _, sprite), (shape, text, light, ..)) = (self.common, self.rare);
        size.and(color).is_some()
            || sprite.is_some()
            || shape.is_some()
            || text.is_some()
            || light.is_some()
    }

    /// Draws the shape, then the sprite, then the text.
    #[inline]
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
        if let Some(sprite) = sprite {
            pen.entity_sprite(sprite, self.common.0, self.common.2, color);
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
            let detail = [math::max(intensity, 0.0).to_bits(), 0];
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
