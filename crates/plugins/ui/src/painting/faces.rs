//! How each kind of widget is drawn.

use glam::{Vec2, vec2};
use quadrille_draw::{DrawState, StyleIndex, Text};
use quadrille_draw_list::Color;

use super::UiPicture;
use super::brush::UiBrush;
use crate::upkeep::key_label;
use crate::working::shown_text;
use quadrille_widgets::layout::{PlacedWidget, UiRect};
use quadrille_widgets::style::{LINE_HEIGHT, Look, TITLE_SIZE, faded};
use quadrille_widgets::widgets::{
    DropDown, Rebind, Saying, Slider, Tabs, TextField, Widget, clamp_fraction,
};

fn plain(text: &str) -> Saying<'_> {
    Saying {
        text,
        ..Saying::NOTHING
    }
}

impl UiPicture<'_> {
    pub(super) fn paint_face(&self, brush: &mut UiBrush, placed: &PlacedWidget) {
        let (widget, rect, look) = (
            self.easel.widgets.get(placed.entity),
            placed.rect,
            brush.look,
        );
        // In the simulation a style changes how large text is drawn, and not the room that it has.
        let size = if self.is_local {
            placed.unit
        } else {
            look.text_size
        };
        match widget {
            Widget::Menu(menu) if menu.bare => {}
            Widget::Dialog(dialog) if dialog.bare => {}
            Widget::Menu(_) | Widget::Dialog(_) => {
                let view = brush.draw.view();
                // One player's dialog leaves the others' game as it is.
                if placed.player.is_none() {
                    brush.brush().rect(Vec2::ZERO, view, look.shade);
                }
                brush.background(rect);
            }
            Widget::Tabs(_) => {}
            _ => brush.background(rect),
        }
        // It has the row up to this far from its start.
        let caption = |brush: &mut UiBrush, end: f32| {
            let room = rect.between(0.0, end + rect.size.y * 0.2, placed.is_mirrored);
            brush.caption(
                widget.saying(),
                size,
                room,
                placed.is_mirrored,
                look.text_color,
            )
        };
        match widget {
            Widget::Box | Widget::Panel | Widget::List(_) => {}
            Widget::Label(label) => {
                let mut text =
                    brush.text(widget.saying(), label.size.unwrap_or(size), placed.align);
                text.shown = self
                    .easel
                    .looks
                    .get(placed.entity)
                    .and_then(|it| it.3)
                    .map(|it| it.count());
                text.wrap = self.is_local;
                let [left, top, right, bottom] = placed.padding;
                let left = if placed.is_mirrored { right } else { left };
                let inside = UiRect::new(
                    rect.corner + vec2(left, bottom),
                    rect.size - vec2(placed.padding[0] + right, top + bottom),
                );
                brush.write_with_shadow(&text, inside, look.text_color);
            }
            Widget::Image(image) => {
                let own = self
                    .easel
                    .looks
                    .get(placed.entity)
                    .and_then(|it| it.0)
                    .copied()
                    .unwrap_or(Color::WHITE);
                let color = if placed.is_disabled {
                    faded(own, 90)
                } else {
                    own
                };
                brush
                    .brush()
                    .sprite_in(&image.0, rect.corner, rect.size, color);
                brush.highlight(rect);
            }
            Widget::Bar(bar) => {
                let filled = rect.size.x * clamp_fraction(bar.value / bar.max);
                brush.fill(rect.between(0.0, filled, placed.is_mirrored), look.accent);
            }
            Widget::Button(_) => brush.write_fitted(
                brush.text(widget.saying(), size, 0.5),
                rect.inset(Vec2::X * 4.0 * placed.zoom),
                look.text_color,
            ),
            Widget::Menu(_) | Widget::Dialog(_) => {
                let (line, margin) = (
                    size * TITLE_SIZE * LINE_HEIGHT * placed.zoom,
                    placed.padding[3],
                );
                let title = brush.text(widget.saying(), size * TITLE_SIZE, 0.5);
                brush.write_fitted(
                    title,
                    rect.inset(Vec2::splat(margin)).top(line),
                    look.accent,
                );
            }
            Widget::Slider(slider) => {
                caption(brush, rect.size.x * 0.45 - rect.size.y * 0.2);
                paint_slider(brush, placed, slider, !widget.saying().is_empty());
            }
            Widget::Toggle(_) | Widget::Radio(_) => {
                let switch = if matches!(widget, Widget::Toggle(_)) {
                    1.3
                } else {
                    0.85
                };
                caption(brush, rect.size.x - rect.size.y * switch);
                paint_switch(brush, placed, matches!(widget, Widget::Toggle(_)));
            }
            Widget::DropDown(own) => {
                caption(brush, rect.size.x * 0.45);
                paint_drop_down(brush, placed, own, size, !widget.saying().is_empty());
            }
            Widget::Rebind(rebind) => self.paint_rebind(brush, placed, rebind, size),
            Widget::Tabs(tabs) => self.paint_tabs(brush, placed, tabs, size),
            Widget::TextField(field) => self.paint_field(brush, placed, field),
        }
        for (thumb, _) in (0..2).filter_map(|axis| placed.scrolls.then(|| placed.thumb(axis))?) {
            brush.fill(
                thumb.inset(Vec2::splat(2.5 * placed.zoom)),
                faded(look.text_color, 110),
            );
        }
    }

    fn paint_rebind(&self, brush: &mut UiBrush, placed: &PlacedWidget, rebind: &Rebind, size: f32) {
        let (bindings, look, is_mirrored) = (&self.easel.bindings, brush.look, placed.is_mirrored);
        let name = Some(Widget::Rebind(rebind).saying())
            .filter(|it| !it.is_empty())
            .unwrap_or(plain(&rebind.action));
        brush.caption(name, size, placed.rect, is_mirrored, look.text_color);
        if bindings.listening().is_some_and(|(player, action)| {
            (player, action.name()) == (rebind.player, &rebind.action)
        }) {
            let waiting = Saying {
                key: "quadrille-press-a-key",
                ..Saying::NOTHING
            };
            return brush.caption(waiting, size * 0.8, placed.rect, !is_mirrored, look.accent);
        }
        let keys = bindings.keys(rebind.player, &rebind.action);
        let firsts = [false, true].map(|on_pad| keys.iter().find(|it| it.is_gamepad() == on_pad));
        let names = Vec::from_iter(
            firsts
                .into_iter()
                .flatten()
                .map(|&key| key_label(key, &self.easel.language)),
        );
        brush.caption(
            plain(&names.join("  ·  ")),
            size * 0.8,
            placed.rect,
            !is_mirrored,
            faded(look.text_color, 190),
        );
    }

    /// The selected tab has the look that the tabs are in, and the rest that of the tabs at rest.
    fn paint_tabs(&self, brush: &mut UiBrush, placed: &PlacedWidget, tabs: &Tabs, size: f32) {
        let (own, rest) = (
            brush.look,
            self.plain_look(placed.kind, self.easel.widgets.extras(placed.entity).style),
        );
        for (index, title) in tabs.titles.iter().enumerate() {
            let rect = placed
                .tab(index, tabs.titles.len())
                .inset(Vec2::X * 2.0 * placed.zoom);
            let is_selected = index == tabs.selected;
            brush.look = if is_selected {
                own
            } else {
                Look {
                    color: faded(rest.color, 110),
                    text_color: faded(rest.text_color, 170),
                    ..rest
                }
            };
            brush.background(rect);
            brush.write_fitted(
                brush.text(title.into(), size, 0.5),
                rect.inset(Vec2::X * 4.0 * placed.zoom),
                brush.look.text_color,
            );
            if is_selected {
                let line = UiRect::new(rect.corner, rect.size.with_y(3.0 * placed.zoom));
                brush.fill(line.inset(Vec2::X * own.radius * placed.zoom), own.accent);
            }
        }
    }

    fn paint_field(&self, brush: &mut UiBrush, placed: &PlacedWidget, field: &TextField) {
        let (editing, look, inside) = (
            self.editing.filter(|it| it.field == placed.entity),
            brush.look,
            placed.inside(),
        );
        let shown = shown_text(field, editing);
        let cut = placed
            .clip
            .map_or(inside, |it| it.intersection(inside))
            .inset(Vec2::X * -2.0);
        // Groups of strokes do not nest, so its own comes after whatever it scrolls in.
        let outside = DrawState {
            style: StyleIndex::NONE,
            ..brush.state
        };
        brush.state = brush
            .draw
            .brush_with(outside)
            .clipped(cut.corner, cut.size)
            .draw_state();
        if shown.string.is_empty() {
            let hint = brush.text(
                Widget::TextField(field).saying(),
                placed.unit,
                f32::from(placed.is_mirrored),
            );
            brush.write(&hint, inside, faded(look.text_color, 110));
        }
        let Some(editing) = editing else {
            return brush.write(
                &brush.text(
                    plain(&shown.string),
                    placed.unit,
                    f32::from(placed.is_mirrored),
                ),
                inside,
                look.text_color,
            );
        };
        let line = UiRect::new(
            inside.corner - Vec2::X * editing.shift * placed.zoom,
            inside.size,
        );
        let clusters = self.easel.measure.clusters(
            &Text::new(&*shown.string)
                .with_size(placed.unit)
                .with_font(look.font),
        );
        let strip = |[from, to]: [f32; 2]| {
            line.inset(Vec2::Y * line.size.y * 0.2).between(
                from.min(to) * placed.zoom,
                from.max(to) * placed.zoom,
                false,
            )
        };
        for cluster in &clusters {
            let rect = strip(cluster.ends);
            if shown.selection.contains(&cluster.range.start) {
                brush.fill_round(rect, 0.0, faded(look.accent, 130));
            } else if shown.composing.contains(&cluster.range.start) {
                brush.fill_round(
                    UiRect::new(rect.corner, rect.size.with_y(1.5 * placed.zoom)),
                    0.0,
                    look.text_color,
                );
            }
        }
        brush.write(
            &brush.text(plain(&shown.string), placed.unit, 0.0),
            line,
            look.text_color,
        );
        if editing.rest % 1.0 < 0.6 {
            let x = shown.x_of(shown.caret, &clusters);
            brush.fill_round(strip([x - 0.75, x + 0.75]), 0.0, look.text_color);
        }
    }
}

fn paint_slider(brush: &mut UiBrush, placed: &PlacedWidget, slider: &Slider, has_caption: bool) {
    let ((start, end), look, rect) = (placed.track(has_caption), brush.look, placed.rect);
    let (knob, thickness) = (
        start + (end - start) * slider.fraction(),
        rect.size.y * 0.14,
    );
    let up_to = |x: f32| {
        UiRect::new(
            vec2(start.min(x), rect.middle().y - thickness / 2.0),
            vec2((x - start).abs(), thickness),
        )
    };
    brush.fill(up_to(end), faded(look.text_color, 50));
    brush.fill(up_to(knob), look.accent);
    brush.brush().circle(
        rect.middle().with_x(knob),
        rect.size.y * 0.2,
        look.text_color,
    );
}

/// A toggle's switch or a radio button's ring, at the far end of its row.
fn paint_switch(brush: &mut UiBrush, placed: &PlacedWidget, is_toggle: bool) {
    let (
        Look {
            on,
            accent,
            text_color,
            ..
        },
        rect,
    ) = (brush.look, placed.rect);
    let (height, end) = (rect.size.y * 0.5, rect.size.x - rect.size.y * 0.35);
    let width = if is_toggle { height * 1.9 } else { height };
    let track = rect
        .between(end - width, end, placed.is_mirrored)
        .inset(Vec2::Y * (rect.size.y - height) / 2.0);
    brush.fill_round(track, f32::INFINITY, faded(text_color, 50).mix(accent, on));
    let knob = track.between(
        (width - height) * on,
        (width - height) * on + height,
        placed.is_mirrored,
    );
    let radius = height * if is_toggle { 0.4 } else { 0.24 * on };
    brush.brush().circle(
        knob.middle(),
        radius,
        if is_toggle {
            text_color
        } else {
            Color::WHITE.with_alpha(text_color.a)
        },
    );
}

fn paint_drop_down(
    brush: &mut UiBrush,
    placed: &PlacedWidget,
    own: &DropDown,
    size: f32,
    has_caption: bool,
) {
    let (field, look) = (placed.field(has_caption), brush.look);
    let (arrow, width) = (field.size.y * 0.9, field.size.x);
    if let Some(option) = own.options.get(own.selected) {
        let room = field.between(0.0, width - arrow * 0.6, placed.is_mirrored);
        brush.caption(
            option.into(),
            size,
            room,
            placed.is_mirrored != has_caption,
            if has_caption {
                look.accent
            } else {
                look.text_color
            },
        );
    }
    brush.chevron(
        field
            .between(width - arrow, width, placed.is_mirrored)
            .middle(),
        arrow * 0.15,
        look.text_color,
    );
}
