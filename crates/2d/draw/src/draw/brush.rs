//! The immediate-mode drawing API that `Draw` systems use: `Draw` and `Brush`.

use glam::{Affine2, Vec2};
use quadrille_draw_list::{Color, Depth};
use quadrille_ecs::prelude::*;
use quadrille_effects::{DropShadow, Material, Outlined};
use quadrille_space::Pose;

use super::canvas::DrawResources;
use super::lettering::TextPlacement;
use super::style::{Style, share};
use super::styled_pens::with_pens;
use super::{Canvas, Mesh, Pen, Shape, Sprite, Text};
use crate::layers::{Blend, DrawState};

/// A system parameter that draws, in the `Draw` phase: in the world, over every entity. Later
/// shapes cover earlier ones.
#[derive(SystemParam)]
pub struct Draw<'w> {
    canvas: ResMut<'w, Canvas>,
}

/// Draws as [`Draw`](struct@Draw) does, in another space, layer or blend.
#[must_use = "a brush changes only what is drawn with it"]
pub struct Brush<'a> {
    canvas: &'a mut Canvas,
    draw_state: DrawState,
    pose: Affine2,
    is_on_window: bool,
}

impl Draw<'_> {
    /// The width and height of screen space: the window's in logical pixels, unless there is a
    /// [`Resolution`](crate::Resolution).
    pub fn view(&self) -> Vec2 {
        self.canvas.layout.size
    }

    /// The window's width and height in logical pixels, whatever the resolution.
    pub fn window_size(&self) -> Vec2 {
        self.canvas.list.view
    }

    /// Where on the screen the first camera shows a point of the world.
    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        let first = self.canvas.list.passes.first();
        first.map_or(point, |pass| {
            self.canvas
                .layout
                .of_pixel(pass.view_transform.to_pixel(point))
        })
    }

    /// A brush that draws in screen space, which cameras and lights do not touch.
    pub fn on_screen(&mut self) -> Brush<'_> {
        self.brush().on_screen()
    }

    /// A brush that draws over screen space and the black bars beside it, in logical pixels from the
    /// window's bottom left.
    pub fn on_window(&mut self) -> Brush<'_> {
        Brush {
            pose: Affine2::from_scale(Vec2::splat(self.canvas.layout.display_scale)),
            is_on_window: true,
            ..self.brush()
        }
    }

    /// A brush that draws over the entities of this layer, and under higher ones.
    pub fn layer(&mut self, layer: i32) -> Brush<'_> {
        self.brush().layer(layer)
    }

    /// A brush that mixes in this way.
    pub fn blend(&mut self, blend: Blend) -> Brush<'_> {
        self.brush().blend(blend)
    }

    /// A brush whose origin is at `point`, and which is turned by `angle`.
    pub fn at(&mut self, point: Vec2, angle: f32) -> Brush<'_> {
        self.brush().at(point, angle)
    }

    /// A brush that draws through a material.
    pub fn material(&mut self, material: &Material) -> Brush<'_> {
        self.brush().material(material)
    }

    /// A brush whose strokes shine by themselves, from 0 to 1.
    pub fn emissive(&mut self, amount: f32) -> Brush<'_> {
        self.brush().emissive(amount)
    }

    /// A brush that draws a border round each stroke.
    pub fn outlined(&mut self, outlined: Outlined) -> Brush<'_> {
        self.brush().outlined(outlined)
    }

    /// A brush that draws a shadow behind each stroke.
    pub fn drop_shadow(&mut self, shadow: DropShadow) -> Brush<'_> {
        self.brush().drop_shadow(shadow)
    }

    /// A brush that draws for the cameras that show any of these bits.
    pub fn visible_to(&mut self, bits: u32) -> Brush<'_> {
        self.brush().visible_to(bits)
    }

    /// How far through the last tick the picture is: 0 is before it and 1 is after it.
    pub fn tick_fraction(&self) -> f32 {
        self.canvas.resources.tick_fraction
    }

    /// The highest layer that anything has been drawn in on the screen so far, other than the very top.
    pub fn top_screen_layer(&self) -> i32 {
        let screen = self
            .canvas
            .list
            .passes
            .get(self.canvas.pass_range(true).start);
        screen.map_or(i32::MIN, |pass| pass.top_layer())
    }

    fn brush(&mut self) -> Brush<'_> {
        self.brush_with(DrawState {
            depth: Depth::over_layer(i32::MAX),
            ..DrawState::DEFAULT
        })
    }

    /// A brush that draws as an entity with this state is drawn.
    pub fn brush_with(&mut self, draw_state: DrawState) -> Brush<'_> {
        Brush {
            canvas: &mut self.canvas,
            draw_state,
            pose: Affine2::IDENTITY,
            is_on_window: false,
        }
    }
}

impl Brush<'_> {
    /// Draws in screen space, which cameras and lights do not touch.
    pub fn on_screen(mut self) -> Self {
        self.draw_state.is_on_screen = true;
        self
    }

    /// Draws over the entities of this layer, and under higher ones.
    pub fn layer(mut self, layer: i32) -> Self {
        self.draw_state.depth = Depth::over_layer(layer);
        self
    }

    /// Mixes in this way.
    pub fn blend(mut self, blend: Blend) -> Self {
        self.draw_state.blend = blend;
        self
    }

    /// Moves the origin to `point`, and turns by `angle`.
    pub fn at(mut self, point: Vec2, angle: f32) -> Self {
        self.pose *= Affine2::from(Pose::new(point, angle, None));
        self
    }

    /// Draws through a material.
    pub fn material(self, material: &Material) -> Self {
        self.restyled(|style, resources| style.set_material(material, resources))
    }

    /// Makes its strokes shine by themselves, from 0 to 1.
    pub fn emissive(self, amount: f32) -> Self {
        self.restyled(|style, _| style.builtins.emission = share(amount))
    }

    /// Draws a border round each stroke.
    pub fn outlined(self, outlined: Outlined) -> Self {
        self.restyled(|style, _| style.outline = Some(outlined))
    }

    /// Draws a shadow behind each stroke.
    pub fn drop_shadow(self, shadow: DropShadow) -> Self {
        self.restyled(|style, _| style.shadow = Some(shadow))
    }

    /// Draws for the cameras that show any of these bits.
    pub fn visible_to(mut self, bits: u32) -> Self {
        self.draw_state.visible_to = bits;
        self
    }

    /// Draws in screen space, and only within this rectangle. It costs a draw call, and its strokes come at this point in
    /// the order, so set the layer first.
    pub fn clipped(mut self, corner: Vec2, size: Vec2) -> Self {
        self.draw_state.is_on_screen = true;
        let group = self
            .canvas
            .open_clip(self.draw_state.depth, [corner, corner + size]);
        self.restyled(|style, _| style.group = group)
    }

    /// What [`Draw::brush_with`] takes to draw in the same way again, in this picture only.
    pub fn draw_state(&self) -> DrawState {
        self.draw_state
    }

    fn restyled(mut self, change: impl FnOnce(&mut Style, &mut DrawResources)) -> Self {
        let resources = &mut self.canvas.resources;
        let mut style = resources.styles.inherited(self.draw_state.style);
        change(&mut style, resources);
        self.draw_state.style = resources.styles.add(style);
        self
    }

    fn each_pen(&mut self, mut paint: impl FnMut(&mut Pen)) {
        let mut visit = |pass: &mut _, resources: &mut _| {
            with_pens(
                pass,
                resources,
                self.pose,
                &self.draw_state,
                None,
                &mut paint,
            );
        };
        if self.is_on_window {
            let (passes, resources) = self.canvas.window_pass();
            passes.iter_mut().for_each(|pass| visit(pass, resources));
        } else {
            self.canvas.for_each_pass(&self.draw_state, visit);
        }
    }
}

/// Gives `Draw` and `Brush` the same methods.
macro_rules! strokes {
    ($($(#[$doc:meta])* fn $name:ident($($input:ident: $type:ty),*) |$pen:ident| $body:expr;)*) => {
        impl Draw<'_> {$(
            $(#[$doc])*
            pub fn $name(&mut self, $($input: $type),*) {
                self.brush().$name($($input),*);
            }
        )*}

        impl Brush<'_> {$(
            $(#[$doc])*
            pub fn $name(&mut self, $($input: $type),*) {
                self.each_pen(|$pen| $body);
            }
        )*}
    };
}

strokes! {
    /// Fills the rectangle that has its bottom-left at `corner`.
    fn rect(corner: Vec2, size: Vec2, color: Color) |pen| pen.rect(corner, size, color);

    /// Fills a circle.
    fn circle(center: Vec2, radius: f32, color: Color) |pen| pen.circle(center, radius, color);

    /// Draws a line that is `width` wide.
    fn line(from: Vec2, to: Vec2, width: f32, color: Color) |pen| pen.line(from, to, width, color);

    /// Fills a shape, as an entity at `corner` with this size would.
    fn shape(shape: &Shape, corner: Vec2, size: Vec2, color: Color)
        |pen| pen.moved(corner).shape(shape, Vec2::ZERO, size, None, color);

    /// Draws a shape's outline, `width` wide.
    fn outline(shape: &Shape, corner: Vec2, size: Vec2, width: f32, color: Color)
        |pen| pen.moved(corner).shape(shape, Vec2::ZERO, size, Some(width), color);

    /// Draws a sprite at one unit a pixel. White leaves its colours as they are.
    fn sprite(sprite: &Sprite, center: Vec2, color: Color) |pen| {
        if let Some(region) = pen.resources.textures.region(sprite) {
            pen.sprite(sprite, &region, center - region.size() * 0.5, region.size(), color);
        }
    };

    /// Fills a rectangle with a sprite.
    fn sprite_in(sprite: &Sprite, corner: Vec2, size: Vec2, color: Color)
        |pen| pen.sprite_in(sprite, corner, size, color);

    /// Draws a mesh, with a sprite on it if there is one.
    fn mesh(mesh: &Mesh, sprite: Option<&Sprite>, color: Color) |pen| pen.mesh(mesh, sprite, color);

    /// Writes in the default font at this size, with the bottom-left of the text at `corner`.
    fn text(string: &str, corner: Vec2, size: f32, color: Color)
        |pen| pen.text(&Text::new(string).with_size(size), TextPlacement::At(corner, Vec2::ZERO), color);

    /// Sets text within a rectangle.
    fn text_in(text: &Text, corner: Vec2, size: Vec2, color: Color)
        |pen| pen.text_in(text, corner, size, color);
}

impl Pen<'_> {
    fn moved(&mut self, origin: Vec2) -> &mut Self {
        self.pose.translation = self.pose.transform_point2(origin);
        self
    }
}
