//! Walks an entity hierarchy in drawing order, parents before children, and works out the pose and
//! draw state that each entity inherits.

use glam::Vec2;
use quadrille_camera::interpolation::interpolated_pose;
use quadrille_draw_list::{Color, Depth, Quad, QuadStyle, tinted};
use quadrille_ecs::prelude::*;
use quadrille_effects::Gradient;
use quadrille_math as math;
use quadrille_space::{Anchor, Pose, Size};

use super::columns::{Columns, Common, Rare};
use super::lettering::TextPlacement;
use super::{Light, Mesh, Pen, Reveal, Sprite, Stroke, Trail};
use crate::layers::{DrawState, FitBounds, Layer};

/// An entity that the walk has reached, with all that is needed to draw it.
pub(super) struct VisitedEntity<'a> {
    pub entity: Entity,
    pub pose: Pose,
    pub draw_state: DrawState,
    /// The corner and size of its rectangle, if `FitBounds` makes that the bounds of it and its
    /// descendants.
    pub fit_bounds: Option<(Vec2, Vec2)>,
    /// Whether it may have any of the rarer components, which are then looked for.
    pub is_marked: bool,
    common: Common<'a>,
    rare: Rare<'a>,
}

/// A depth-first walk of hierarchies. Its stacks are on the heap, so a deep tree cannot overflow
/// the call stack.
pub(super) struct TreeWalker<'w> {
    world: &'w World,
    columns: Columns<'w>,
    tick_fraction: f32,
    /// Whether to look for [`FitBounds`].
    pub finds_fit_bounds: bool,
    /// The stack of entities still to visit.
    waiting: Vec<Entity>,
    /// The parents of the entities in `waiting`: the index at which each one's children start, the
    /// parent itself, and the pose and state that they inherit.
    parents: Vec<(usize, Entity, Pose, DrawState)>,
}

impl<'w> TreeWalker<'w> {
    pub fn new(world: &'w World, tick_fraction: f32) -> Self {
        let (waiting, parents) = Default::default();
        Self {
            world,
            columns: Columns::new(world),
            tick_fraction,
            finds_fit_bounds: false,
            waiting,
            parents,
        }
    }

    /// Visits `root` and its descendants, parents before their children and those in order. Children
    /// inherit the draw state that `visit` leaves.
    pub fn walk(&mut self, root: Entity, mut visit: impl FnMut(&mut VisitedEntity)) {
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
            let (pose, mut draw_state) = match self.parents.last() {
                Some((_, parent, above, draw_state)) => (
                    above.then(interpolated_pose(moving, Some(*parent), self.tick_fraction)),
                    *draw_state,
                ),
                None => (
                    interpolated_pose(moving, None, self.tick_fraction),
                    DrawState::DEFAULT,
                ),
            };
            let (common, rare) = (self.columns.common(entity), self.columns.rare(entity));
            let (layer, y_sort, blend) = self.columns.sorting(entity);
            let (.., tint, parallax, on_screen, children) = rare;
            draw_state.depth = depth(draw_state.depth, layer, y_sort.is_some(), pose.position().y);
            draw_state.apply_components(blend, tint, parallax, on_screen.is_some());
            let is_fit_bounds = self.finds_fit_bounds
                && !draw_state.is_in_fit_bounds
                && self.world.has::<FitBounds>(entity);
            let fit_bounds = rectangle(common.0, common.2).filter(|_| is_fit_bounds);
            draw_state.is_in_fit_bounds |= fit_bounds.is_some();
            let mut visited = VisitedEntity {
                entity,
                pose,
                draw_state,
                fit_bounds,
                is_marked: true,
                common,
                rare,
            };
            visit(&mut visited);
            if children.is_some() {
                let first = self.waiting.len();
                self.parents.push((first, entity, pose, visited.draw_state));
                self.waiting.extend(self.world.tree().children(entity));
                self.waiting[first..].reverse();
            }
        }
    }
}

/// An entity's depth, given its parent's in `above`. An entity in a different layer from its parent
/// does not inherit the parent's y-sort position.
#[inline(always)]
pub(super) fn depth(above: Depth, layer: Option<&Layer>, sorts: bool, y: f32) -> Depth {
    let own = layer.map(|layer| Depth::of_layer(layer.0));
    let depth = own
        .filter(|own| own.layer() != above.layer())
        .unwrap_or(above);
    if sorts { depth.at_height(y) } else { depth }
}

/// The corner and the size, in the entity's own space.
#[inline]
pub(super) fn rectangle(size: Option<&Size>, anchor: Option<&Anchor>) -> Option<(Vec2, Vec2)> {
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
        if sprite.is_simple() && self.measured.is_none() && !self.has_gradient() {
            let template = self
                .resources
                .quad_cache
                .get(sprite, &mut self.resources.textures);
            let quad = template.quad(
                &self.pose,
                size,
                anchor,
                tinted(color, self.tint),
                self.blend,
            );
            self.pass.push(self.depth, quad);
        } else if let Some(region) = self.resources.textures.region(sprite) {
            let centered = -region.size() * anchor.unwrap_or(&Anchor::CENTER).0;
            let (corner, size) = rectangle(size, anchor).unwrap_or((centered, region.size()));
            self.sprite(sprite, &region, corner, size, color);
        }
    }
}

impl VisitedEntity<'_> {
    #[inline]
    pub fn is_drawable(&self) -> bool {
        let ((size, color, _, sprite), (shape, text, ..)) = (self.common, self.rare);
        size.and(color).is_some()
            || sprite.is_some()
            || shape.is_some()
            || text.is_some()
            || self.is_marked
    }

    #[inline]
    pub fn has_light(&self) -> bool {
        self.rare.2.is_some()
    }

    /// The corner and the size, in the entity's own space.
    #[inline]
    pub fn rectangle(&self) -> Option<(Vec2, Vec2)> {
        rectangle(self.common.0, self.common.2)
    }

    /// Its rectangle, or else that of its sprite at its natural size.
    pub fn rectangle_or_sprite(&self, pen: &mut Pen) -> Option<(Vec2, Vec2)> {
        self.rectangle().or_else(|| {
            let size =
                (pen.resources.textures.region(self.common.3?)).map_or(Vec2::ZERO, |it| it.size());
            Some((-size * self.common.2.unwrap_or(&Anchor::CENTER).0, size))
        })
    }

    /// Whether it has no children, and draws just a sprite, a shape or a rectangle.
    pub fn is_one_piece(&self, world: &World) -> bool {
        let ((size, color, _, sprite), (shape, text, light, .., children)) =
            (self.common, self.rare);
        (sprite.is_some() != shape.is_some() || sprite.is_none() && size.and(color).is_some())
            && (text.is_none() && light.is_none() && children.is_none())
            && !(world.has::<Mesh>(self.entity) || world.has::<Trail>(self.entity))
    }

    /// Draws a sprite where the entity's own would be.
    #[inline]
    pub fn paint_sprite(&self, sprite: &Sprite, pen: &mut Pen, color: Color) {
        pen.entity_sprite(sprite, self.common.0, self.common.2, color);
    }

    /// Draws the trail, then the shape, then the sprite or the mesh, then the text.
    #[inline]
    pub fn paint(&self, world: &World, pen: &mut Pen) {
        let ((_, own_color, anchor, sprite), (shape, text, ..)) = (self.common, self.rare);
        let color = own_color.copied().unwrap_or_default();
        let rectangle = self.rectangle();
        let (corner, size) = rectangle.unwrap_or_default();
        let anchor = anchor.unwrap_or(&Anchor::CENTER).0;
        let (mut mesh, mut is_colored) = (None, own_color.is_some());
        if self.is_marked {
            if let Some(trail) = world.get(self.entity) {
                pen.trail(trail, corner + size * 0.5);
            }
            mesh = world.get::<Mesh>(self.entity);
            is_colored |= world.has::<Gradient>(self.entity);
        }
        if let Some(shape) = shape {
            let stroke = world.get::<Stroke>(self.entity).map(|stroke| stroke.0);
            pen.shape(shape, corner, size, stroke, color);
        }
        if let Some(mesh) = mesh {
            pen.mesh(mesh, sprite, color);
        } else if let Some(sprite) = sprite {
            self.paint_sprite(sprite, pen, color);
        }
        if let Some(text) = text {
            let within = rectangle.map(|(corner, size)| TextPlacement::Within(corner, size));
            let revealed = world
                .get::<Reveal>(self.entity)
                .map(|it| text.clone().with_shown(it.count()));
            pen.text(
                revealed.as_ref().unwrap_or(text),
                within.unwrap_or(TextPlacement::At(Vec2::ZERO, anchor)),
                color,
            );
        }
        let is_plain = shape.is_none() && sprite.is_none() && text.is_none() && mesh.is_none();
        if is_plain && is_colored && rectangle.is_some() && pen.extent(corner, corner + size) {
            pen.rect(corner, size, color);
        }
    }

    pub fn light_quad(&self, pen: &Pen) -> Option<Quad> {
        let &Light { radius, intensity } = self.rare.2?;
        let (corner, size) = self.rectangle().unwrap_or_default();
        let frame = pen.placed(corner + size * 0.5 - radius, Vec2::splat(radius * 2.0));
        let color = tinted(self.common.1.copied().unwrap_or_default(), pen.tint);
        let detail = [math::max(intensity, 0.0).to_bits(), 0];
        Some(Quad::new(
            frame,
            color,
            QuadStyle::LIGHT.blended(true),
            detail,
        ))
    }
}
