//! Draws the widgets, on the screen and over all else.

use glam::{Vec2, vec2};
use quadrille_draw::{Align, Draw, Shape, Text, Tint, VAlign};
use quadrille_draw_list::{Color, tinted};
use quadrille_ecs::prelude::*;
use quadrille_input::{Bindings, Input, Key};

use crate::focus::Focus;
use crate::layout::{LINE_HEIGHT, PlacedWidget, Ui, Widget};
use crate::theme::Theme;
use crate::widgets::{Menu, Rebind, Slider, clamp_fraction};

pub(crate) fn paint(
    mut draw: Draw,
    ui: Ui,
    (colors, tints, tree): (Query<&Color>, Query<&Tint>, Tree),
    (input, bindings): (Res<Input>, Res<Bindings>),
) {
    if ui.is_empty() {
        return;
    }
    let all = ui.arrange(draw.view());
    let focus = Focus::among(&all);
    let pointers = input.players().iter().filter_map(|it| it.screen_pointer());
    let hovered = pointers.filter_map(|pointer| focus.under(pointer));
    let highlighted = hovered.filter(|it| it.row.is_none()).chain(focus.selected);
    let highlighted = Vec::from_iter(highlighted.map(|it| it.entity));
    for placed in all.iter().copied() {
        let lineage = [placed.entity]
            .into_iter()
            .chain(tree.ancestors(placed.entity));
        // Tints are multiplied from the root down, as for any entity, since the order affects
        // rounding.
        let tints = Vec::from_iter(lineage.filter_map(|above| tints.get(above)));
        Painter {
            draw: &mut draw,
            theme: ui.theme(),
            placed,
            own: colors.get(placed.entity).copied(),
            tint: tints
                .iter()
                .rfold(Color::WHITE, |all, tint| tinted(all, tint.0)),
            is_highlighted: highlighted.contains(&placed.entity),
        }
        .widget(&bindings);
    }
}

pub(crate) fn faded(color: Color, opacity: u8) -> Color {
    tinted(color, Color::rgba(255, 255, 255, opacity))
}

/// Draws one widget.
struct Painter<'a, 'w> {
    draw: &'a mut Draw<'w>,
    theme: Theme,
    placed: PlacedWidget<'a>,
    /// The entity's colour, which takes the place of the text's in a label and else of the accent.
    own: Option<Color>,
    tint: Color,
    is_highlighted: bool,
}

impl Painter<'_, '_> {
    fn widget(&mut self, bindings: &Bindings) {
        let (theme, PlacedWidget { corner, size, .. }) = (self.theme, self.placed);
        match self.placed.widget {
            Widget::Box => {}
            Widget::Label(label) => {
                let color = self.own.unwrap_or(theme.text);
                let text = self.text(
                    &label.text,
                    label.size.unwrap_or(theme.text_size),
                    self.placed.align,
                );
                // A shadow keeps it legible over any scene.
                self.write(
                    &text,
                    corner + vec2(1.0, -1.5),
                    size,
                    faded(Color::BLACK, color.a / 2),
                );
                self.write(&text, corner, size, color);
            }
            Widget::Bar(bar) => {
                self.fill(corner, size, theme.control);
                let part = size * vec2(clamp_fraction(bar.value / bar.max), 1.0);
                self.fill(corner, part, self.accent());
            }
            Widget::Button(button) => {
                let opacity = if button.disabled { 90 } else { 255 };
                self.background(opacity);
                let text = self.text(&button.text, theme.text_size, 0.5);
                self.write(&text, corner, size, faded(theme.text, opacity));
            }
            Widget::Slider(slider) => self.slider(slider),
            Widget::Rebind(rebind) => self.rebind(rebind, bindings),
            Widget::Menu(menu) => self.menu(menu),
        }
    }

    fn menu(&mut self, menu: &Menu) {
        let (theme, zoom) = (self.theme, self.placed.zoom);
        let PlacedWidget { corner, size, .. } = self.placed;
        if !menu.bare {
            let (view, shade) = (self.draw.view(), tinted(theme.shade, self.tint));
            self.draw.on_screen().rect(Vec2::ZERO, view, shade);
            let shape = Shape::Rounded(theme.radius * 1.6 * zoom);
            let [panel, edge] =
                [theme.panel, faded(self.accent(), 70)].map(|it| tinted(it, self.tint));
            self.draw.on_screen().shape(&shape, corner, size, panel);
            self.draw
                .on_screen()
                .outline(&shape, corner, size, 1.0, edge);
        }
        let line = vec2(size.x, theme.title_size() * LINE_HEIGHT * zoom);
        let bottom = size.y - theme.margin * zoom - line.y;
        let title = self.text(&menu.title, theme.title_size(), 0.5);
        self.write(&title, corner + bottom * Vec2::Y, line, self.accent());
    }

    fn slider(&mut self, slider: &Slider) {
        let PlacedWidget { corner, size, .. } = self.placed;
        self.background(255);
        self.caption(&slider.text, 1.0, 0.0, self.theme.text);
        let ((left, right), thickness) = (self.placed.track(slider), size.y * 0.14);
        let start = vec2(left, corner.y + (size.y - thickness) / 2.0);
        let filled = (right - left) * slider.fraction();
        self.fill(
            start,
            vec2(right - left, thickness),
            faded(self.theme.text, 50),
        );
        self.fill(start, vec2(filled, thickness), self.accent());
        let (knob, color) = (
            start + vec2(filled, thickness / 2.0),
            tinted(self.theme.text, self.tint),
        );
        self.draw.on_screen().circle(knob, size.y * 0.2, color);
    }

    fn rebind(&mut self, rebind: &Rebind, bindings: &Bindings) {
        self.background(255);
        let name = if rebind.text.is_empty() {
            &rebind.action
        } else {
            &rebind.text
        };
        self.caption(name, 1.0, 0.0, self.theme.text);
        let waiting = (bindings.listening()).map(|(player, action)| (player, action.name()));
        if waiting == Some((rebind.player, &rebind.action)) {
            return self.caption("press a key…", 0.8, 1.0, self.accent());
        }
        let keys = bindings.keys(rebind.player, &rebind.action);
        let firsts = [false, true].map(|on_pad| keys.iter().find(|it| it.is_gamepad() == on_pad));
        let names = Vec::from_iter(firsts.into_iter().flatten().map(|&key| key_label(key)));
        self.caption(&names.join("  ·  "), 0.8, 1.0, faded(self.theme.text, 190));
    }

    fn accent(&self) -> Color {
        self.own.unwrap_or(self.theme.accent)
    }

    /// Draws the background of an interactive row, and its highlight.
    fn background(&mut self, opacity: u8) {
        let PlacedWidget {
            corner, size, zoom, ..
        } = self.placed;
        self.fill(corner, size, faded(self.theme.control, opacity));
        if self.is_highlighted {
            self.fill(corner, size, faded(self.accent(), 60));
            let (shape, color) = (self.rounded(size), tinted(self.accent(), self.tint));
            self.draw
                .on_screen()
                .outline(&shape, corner, size, 2.0 * zoom, color);
        }
    }

    fn rounded(&self, size: Vec2) -> Shape {
        Shape::Rounded((self.theme.radius * self.placed.zoom).min(size.min_element() / 2.0))
    }

    fn fill(&mut self, corner: Vec2, size: Vec2, color: Color) {
        if size.cmpgt(Vec2::ZERO).all() {
            let (shape, color) = (self.rounded(size), tinted(color, self.tint));
            self.draw.on_screen().shape(&shape, corner, size, color);
        }
    }

    /// Draws text at one end of a row. `part` scales the theme's text size.
    fn caption(&mut self, words: &str, part: f32, align: f32, color: Color) {
        let PlacedWidget { corner, size, .. } = self.placed;
        let inset = vec2(size.y * 0.35, 0.0);
        let text = self.text(words, self.theme.text_size * part, align);
        self.write(&text, corner + inset, size - 2.0 * inset, color);
    }

    fn text(&self, words: &str, size: f32, align: f32) -> Text {
        let align = [Align::Left, Align::Center, Align::Right][(align * 2.0) as usize];
        let mut text = Text::new(words).with_size(size * self.placed.zoom);
        (text.font, text.line_height, text.wrap) = (self.theme.font, LINE_HEIGHT, false);
        text.with_align(align, VAlign::Middle)
    }

    fn write(&mut self, text: &Text, corner: Vec2, size: Vec2, color: Color) {
        let color = tinted(color, self.tint);
        self.draw.on_screen().text_in(text, corner, size, color);
    }
}

/// `PadRightTrigger` as `Pad Right Trigger`, and `Digit1` as `1`.
fn key_label(key: Key) -> String {
    let mut words = String::new();
    for letter in key.to_string().trim_start_matches("Digit").chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.push(' ');
        }
        words.push(letter);
    }
    words
}
