//! Works the simulation's widgets, by a tick's recorded input.

use std::sync::{Mutex, PoisonError};

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_input::Input;
use quadrille_runtime::{Saves, Time};

use super::applying::apply;
use super::focus::Focus;
use super::hand::{Hand, Turn, UiChange};
use quadrille_widgets::layout::{UiArrangement, UiSurroundings};
use quadrille_widgets::style::Theme;
use quadrille_widgets::widgets::{Menu, Slider, Widgets};

/// Any view gives the order of the widgets, for a player who has no pointer.
const ANY_VIEW: Vec2 = Vec2::new(800.0, 600.0);
/// Each player may have a screen of another size.
const MOST_VIEWS: usize = 8;

/// The simulation's layouts, for the sizes of screen that were last asked for.
#[resource(name = "quadrille:ui_layouts", transient)]
#[derive(Default)]
pub struct TickLayouts(Mutex<Vec<UiArrangement>>);

impl TickLayouts {
    pub(crate) fn with<T>(
        &self,
        widgets: &Widgets,
        view: Vec2,
        theme: Theme,
        read: impl FnOnce(&UiArrangement) -> T,
    ) -> T {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let place = all
            .iter()
            .position(|it| it.view == view)
            .or((all.len() == MOST_VIEWS).then_some(0));
        let arrangement = place.map(|place| all.remove(place)).unwrap_or_default();
        let arrangement = all.push_mut(arrangement);
        arrangement.update(
            widgets,
            &UiSurroundings {
                view,
                theme,
                machine: None,
            },
        );
        read(arrangement)
    }
}

#[resource(name = "quadrille:tick_ui", transient)]
#[derive(Default)]
pub(crate) struct TickUi {
    /// What the next system of this tick is to carry out, each with its player.
    requests: Vec<(usize, UiChange)>,
    /// A copy of the players' hands, for drawing.
    pub hands: Vec<Hand>,
}

type Values<'w> = (Query<'w, &'static mut Menu>, Query<'w, &'static mut Slider>);

pub(crate) fn work(
    mut ui: Either<Widgets, Values>,
    (input, time, saves): (Res<Input>, Res<Time>, Option<Res<Saves>>),
    mut hands: Local<Vec<Hand>>,
    (theme, layouts, mut shown): (Option<Res<Theme>>, Res<TickLayouts>, ResMut<TickUi>),
) {
    // A save has each pointer where it was then. Forget those, or a mouse at rest would seem to have moved.
    let is_empty = ui.first().docks.is_empty();
    if !hands.is_empty() && (is_empty || saves.is_some_and(|saves| saves.has_loaded())) {
        hands.clear();
    }
    if is_empty {
        return;
    }
    hands.resize_with(input.players().len(), Hand::default);
    for (player, (input, hand)) in input.players().iter().zip(hands.iter_mut()).enumerate() {
        let (widgets, view) = (ui.first(), input.view().unwrap_or(ANY_VIEW));
        let changes = layouts.with(
            &widgets,
            view,
            theme.as_deref().copied().unwrap_or_default(),
            |arrangement| {
                let mut turn = Turn {
                    focus: Focus::of(&arrangement.placed, &widgets, player, &hand.focus),
                    hand,
                    widgets: &widgets,
                    input,
                    presses_action: &|action| input.pressed(action),
                    pointer: input.screen_pointer(),
                    view,
                    is_local: false,
                    is_touch: !input.touches().is_empty(),
                    ticks: (1, time.rate()),
                    changes: Vec::new(),
                    is_used: false,
                    has_acted: false,
                };
                turn.play();
                turn.changes
            },
        );
        // The next player goes on from these at once.
        let (mut menus, mut sliders) = ui.second();
        for change in changes {
            match change {
                UiChange::Select { menu, row } => menus
                    .get_mut(menu)
                    .into_iter()
                    .for_each(|it| it.selected = row),
                UiChange::Adjust(slider, value) => sliders
                    .get_mut(slider)
                    .into_iter()
                    .for_each(|it| it.value = value),
                _ => {}
            }
            shown.requests.push((player, change));
        }
    }
    shown.hands.clone_from(&hands);
}

pub(crate) fn has_requests(shown: Res<TickUi>) -> bool {
    !shown.requests.is_empty()
}

pub(crate) fn apply_requests(world: &mut World) -> Result {
    for (player, change) in std::mem::take(&mut world.resource_mut::<TickUi>()?.requests) {
        apply(world, player, change);
    }
    Ok(())
}
