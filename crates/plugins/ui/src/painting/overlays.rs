//! What is drawn over all widgets: a drop-down's list, what is being dragged, and a tooltip.

use glam::{Vec2, vec2};
use quadrille_draw::{Draw, DrawState};
use quadrille_draw_list::{Color, Depth};

use super::attention::{Fades, PlayerAttention};
use super::brush::UiBrush;
use super::{Inherited, UiPicture};
use quadrille_widgets::layout::{PlacedWidget, UiRect};
use quadrille_widgets::style::{Look, faded};
use quadrille_widgets::widgets::{Widget, WidgetKind, Worded};

/// How long the player must rest on a widget for its tooltip.
const TOOLTIP_SECONDS: f64 = 0.5;
/// In sizes of its text.
const WIDEST_TOOLTIP: f32 = 18.0;

fn on_top<'a, 'w>(draw: &'a mut Draw<'w>, look: Look, zoom: f32) -> UiBrush<'a, 'w> {
    let state = DrawState {
        depth: Depth::over_layer(i32::MAX),
        is_on_screen: true,
        ..DrawState::DEFAULT
    };
    UiBrush {
        draw,
        state,
        look,
        zoom,
        measure: None,
    }
}

impl UiPicture<'_> {
    pub(super) fn paint_overlays(&self, draw: &mut Draw, fades: &mut Fades) {
        for player in &self.attention.players {
            self.paint_popup(draw, player);
            self.paint_carried(draw, player);
        }
        let resting = self
            .attention
            .players
            .iter()
            .find_map(|it| self.with_tooltip(it));
        if fades.resting_on(resting.map(|it| it.entity)).max(self.rest) >= TOOLTIP_SECONDS {
            resting.inspect(|it| self.paint_tooltip(draw, it));
        }
    }

    /// A panel that hides what is under it.
    fn popup_look(&self, style: &str) -> Look {
        let rest = self.plain_look(WidgetKind::Panel, style);
        match self.easel.shared.styles.rules.contains_key(style) || rest.skin.is_some() {
            true => rest,
            false => Look {
                color: rest.color.with_alpha(255),
                radius: self.theme.radius,
                ..rest
            },
        }
    }

    fn paint_popup(&self, draw: &mut Draw, player: &PlayerAttention) -> Option<()> {
        let open = player.hand?.open?;
        let (placed, (popup, _)) = (
            player.focus.find(open.drop_down)?,
            player
                .focus
                .popup(open.drop_down, &self.easel.widgets, draw.view())?,
        );
        let Widget::DropDown(own) = self.easel.widgets.get(open.drop_down) else {
            return None;
        };
        let mut brush = on_top(draw, self.popup_look("popup"), placed.zoom);
        let look = brush.look;
        brush.background(popup.rect);
        for (row, (index, option)) in own
            .options
            .iter()
            .enumerate()
            .skip(open.first)
            .take(popup.shown)
            .enumerate()
        {
            if index == open.highlighted {
                brush.fill(
                    popup.row(row).inset(Vec2::splat(2.0 * placed.zoom)),
                    faded(look.accent, 70),
                );
            }
            let color = if index == own.selected {
                look.accent
            } else {
                look.text_color
            };
            brush.caption(
                option.into(),
                placed.unit,
                popup.row(row),
                placed.is_mirrored,
                color,
            );
        }
        let share = |count: usize| popup.rect.size.y * count as f32 / own.options.len() as f32;
        let bar = popup.rect.between(
            popup.rect.size.x - 6.0 * placed.zoom,
            popup.rect.size.x - 2.0 * placed.zoom,
            placed.is_mirrored,
        );
        let thumb = bar.top(share(open.first + popup.shown));
        (popup.shown < own.options.len()).then(|| {
            brush.fill(
                UiRect::new(thumb.corner, bar.size.with_y(share(popup.shown))),
                faded(look.text_color, 110),
            )
        })
    }

    /// It follows the pointer that holds it, or else hangs beside the focus.
    fn paint_carried(&self, draw: &mut Draw, player: &PlayerAttention) -> Option<()> {
        let hand = player.hand?;
        let start = self
            .all
            .iter()
            .position(|it| Some(it.entity) == hand.carried)?;
        let inside = self.all[start + 1..]
            .iter()
            .take_while(|it| it.parent >= Some(start))
            .count();
        let rect = self.all[start].rect;
        let beside_focus = player
            .focus
            .current
            .map(|it| it.rect.middle() + rect.size.min_element() * 0.3);
        let at = player
            .pointer
            .filter(|_| hand.press.is_some())
            .or(beside_focus)?;
        let outer = Inherited {
            tint: Color::WHITE.with_alpha(215),
            scale: 1.0,
            shift: at - rect.middle(),
        };
        self.paint_range(draw, start..start + 1 + inside, outer, None);
        Some(())
    }

    /// The widget with a tooltip that is under a player's pointer, or else has their focus.
    fn with_tooltip<'a>(&self, player: &PlayerAttention<'a>) -> Option<&'a PlacedWidget> {
        let (focus, tooltips) = (&player.focus, &self.easel.widgets.tooltips);
        if tooltips.is_empty()
            || player
                .hand
                .is_some_and(|it| it.open.is_some() || it.carried.is_some())
        {
            return None;
        }
        let has_one = |it: &&PlacedWidget| it.scope == focus.scope && tooltips.contains(it.entity);
        let under = player.pointer.and_then(|pointer| {
            focus
                .all
                .iter()
                .filter(has_one)
                .rfind(|it| it.contains(pointer))
        });
        // A pointer that was left on something else does not count.
        let is_left = |it: &&PlacedWidget| {
            it.is_interactive
                && focus
                    .current
                    .is_some_and(|current| current.entity != it.entity)
        };
        under
            .filter(|it| !is_left(it))
            .or(focus.current.filter(has_one))
    }

    fn paint_tooltip(&self, draw: &mut Draw, placed: &PlacedWidget) {
        let (Some(tooltip), view) = (self.easel.widgets.tooltips.get(placed.entity), draw.view())
        else {
            return;
        };
        let mut brush = on_top(draw, self.popup_look("tooltip"), placed.zoom);
        let mut text = brush.text(
            tooltip.saying(),
            brush.look.text_size * 0.8,
            f32::from(placed.is_mirrored),
        );
        text.wrap = true;
        let padding = vec2(0.6, 0.35) * text.size;
        let Some(size) = self.easel.measure.size(
            &text,
            Some((WIDEST_TOOLTIP * text.size).min(view.x - 2.0 * padding.x)),
        ) else {
            return;
        };
        let (size, target) = (size + 1.0 + 2.0 * padding, placed.visible());
        let reach = (target.size.y + size.y) / 2.0 + 4.0;
        let is_above = target.middle().y + reach + size.y / 2.0 <= view.y;
        let middle = target.middle() + Vec2::Y * if is_above { reach } else { -reach };
        let rect = UiRect::about(middle.min(view - size / 2.0).max(size / 2.0), size);
        brush.background(rect);
        brush.write(&text, rect.inset(padding), brush.look.text_color);
    }
}
