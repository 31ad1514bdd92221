//! The strokes that widgets are made of.

use glam::{Vec2, vec2};
use quadrille_draw::{Align, Brush, Draw, DrawState, Shape, Text, TextMeasure, VAlign};
use quadrille_draw_list::{Color, tinted};

use quadrille_widgets::layout::{UiRect, text_of};
use quadrille_widgets::style::Look;
use quadrille_widgets::widgets::Saying;

/// Draws the parts of one widget, in its look.
pub(super) struct UiBrush<'a, 'w> {
    pub draw: &'a mut Draw<'w>,
    pub state: DrawState,
    pub look: Look,
    pub zoom: f32,
    /// With this, a line that is too long for its place is made smaller.
    pub measure: Option<&'a TextMeasure>,
}

impl UiBrush<'_, '_> {
    pub fn brush(&mut self) -> Brush<'_> {
        self.draw.brush_with(self.state)
    }

    fn rounded(&self, rect: UiRect, radius: f32) -> Shape {
        Shape::Rounded((radius * self.zoom).min(rect.size.min_element() / 2.0))
    }

    pub fn fill(&mut self, rect: UiRect, color: Color) {
        self.fill_round(rect, self.look.radius, color);
    }

    pub fn fill_round(&mut self, rect: UiRect, radius: f32, color: Color) {
        if !rect.is_empty() && color.a > 0 {
            let shape = self.rounded(rect, radius);
            self.brush().shape(&shape, rect.corner, rect.size, color);
        }
    }

    /// Its skin or its colour, then its glow, then its border.
    pub fn background(&mut self, rect: UiRect) {
        match self.look.skin {
            Some(skin) => {
                let color = self.look.color;
                self.brush().sprite_in(&skin, rect.corner, rect.size, color)
            }
            None => self.fill(rect, self.look.color),
        }
        self.highlight(rect);
    }

    pub fn highlight(&mut self, rect: UiRect) {
        let Look {
            glow,
            border,
            border_color,
            radius,
            ..
        } = self.look;
        self.fill(rect, glow);
        if border > 0.0 {
            let (shape, width) = (self.rounded(rect, radius), border * self.zoom);
            self.brush()
                .outline(&shape, rect.corner, rect.size, width, border_color);
        }
    }

    /// Words at a size before the zoom, placed across from 0 for the left to 1 for the right.
    pub fn text(&self, saying: Saying, size: f32, align: f32) -> Text {
        let align = [Align::Left, Align::Center, Align::Right][(align * 2.0) as usize];
        text_of(saying, size * self.zoom, self.look.font).with_align(align, VAlign::Middle)
    }

    pub fn write(&mut self, text: &Text, rect: UiRect, color: Color) {
        if !(text.string.is_empty() && text.key.is_empty()) {
            self.brush().text_in(text, rect.corner, rect.size, color);
        }
    }

    /// Writes a line no wider than the rectangle.
    pub fn write_fitted(&mut self, mut text: Text, rect: UiRect, color: Color) {
        let is_empty = text.string.is_empty() && text.key.is_empty();
        let width = self
            .measure
            .filter(|_| !is_empty)
            .and_then(|it| it.size(&text, None))
            .map_or(0.0, |it| it.x);
        if width > rect.size.x {
            text.size *= (rect.size.x / width).max(0.25);
        }
        self.write(&text, rect, color);
    }

    /// A shadow keeps text legible over any scene.
    pub fn write_with_shadow(&mut self, text: &Text, rect: UiRect, color: Color) {
        let tint = self.state.tint;
        self.state.tint = tinted(Color::rgba(0, 0, 0, 127), tint);
        self.write(
            text,
            UiRect::new(rect.corner + vec2(1.0, -1.5), rect.size),
            color,
        );
        self.state.tint = tint;
        self.write(text, rect, color);
    }

    /// Writes at one end of a row.
    pub fn caption(
        &mut self,
        saying: Saying,
        size: f32,
        row: UiRect,
        is_at_right: bool,
        color: Color,
    ) {
        let text = self.text(saying, size, f32::from(is_at_right));
        self.write_fitted(text, row.inset(vec2(row.size.y * 0.35, 0.0)), color);
    }

    /// A small arrow that points down.
    pub fn chevron(&mut self, middle: Vec2, size: f32, color: Color) {
        let shape = Shape::Polygon(
            [vec2(-1.0, 0.5), vec2(1.0, 0.5), vec2(0.0, -0.7)]
                .map(|it| it * size)
                .into(),
        );
        self.brush().shape(&shape, middle, Vec2::ZERO, color);
    }
}
