//! Input handling: turns each player's mouse, keyboard and gamepad into selections, clicks and
//! slider changes.

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_input::{Bindings, Input, Key, PlayerInput};
use quadrille_runtime::{Saves, Time};

use crate::focus::Focus;
use crate::layout::{PlacedWidget, Ui, Widget};
use crate::widgets::{Menu, Slider};

/// Up, down, left and right.
const DIRECTION_KEYS: [[Key; 4]; 4] = [
    [Key::Up, Key::W, Key::PadUp, Key::LeftStickUp],
    [Key::Down, Key::S, Key::PadDown, Key::LeftStickDown],
    [Key::Left, Key::A, Key::PadLeft, Key::LeftStickLeft],
    [Key::Right, Key::D, Key::PadRight, Key::LeftStickRight],
];
const ACCEPT: [Key; 4] = [Key::Enter, Key::NumpadEnter, Key::Space, Key::PadSouth];

/// The seconds until a held key repeats, and between repeats.
const REPEAT: [f64; 2] = [0.4, 0.1];
/// Without a pointer only the order of widgets matters, and any view gives that.
const ANY_VIEW: Vec2 = Vec2::new(800.0, 600.0);

/// A [`Button`](crate::Button) was clicked, or accepted with a key.
#[event(name = "quadrille:clicked")]
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clicked {
    /// The button.
    pub button: Entity,
    /// By whom.
    pub player: usize,
}

impl Clicked {
    /// One for a test to send, by player 0.
    pub const fn new(button: Entity) -> Self {
        Self { button, player: 0 }
    }
}

/// A player changed a [`Slider`]'s value.
#[event(name = "quadrille:adjusted")]
#[derive(Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Adjusted {
    /// The slider.
    pub slider: Entity,
    /// Its new value.
    pub value: f32,
    /// By whom.
    pub player: usize,
}

impl Adjusted {
    /// One for a test to send, by player 0. Sending it does not move the slider.
    pub const fn new(slider: Entity, value: f32) -> Self {
        Self {
            slider,
            value,
            player: 0,
        }
    }
}

/// What is remembered of one player between ticks.
#[data]
#[derive(Default)]
pub(crate) struct Hand {
    /// The pointer on the screen, and the screen's size.
    pointer: Option<(Vec2, Vec2)>,
    dragged: Option<Entity>,
    /// One of `DIRECTION_KEYS`, and the ticks for which it has been held.
    held: Option<(usize, u32)>,
}

/// What a player's input does to a widget. It is applied once the layout is no longer borrowed.
enum UiAction {
    Select { menu: Entity, row: usize },
    Click(Entity),
    Adjust(Entity, f32),
    Rebind(usize, String),
}

type Values<'w> = (Query<'w, &'static mut Menu>, Query<'w, &'static mut Slider>);

pub(crate) fn work(
    mut ui: Either<Ui, Values>,
    (input, time, saves): (Res<Input>, Res<Time>, Option<Res<Saves>>),
    mut hands: Local<Vec<Hand>>,
    mut bindings: ResMut<Bindings>,
    (mut clicks, mut adjustments): (EventWriter<Clicked>, EventWriter<Adjusted>),
) {
    if ui.first().is_empty() {
        if !hands.is_empty() {
            hands.clear();
        }
        return;
    }
    // A save has each pointer where it was then. Forget those, or a mouse at rest would seem to
    // have moved.
    if saves.is_some_and(|saves| saves.has_loaded()) {
        hands.clear();
    }
    hands.resize_with(input.players().len(), Hand::default);
    for (player, (input, hand)) in input.players().iter().zip(hands.iter_mut()).enumerate() {
        let ui_actions = {
            let ui = ui.first();
            let all = ui.arrange(input.view().unwrap_or(ANY_VIEW));
            hand.ui_actions(input, Focus::among(&all), time.rate())
        };
        let (mut menus, mut sliders) = ui.second();
        for ui_action in ui_actions {
            match ui_action {
                UiAction::Select { menu, row } => {
                    if let Some(menu) = menus.get_mut(menu) {
                        menu.selected = row;
                    }
                }
                UiAction::Click(button) => clicks.send(Clicked { button, player }),
                UiAction::Adjust(slider, value) => {
                    if let Some(slider) = sliders.get_mut(slider) {
                        slider.value = value;
                    }
                    adjustments.send(Adjusted {
                        slider,
                        value,
                        player,
                    });
                }
                UiAction::Rebind(whose, action) if bindings.is_local(player) => {
                    if let Err(error) = bindings.listen(whose, action) {
                        tracing::warn!("a `rebind` row cannot work: {error}");
                    }
                }
                UiAction::Rebind(..) => {}
            }
        }
    }
}

impl Hand {
    fn ui_actions(&mut self, input: &PlayerInput, mut focus: Focus, rate: f64) -> Vec<UiAction> {
        let was_selected = focus.selected.and_then(|it| it.row);
        let by_mouse = self.use_mouse(input, &mut focus);
        let by_keys = self.use_keys(input, &mut focus, rate);
        let row = (focus.selected.and_then(|it| it.row)).filter(|&row| Some(row) != was_selected);
        let select = (focus.menu.zip(row)).map(|(menu, row)| UiAction::Select { menu, row });
        Vec::from_iter(select.into_iter().chain(by_mouse.or(by_keys)))
    }

    fn use_mouse(&mut self, input: &PlayerInput, focus: &mut Focus) -> Option<UiAction> {
        let (pointer, is_click) = (input.screen_pointer(), input.pressed(Key::MouseLeft));
        let before = std::mem::replace(&mut self.pointer, pointer.zip(input.view()));
        // A menu or a window that opens or is resized under the pointer has not moved it.
        let has_moved = (before.zip(self.pointer))
            .is_some_and(|((was, old_view), (is, view))| was != is && old_view == view);
        self.dragged
            .take_if(|_| is_click || !input.held(Key::MouseLeft));
        let pointer = pointer?;
        let target = match self.dragged {
            Some(dragged) => *focus.widgets.iter().find(|it| it.entity == dragged)?,
            None => focus.under(pointer)?,
        };
        // A pointer at rest must not fight the keys for the selection.
        if target.row.is_some() && (has_moved || is_click) {
            focus.selected = Some(target);
        }
        let Widget::Slider(slider) = target.widget else {
            return is_click.then(|| accept(&target))?;
        };
        let (left, right) = target.track(slider);
        if is_click && pointer.x >= left - target.size.y * 0.45 {
            self.dragged = Some(target.entity);
        }
        let value = self
            .dragged
            .map(|_| slider.value_at((pointer.x - left) / (right - left)))?;
        adjust(&target, slider, value)
    }

    fn use_keys(&mut self, input: &PlayerInput, focus: &mut Focus, rate: f64) -> Option<UiAction> {
        let any_pressed = |keys: &[Key]| keys.iter().any(|&key| input.pressed(key));
        let direction = self.direction(input, focus.menu.is_some(), rate);
        if let Some(direction @ (0 | 1)) = direction {
            focus.selected = focus.beside_selected(direction == 1);
        }
        let has_shortcut_pressed =
            |it: &&PlacedWidget| matches!(it.widget, Widget::Button(b) if any_pressed(&b.keys));
        if let Some(button) = focus.widgets.iter().rfind(has_shortcut_pressed) {
            return accept(button);
        }
        let selected = focus.selected?;
        match (selected.widget, direction) {
            (Widget::Slider(slider), Some(2)) => adjust(&selected, slider, slider.nudged(-1.0)),
            (Widget::Slider(slider), Some(3)) => adjust(&selected, slider, slider.nudged(1.0)),
            _ => any_pressed(&ACCEPT).then(|| accept(&selected))?,
        }
    }

    /// The direction that was pressed or repeats now, as an index into `DIRECTION_KEYS`. A key that
    /// was held before the menu opened does not repeat.
    fn direction(&mut self, input: &PlayerInput, has_menu: bool, rate: f64) -> Option<usize> {
        let pressed =
            (DIRECTION_KEYS.iter()).position(|keys| keys.iter().any(|&key| input.pressed(key)));
        let goes_on = |(direction, ticks): (usize, u32)| {
            let is_held = DIRECTION_KEYS
                .get(direction)?
                .iter()
                .any(|&key| input.held(key));
            is_held.then_some((direction, ticks.saturating_add(1)))
        };
        self.held = (pressed
            .map(|direction| (direction, 0))
            .or(self.held.and_then(goes_on)))
        .filter(|_| has_menu);
        let (direction, ticks) = self.held?;
        let [wait, period] = REPEAT.map(|seconds| ((seconds * rate).round() as u32).max(1));
        (ticks == 0 || ticks >= wait && (ticks - wait).is_multiple_of(period)).then_some(direction)
    }
}

fn accept(placed: &PlacedWidget) -> Option<UiAction> {
    match placed.widget {
        Widget::Button(_) => Some(UiAction::Click(placed.entity)),
        Widget::Rebind(rebind) => Some(UiAction::Rebind(rebind.player, rebind.action.clone())),
        _ => None,
    }
}

fn adjust(placed: &PlacedWidget, slider: &Slider, value: f32) -> Option<UiAction> {
    (value != slider.value && value.is_finite()).then_some(UiAction::Adjust(placed.entity, value))
}
