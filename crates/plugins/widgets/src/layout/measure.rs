//! How large a widget is by what it shows, apart from its children.

use glam::{Vec2, vec2};
use quadrille_draw::Text;

use super::UiSurroundings;
use super::node::LayoutNode;
use super::spec::PlacedBy;
use crate::style::{LINE_HEIGHT, ROW_HEIGHT, TITLE_SIZE};
use crate::widgets::WidgetKind;

/// With no font to go by, a character counts as this wide, and a translation as this many characters.
const CHARACTER_WIDTH: f32 = 0.55;
const TRANSLATION_LENGTH: usize = 16;
/// A longer label wraps before it widens what it is in, in sizes of its text.
const WIDEST_LABEL: f32 = 30.0;

fn estimate(text: &Text) -> Vec2 {
    let longest = text
        .string
        .lines()
        .map(|line| line.chars().count())
        .max()
        .unwrap_or(0);
    let length = if text.key.is_empty() {
        longest
    } else {
        longest.max(TRANSLATION_LENGTH)
    };
    let lines = text.string.lines().count().max(1) as f32;
    vec2(
        length as f32 * CHARACTER_WIDTH * text.size,
        lines * LINE_HEIGHT * text.size,
    )
}

impl LayoutNode {
    /// The size of its text, with lines broken at this width if there is a font to do that by.
    fn text_size(&mut self, width: Option<f32>, around: &UiSurroundings) -> Vec2 {
        let measure = |text: &Text, width| {
            let size = around
                .machine
                .and_then(|it| it.measure.size(text, width))
                .filter(|it| it.y > 0.0);
            // A text that is given just its own width must not wrap.
            size.map_or_else(|| estimate(text), |size| size.with_x((size.x + 0.5).ceil()))
        };
        let unbroken = *self
            .unbroken
            .get_or_insert_with(|| measure(&self.text, None));
        match width.filter(|&width| width < unbroken.x) {
            Some(width) => {
                self.text.wrap = true;
                let size = measure(&self.text, Some(width));
                self.text.wrap = false;
                size
            }
            None => unbroken,
        }
    }

    /// The width that a menu's or a dialog's title needs. In the simulation it counts for nothing.
    pub fn title_width(&mut self, around: &UiSurroundings) -> f32 {
        match self.size_spec.kind.is_modal() && around.machine.is_some() {
            true => self.text_size(None, around).x * TITLE_SIZE,
            false => 0.0,
        }
    }

    /// Its size inside its padding, given its width if that is known, and else the most that it may take.
    pub fn content_size(&mut self, known: Option<f32>, most: f32, around: &UiSurroundings) -> Vec2 {
        let (spec, unit) = (self.size_spec, self.size_spec.text_size);
        let is_alone = matches!(spec.slot, PlacedBy::Docked) && !spec.has_layout;
        let is_fixed = around.machine.is_none() && (is_alone || spec.slot == PlacedBy::MenuRow);
        let mut words = || {
            if is_fixed {
                0.0
            } else {
                self.text_size(None, around).x
            }
        };
        let at_least = |width: f32| {
            if is_alone {
                width.max(10.0 * unit)
            } else {
                width
            }
        };
        let width = match spec.kind {
            WidgetKind::Label => {
                let width = known.unwrap_or(most.max(4.0 * unit).min(WIDEST_LABEL * unit));
                return self.text_size(Some(width), around);
            }
            WidgetKind::Image => return known.map_or(spec.natural, |it| vec2(it, spec.natural.y)),
            WidgetKind::Bar => return vec2(10.0, 0.7) * unit,
            WidgetKind::List => {
                return vec2(
                    16.0 * unit,
                    6.0 * (spec.natural.y + spec.gap()) - spec.gap(),
                );
            }
            WidgetKind::Button => at_least(words() + 1.8 * unit),
            WidgetKind::Toggle | WidgetKind::Radio => at_least(words() + 4.2 * unit),
            WidgetKind::Slider | WidgetKind::Rebind | WidgetKind::DropDown => {
                (16.0 * unit).max(words() / 0.45 + 2.4 * unit)
            }
            WidgetKind::TextField => 14.0 * unit,
            _ => return Vec2::ZERO,
        };
        vec2(width, unit * ROW_HEIGHT)
    }
}
