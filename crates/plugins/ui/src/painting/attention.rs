//! Which widgets are hovered, focused, pressed and so on, and how far each has faded into that.

use glam::Vec2;
use quadrille_draw_list::Color;
use quadrille_ecs::{Entity, resource};
use rustc_hash::FxHashMap;

use crate::working::{Focus, Hand};
use quadrille_widgets::layout::PlacedWidget;
use quadrille_widgets::style::StateWeights;
use quadrille_widgets::widgets::{Widget, Widgets};

const OTHER_PLAYERS: [Color; 3] = [
    Color::rgb(255, 170, 70),
    Color::rgb(140, 230, 90),
    Color::rgb(255, 120, 200),
];

/// What one player is at.
pub(super) struct PlayerAttention<'a> {
    pub focus: Focus<'a>,
    pub hand: Option<&'a Hand>,
    pub pointer: Option<Vec2>,
    hovered: Option<Entity>,
}

pub(super) struct Attention<'a> {
    pub players: Vec<PlayerAttention<'a>>,
    widgets: &'a Widgets<'a>,
}

impl<'a> Attention<'a> {
    pub fn of(
        all: &'a [PlacedWidget],
        widgets: &'a Widgets<'a>,
        hands: &'a [Hand],
        pointers: Vec<Option<Vec2>>,
    ) -> Self {
        let of_player = |player| {
            let (hand, pointer): (Option<&Hand>, _) =
                (hands.get(player), pointers.get(player).copied().flatten());
            let focus = Focus::of(all, widgets, player, hand.map_or(&[], |it| &it.focus));
            let hovered = match hand {
                Some(Hand { open: Some(_), .. }) => None,
                Some(&Hand {
                    carried: Some(dragged),
                    press: Some(_),
                    ..
                }) => pointer.and_then(|it| focus.drop_target(focus.hit(it)?, dragged, widgets)),
                Some(&Hand {
                    carried: Some(dragged),
                    ..
                }) => focus
                    .current
                    .and_then(|it| focus.drop_target(it, dragged, widgets)),
                // Where the pointer moves the focus, only the focus is shown, or two things would seem chosen.
                _ => pointer
                    .and_then(|it| focus.under(it))
                    .filter(|it| it.scope.is_none() || !it.takes_focus),
            };
            PlayerAttention {
                hovered: hovered.map(|it| it.entity),
                focus,
                hand,
                pointer,
            }
        };
        Self {
            players: (0..pointers.len().max(1)).map(of_player).collect(),
            widgets,
        }
    }

    /// The first player's focus has the accent, and each other's a colour of their own.
    pub fn color_of_focus(&self, placed: &PlacedWidget) -> Option<Color> {
        let is_on_it = |it: &PlayerAttention| {
            it.focus
                .current
                .is_some_and(|it| it.entity == placed.entity)
        };
        let player = self
            .players
            .iter()
            .position(is_on_it)
            .filter(|_| placed.player.is_none())?;
        OTHER_PLAYERS.get(player.checked_sub(1)?).copied()
    }

    /// In the order of `WidgetState`.
    pub fn states_of(&self, placed: &PlacedWidget) -> [bool; 5] {
        let own = Some(placed.entity);
        let any = |holds: &dyn Fn(&PlayerAttention) -> bool| self.players.iter().any(holds);
        let is_pressed = |hand: &Hand| {
            hand.carried == own
                || hand
                    .press
                    .is_some_and(|it| it.target == own && !it.has_moved)
        };
        let is_on = match self.widgets.get(placed.entity) {
            Widget::Toggle(toggle) => toggle.on,
            Widget::Radio(radio) => radio.on,
            _ => (placed.scroller.filter(|_| placed.scroller == placed.parent)).is_some_and(|list| {
                let list = self.widgets.get(self.players[0].focus.all[list].entity);
                matches!(list, Widget::List(list) if list.selected.is_some() && list.selected == self.widgets.extras(placed.entity).list_row)
            }),
        };
        [
            any(&|it| it.hovered == own),
            any(&|it| it.focus.current.map(|it| it.entity) == own),
            any(&|it| it.hand.is_some_and(is_pressed)),
            is_on,
            placed.is_disabled,
        ]
    }
}

/// What one world's widgets looked like in the last picture.
#[resource(name = "quadrille:ui_fades", transient)]
#[derive(Default)]
pub(crate) struct Fades {
    now: f64,
    delta: f32,
    /// Those in this picture so far, and in the last.
    weights: [FxHashMap<Entity, StateWeights>; 2],
    /// The widget whose tooltip is due, and since when.
    resting: Option<(Entity, f64)>,
}

impl Fades {
    pub(super) fn begin(&mut self, now: f64) {
        self.delta = (now - std::mem::replace(&mut self.now, now)) as f32;
        self.weights.reverse();
        self.weights[0].clear();
    }

    /// A widget that was not in the last picture is in its states at once.
    pub(super) fn towards(
        &mut self,
        widget: Entity,
        states: [bool; 5],
        seconds: f32,
    ) -> StateWeights {
        let mut weights = states.map(f32::from);
        if let Some(before) = self.weights[1].get(&widget).filter(|_| seconds > 0.0) {
            let step = (self.delta / seconds).max(0.0);
            weights =
                std::array::from_fn(|it| weights[it].clamp(before[it] - step, before[it] + step));
        }
        self.weights[0].insert(widget, weights);
        weights
    }

    /// Notes what the player rests on, and returns for how many seconds they have.
    pub(super) fn resting_on(&mut self, widget: Option<Entity>) -> f64 {
        if self.resting.map(|it| it.0) != widget {
            self.resting = widget.map(|it| (it, self.now));
        }
        self.resting.map_or(0.0, |it| self.now - it.1)
    }
}
