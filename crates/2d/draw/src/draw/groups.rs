//! Masks and opacity, for which a subtree is drawn apart and then laid in as one picture.

use glam::{Affine2, Vec2};
use quadrille_draw_list::{
    BlendMode, Color, Depth, DrawGroup, DrawPass, Quad, QuadStyle, RenderState, mapped_bounds,
};
use quadrille_ecs::prelude::*;
use quadrille_effects::Opacity;

use super::canvas::DrawResources;
use super::style::{Membership, Style, share};
use super::tree_walk::VisitedEntity;
use super::{Canvas, Pen, Shape, Sprite};
use crate::layers::{Blend, DrawState};

/// Each group that is open takes up to two textures of the picture's size.
const DEEPEST: u32 = 8;

/// Shows an entity and its descendants only within a shape or a sprite, which is placed as the entity's own
/// would be.
///
/// In a level it is `"rectangle"`, `{"shape": {"circle": 40}}` or `{"sprite": "keyhole.png"}`.
#[component(name = "quadrille:mask")]
#[derive(Default, PartialEq)]
#[serde(rename = "Mask=shape", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Mask {
    /// By default, the rectangle of the entity's size.
    pub shape: Shape,
    /// A sprite whose opacity is used in place of the shape.
    pub sprite: Option<Sprite>,
    /// Shows them only outside it instead.
    pub inverted: bool,
}

impl Mask {
    /// Cuts to a shape.
    pub fn shape(shape: Shape) -> Self {
        Self {
            shape,
            ..Self::default()
        }
    }

    /// Cuts to the opaque parts of a sprite.
    pub fn sprite(sprite: Sprite) -> Self {
        Self {
            sprite: Some(sprite),
            ..Self::default()
        }
    }

    /// Sets [`inverted`](Self::inverted).
    #[must_use]
    pub fn inverted(self) -> Self {
        Self {
            inverted: true,
            ..self
        }
    }

    fn apply(
        &self,
        world: &World,
        visited: &VisitedEntity,
        group: &mut DrawGroup,
        resources: &mut DrawResources,
    ) {
        let mut pass = DrawPass::default();
        pass.begin(group.content.view_transform);
        let draw_state = DrawState {
            parallax: visited.draw_state.parallax,
            ..DrawState::DEFAULT
        };
        let mut pen = Pen::new(&mut pass, resources, visited.pose.into(), &draw_state);
        let has_size = !matches!(
            self.shape,
            Shape::Rectangle | Shape::Ellipse | Shape::Rounded(_)
        );
        let rectangle = visited.rectangle_or_sprite(&mut pen);
        if rectangle.is_none() && self.sprite.is_none() && !has_size {
            let path = world.tree().path(visited.entity);
            (pen.resources.materials)
                .report(format!("`{path}`: its `mask` needs a `size` to fill"));
        }
        let (corner, size) = rectangle.unwrap_or_default();
        let (view, pose) = (group.content.view_transform, pen.pose);
        let Affine2 { matrix2, .. } = Affine2::from_mat2(view.matrix) * pose;
        let is_upright = matrix2.x_axis.y == 0.0 && matrix2.y_axis.x == 0.0;
        match &self.sprite {
            Some(sprite) => visited.paint_sprite(sprite, &mut pen, Color::WHITE),
            None if self.shape == Shape::Rectangle && is_upright && !self.inverted => {
                let place = |at: Vec2| view.to_pixel(pose.transform_point2(at));
                return group.clip = Some(mapped_bounds([corner, corner + size], place));
            }
            None => pen.shape(&self.shape, corner, size, None, Color::WHITE),
        }
        pass.end_entities();
        (group.mask, group.is_inverted) = (Some(pass), self.inverted);
    }
}

impl Canvas {
    /// Opens a group for each camera, if the entity asks for one. Gives the one that it is then in.
    pub(super) fn open_groups(
        &mut self,
        world: &World,
        visited: &mut VisitedEntity,
        style: &Style,
        spawned: u64,
    ) -> Option<Membership> {
        let mask = world.get::<Mask>(visited.entity);
        let opacity = world
            .get::<Opacity>(visited.entity)
            .map_or(1.0, |it| share(it.0));
        let is_on_screen = visited.draw_state.is_on_screen;
        let outer = style
            .group
            .filter(|outer| outer.is_on_screen == is_on_screen);
        let depth = outer.map_or(0, |outer| outer.depth + 1);
        let is_one_layer =
            style.outline.is_none() && style.shadow.is_none() && style.state.shader.is_none();
        if mask.is_none() && (opacity == 1.0 || is_one_layer && visited.is_one_piece(world)) {
            // With nothing to show through, a tint does the same.
            let tint = &mut visited.draw_state.tint;
            *tint = tint.with_alpha(0).mix(*tint, opacity);
            return outer;
        } else if depth == DEEPEST {
            let path = world.tree().path(visited.entity);
            let problem = format!("`{path}`: masks and `opacity` may nest {DEEPEST} deep");
            self.resources.materials.report(problem);
            return outer;
        }
        // Adding is the same whether it is done piece by piece or as a whole.
        let blend = visited.draw_state.blend.mode();
        if blend != BlendMode::Over {
            visited.draw_state.blend = Blend::Alpha;
        }
        let first = self.list.groups.len();
        for (camera, index) in self.pass_range(is_on_screen).enumerate() {
            let state = RenderState {
                group: Some((first + camera) as u32),
                ..RenderState::default()
            };
            let state = self.resources.materials.index_of(state);
            let pass = match outer {
                Some(outer) => &mut self.list.groups[outer.first + camera].content,
                None => &mut self.list.passes[index],
            };
            pass.begin_entities(spawned, 1);
            add_stand_in(pass, visited.draw_state.depth, state);
            let mut group = DrawGroup {
                content: self.resources.spare_passes.pop().unwrap_or_default(),
                opacity,
                blend,
                ..DrawGroup::default()
            };
            self.stand_ins
                .push((outer.map(|outer| outer.first + camera), index, state));
            group.content.begin(pass.view_transform);
            group.content.shows = pass.shows;
            if let Some(mask) = mask {
                mask.apply(world, visited, &mut group, &mut self.resources);
            }
            self.list.groups.push(group);
        }
        Some(Membership {
            first,
            is_on_screen,
            depth,
        })
    }

    /// Opens a group for strokes on the screen that are cut to a rectangle.
    pub(super) fn open_clip(&mut self, depth: Depth, corners: [Vec2; 2]) -> Option<Membership> {
        let (index, first) = (self.pass_range(true).next()?, self.list.groups.len());
        let state = RenderState {
            group: Some(first as u32),
            ..RenderState::default()
        };
        let pass = self.list.passes.get_mut(index)?;
        add_stand_in(pass, depth, self.resources.materials.index_of(state));
        let mut content = self.resources.spare_passes.pop().unwrap_or_default();
        content.begin(pass.view_transform);
        content.end_entities();
        let clip = Some(mapped_bounds(corners, |at| {
            pass.view_transform.to_pixel(at)
        }));
        self.list.groups.push(DrawGroup {
            content,
            opacity: 1.0,
            clip,
            ..DrawGroup::default()
        });
        Some(Membership {
            first,
            is_on_screen: true,
            depth: 0,
        })
    }

    /// Drops the groups of the hierarchy that has just been drawn, as far as nothing in them is in view. Each would
    /// split a batch.
    pub(super) fn drop_empty_groups(&mut self) {
        while let Some((outer, index, state)) = self.stand_ins.pop()
            && let [groups @ .., last] = &mut self.list.groups[..]
        {
            let pass = match outer {
                Some(outer) => &mut groups[outer].content,
                None => &mut self.list.passes[index],
            };
            if !(last.content.quads.is_empty() && pass.pop_with_state(state)) {
                return self.drop_empty_stand_ins();
            }
            (self.resources.spare_passes).extend(self.list.groups.pop().map(|it| it.content));
        }
    }

    /// The same, for groups that must keep their places in the list.
    fn drop_empty_stand_ins(&mut self) {
        let first = self.list.groups.len() - 1 - self.stand_ins.len();
        for (place, (outer, index, state)) in self.stand_ins.drain(..).enumerate().rev() {
            let (groups, rest) = self.list.groups.split_at_mut(first + place);
            if rest[0].content.quads.is_empty() {
                match outer {
                    Some(outer) => groups[outer].content.pop_with_state(state),
                    None => self.list.passes[index].pop_with_state(state),
                };
            }
        }
    }
}

/// Adds the quad that keeps a group's place in the order.
fn add_stand_in(pass: &mut DrawPass, depth: Depth, state: u32) {
    let size = pass.high - pass.low;
    let frame = [pass.low, size * Vec2::X, size * Vec2::Y];
    pass.set_style(state, 0);
    pass.push(
        depth,
        Quad::new(frame, Color::TRANSPARENT, QuadStyle::FLAT, [0; 2]),
    );
    pass.set_style(0, 0);
}
