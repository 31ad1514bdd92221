//! `Pen`, the low-level drawing API. It adds quads for one entity to one camera's pass, taking
//! coordinates in the entity's local space.

use glam::{Affine2, Vec2};
use quadrille_draw_list::{
    Color, Depth, DrawPass, Orientation, Quad, QuadStyle, pack_rect, tinted, transformed_bounds,
};
use quadrille_ecs::{Entity, World};
use quadrille_formats::asset_path::AssetPath;

use super::canvas::DrawResources;
use super::lettering::TextPlacement;
use super::{Sprite, Text, Texture};
use crate::layers::{Blend, DrawState};

/// What a painter draws with. Its pose, layer, tint, blend and parallax are the entity's, and
/// its points are in the entity's own space. A painter starts with [`extent`](Self::extent), which
/// is how the editor picks the entity and a fitted picture includes it.
pub struct Pen<'a> {
    pub(super) pass: &'a mut DrawPass,
    pub(super) resources: &'a mut DrawResources,
    pub(super) pose: Affine2,
    pub(super) depth: Depth,
    pub(super) tint: Color,
    pub(super) blend: Blend,

    /// How far parallax, or being a drop shadow, moves it.
    pub(super) shift: Vec2,
    /// The entity being drawn. `None` for a `Draw` system's pen, and on the fast path for sprites.
    pub(super) subject: Option<(&'a World, Entity)>,
    /// `Some` if this pen measures and does not draw: the bounds of all rectangles passed to
    /// [`extent`](Self::extent).
    pub(super) measured: Option<(Vec2, Vec2)>,
}

impl<'a> Pen<'a> {
    #[inline(always)]
    pub(super) fn new(
        pass: &'a mut DrawPass,
        resources: &'a mut DrawResources,
        mut pose: Affine2,
        draw_state: &DrawState,
    ) -> Self {
        let shift = pass
            .view_transform
            .parallax_shift(draw_state.parallax.factor, draw_state.parallax.origin);
        pose.translation = pass.view_transform.on_grid(pose.translation) + shift;
        let DrawState {
            depth, tint, blend, ..
        } = *draw_state;

        Self {
            pass,
            resources,
            pose,
            depth,
            tint,
            blend,
            shift,
            subject: None,
            measured: None,
        }
    }

    #[inline(always)]
    pub(super) fn of(self, subject: Option<(&'a World, Entity)>) -> Self {
        Self { subject, ..self }
    }

    /// The world that is being drawn.
    pub fn world(&self) -> &'a World {
        self.subject.expect("a painter's pen has an entity").0
    }

    /// The entity that is being drawn.
    pub fn entity(&self) -> Entity {
        self.subject.expect("a painter's pen has an entity").1
    }

    /// Declares the bounds of what is about to be drawn. Returns `false` if drawing can be skipped,
    /// because it is out of view or the pen only measures.
    #[inline]
    pub fn extent(&mut self, first: Vec2, second: Vec2) -> bool {
        let (low, high) = (first.min(second), first.max(second));
        let Some((least, most)) = &mut self.measured else {
            // Lines and anti-aliased edges reach slightly outside their bounds, which may have no
            // area.
            let margin = Vec2::splat(self.pass.view_transform.pixel());
            let [corner, across, up] = self.placed(low, high - low);
            let reach = (across.abs() + up.abs()) * 0.5 + margin;
            let middle = corner + (across + up) * 0.5;
            let is_shown = !((middle - reach).cmpgt(self.pass.high)
                | (middle + reach).cmplt(self.pass.low))
            .any();
            if is_shown && self.has_gradient() {
                self.set_extent(low, high);
            }
            return is_shown;
        };
        if low.is_finite() && high.is_finite() {
            (*least, *most) = (least.min(low), most.max(high));
        }
        false
    }

    /// The corners of a rectangle that holds all that the camera sees. It is empty if that is nothing.
    pub fn visible(&self) -> (Vec2, Vec2) {
        let (low, high) = transformed_bounds(&self.pose.inverse(), self.pass.low, self.pass.high);
        let is_valid = self.measured.is_none() && low.is_finite() && high.is_finite();
        if is_valid {
            (low, high)
        } else {
            (Vec2::ZERO, Vec2::ZERO)
        }
    }

    /// Sorts what follows as a `YSort` entity at this point would be.
    pub fn sort_at(&mut self, point: Vec2) {
        self.depth = self
            .depth
            .at_height(self.pose.transform_point2(point).y - self.shift.y);
    }

    /// Draws what follows with the opacity of the entity's tint, but not its colour.
    pub fn clear_tint_color(&mut self) {
        self.tint = Color::rgba(255, 255, 255, self.tint.a);
    }

    /// `None` while it loads, and the placeholder if it is broken.
    pub fn texture(&mut self, path: AssetPath) -> Option<Texture> {
        self.resources.textures.texture(path)
    }

    /// [`texture`](Self::texture), with the pixels of one colour made clear.
    pub fn texture_keyed(&mut self, path: AssetPath, key: Color) -> Option<Texture> {
        self.resources.textures.keyed(path, key)
    }

    /// `rect` is `[x, y, width, height]` from the image's top left.
    #[inline]
    pub fn image(
        &mut self,
        texture: Texture,
        rect: [u16; 4],
        corner: Vec2,
        size: Vec2,
        orientation: Orientation,
        color: Color,
    ) {
        self.image_quad(
            texture,
            rect,
            corner,
            size * Vec2::X,
            size * Vec2::Y,
            orientation,
            color,
        );
    }

    /// As [`image`](Self::image), in a parallelogram with this corner and these two edges.
    #[inline]
    #[expect(
        clippy::too_many_arguments,
        reason = "each is a separate fact about the quad"
    )]
    pub fn image_quad(
        &mut self,
        texture: Texture,
        rect: [u16; 4],
        corner: Vec2,
        across: Vec2,
        up: Vec2,
        orientation: Orientation,
        color: Color,
    ) {
        let rect = if texture.is_placeholder {
            texture.whole()
        } else {
            rect
        };
        let style = QuadStyle::image(texture.index, false).oriented(orientation);
        self.emit(
            self.through([corner, across, up]),
            color,
            style,
            pack_rect(rect),
        );
    }

    /// Draws a sprite that fills a rectangle. `color` multiplies it.
    pub fn sprite_in(&mut self, sprite: &Sprite, corner: Vec2, size: Vec2, color: Color) {
        if let Some(region) = self.resources.textures.region(sprite) {
            self.sprite(sprite, &region, corner, size, color);
        }
    }

    /// Draws text in a rectangle.
    pub fn text_in(&mut self, text: &Text, corner: Vec2, size: Vec2, color: Color) {
        self.text(text, TextPlacement::Within(corner, size), color);
    }

    /// Fills a rectangle, from its bottom-left corner.
    #[inline]
    pub fn rect(&mut self, corner: Vec2, size: Vec2, color: Color) {
        self.emit(self.placed(corner, size), color, QuadStyle::FLAT, [0; 2]);
    }

    /// A rectangle's corner and edges in the world.
    #[inline(always)]
    pub(super) fn placed(&self, corner: Vec2, size: Vec2) -> [Vec2; 3] {
        [
            self.pose.transform_point2(corner),
            self.pose.x_axis * size.x,
            self.pose.y_axis * size.y,
        ]
    }

    #[inline(always)]
    pub(super) fn through(&self, [corner, across, up]: [Vec2; 3]) -> [Vec2; 3] {
        [
            self.pose.transform_point2(corner),
            self.pose.matrix2 * across,
            self.pose.matrix2 * up,
        ]
    }

    /// Adds a quad of a kind that only a styled pass draws, and then, unless that was out of view, its words.
    pub(super) fn emit_with_words(
        &mut self,
        frame: [Vec2; 3],
        color: Color,
        style: QuadStyle,
        detail: [u32; 2],
        words: impl IntoIterator<Item = u32>,
    ) {
        let count = self.pass.quads.len();
        self.emit(frame, color, style, detail);
        if self.pass.quads.len() > count {
            self.pass.is_styled = true;
            self.resources.materials.words.extend(words);
        }
    }

    /// Adds a quad. `frame` is its corner and two edges, in world coordinates.
    #[inline(always)]
    pub(super) fn emit(
        &mut self,
        frame: [Vec2; 3],
        color: Color,
        style: QuadStyle,
        detail: [u32; 2],
    ) {
        let quad = Quad::new(
            frame,
            tinted(color, self.tint),
            style.blended(self.blend == Blend::Add),
            detail,
        );
        self.pass.push(self.depth, quad);
    }
}
