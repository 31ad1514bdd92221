//! Draws the touch controls, over everything else in the window.

use glam::Vec2;
use quadrille_draw::{Align, Draw, Hidden, Shape, Sprite, Text, VAlign};
use quadrille_draw_list::Color;
use quadrille_ecs::prelude::*;
use quadrille_input::{Action, Controls};
use quadrille_language::Language;

use super::controls::{DIRECTIONS, TouchControls, TouchKind, button_text};
use super::grips::{Grips, TRAVEL, values};
use super::placing::{PlacedControl, place};
use crate::shared::UiShared;
use quadrille_widgets::style::{Theme, faded};
use quadrille_widgets::widgets::{Modal, is_any_shown};

/// The radius of a stick's knob, as a part of the stick's.
const KNOB: f32 = 1.0 - TRAVEL;

type Menus<'w> = (
    Query<'w, Entity, Modal>,
    Query<'w, Entity, With<Hidden>>,
    Tree<'w>,
);

pub(super) fn paint(
    mut draw: Draw,
    (declared, theme): (Option<Res<TouchControls>>, Option<Res<Theme>>),
    (controls, grips, shared): (Res<Controls>, Res<Grips>, Res<UiShared>),
    (menus, hidden, tree): Menus,
    language: Res<Language>,
) {
    let Some(declared) = declared.filter(|_| controls.is_using_touch()) else {
        return;
    };
    if shared.has_local_modal || is_any_shown(menus.iter(), &tree, |it| hidden.contains(it)) {
        return;
    }
    for placed in place(&declared, draw.window_size(), controls.safe_area_insets()) {
        let mut painter = TouchPainter {
            draw: &mut draw,
            theme: theme.as_deref().copied().unwrap_or_default(),
            placed,
        };
        let tilt = grips.tilt(placed.index);
        match &placed.control.kind {
            TouchKind::Stick(actions) => painter.stick(actions, tilt),
            TouchKind::Button(action, text) => {
                painter.button(&button_text(*action, text, &language), tilt.is_some())
            }
        }
    }
}

/// Draws one control.
struct TouchPainter<'a, 'w> {
    draw: &'a mut Draw<'w>,
    theme: Theme,
    placed: PlacedControl<'a>,
}

impl TouchPainter<'_, '_> {
    fn stick(&mut self, actions: &[Option<Action>; 4], tilt: Option<Vec2>) {
        let PlacedControl { center, radius, .. } = self.placed;
        self.disc(center, radius, faded(self.theme.panel, 110), false);
        let pushed = DIRECTIONS.into_iter().zip(values(tilt.unwrap_or_default()));
        for ((ahead, value), _) in pushed.zip(actions).filter(|it| it.1.is_some()) {
            let (base, side) = (ahead * 0.66, ahead.perp() * 0.14);
            let corners = [base - side, ahead * 0.83, base + side];
            let arrow = Shape::Polygon(corners.map(|corner| corner * radius).into());
            let color = self.ink(value > 0.0);
            (self.draw.on_window()).shape(&arrow, center, Vec2::ZERO, color);
        }
        let knob = center + tilt.unwrap_or_default() * TRAVEL * radius;
        self.cap(knob, KNOB * radius, tilt.is_some());
    }

    fn button(&mut self, words: &str, is_held: bool) {
        let PlacedControl { center, radius, .. } = self.placed;
        self.cap(center, radius, is_held);
        // Longer words are smaller, to stay inside the circle.
        let size = radius * (2.4 / words.chars().count().max(3) as f32).min(0.8);
        let mut text = Text::new(words).with_size(size);
        (text.font, text.wrap) = (self.theme.font, false);
        let text = text.with_align(Align::Center, VAlign::Middle);
        (self.draw.on_window()).text_in(&text, center, Vec2::ZERO, self.theme.text);
    }

    /// Draws what a thumb rests on: a button, or a stick's knob.
    fn cap(&mut self, center: Vec2, radius: f32, is_held: bool) {
        let fill = match is_held {
            true => faded(self.theme.accent, 150),
            false => faded(self.theme.control, 170),
        };
        self.disc(center, radius, fill, is_held);
        if let Some(image) = self.placed.control.image {
            let (sprite, half) = (Sprite::new(image), Vec2::splat(radius * 0.6));
            (self.draw.on_window()).sprite_in(&sprite, center - half, half * 2.0, Color::WHITE);
        }
    }

    /// The rim shows on a dark scene, and the fill on a light one.
    fn disc(&mut self, center: Vec2, radius: f32, fill: Color, is_held: bool) {
        let (size, rim) = (Vec2::splat(2.0 * radius), self.ink(is_held));
        let mut brush = self.draw.on_window();
        brush.circle(center, radius, fill);
        brush.outline(&Shape::Ellipse, center - radius, size, 2.0, rim);
    }

    fn ink(&self, is_held: bool) -> Color {
        match is_held {
            true => self.theme.accent,
            false => faded(self.theme.text, 160),
        }
    }
}
