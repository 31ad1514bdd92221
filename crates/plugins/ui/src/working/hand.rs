//! What is remembered of one player, and what their input can do to a widget.

use glam::Vec2;
use quadrille_ecs::{Entity, data};
use quadrille_input::{Key, PlayerInput};

use super::focus::Focus;
use quadrille_widgets::layout::PlacedWidget;
use quadrille_widgets::widgets::{Slider, Widget, Widgets};

/// What is remembered of one player between two inputs. In the simulation it is saved.
#[data]
#[derive(Default)]
pub(crate) struct Hand {
    /// The pointer on the screen, and the screen's size.
    pub pointer: Option<(Vec2, Vec2)>,
    /// The slider or the text field that the pointer holds.
    pub dragged: Option<Entity>,
    /// One of the directions, and the ticks for which it has been held.
    pub held: Option<(usize, u32)>,
    /// In each menu or dialog, what has their focus, unless that is a menu's selected row.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub focus: Vec<Entity>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub press: Option<Press>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub open: Option<OpenList>,
    /// What they have picked up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub carried: Option<Entity>,
}

/// The pointer has gone down, and what comes of that depends on whether it moves.
#[data]
#[derive(Copy)]
pub(crate) struct Press {
    pub target: Option<Entity>,
    pub at: Vec2,
    /// What a drag would scroll: how far it had scrolled, and how far it goes for each unit that the pointer does.
    pub scroller: Option<(Entity, Vec2, Vec2)>,
    pub has_moved: bool,
}

/// A drop-down that is open.
#[data]
#[derive(Copy)]
pub(crate) struct OpenList {
    pub drop_down: Entity,
    pub highlighted: usize,
    /// The first option in view.
    pub first: usize,
}

/// What a player's input does to a widget. It is applied once the layout is no longer borrowed.
#[derive(Clone)]
pub(crate) enum UiChange {
    Select {
        menu: Entity,
        row: usize,
    },
    Focused(Entity),
    /// Clicks a button, switches a toggle or a radio button, or starts to rebind a key.
    Activate(Entity),
    Adjust(Entity, f32),
    Choose(Entity, usize),
    ScrollTo(Entity, Vec2),
    Drop {
        dragged: Entity,
        target: Entity,
    },
    /// Puts the focused text field's caret at an x of the screen, or with `true` selects up to there.
    Point(f32, bool),
    /// Asks for a text field's on-screen keyboard.
    Keyboard(Entity),
}

/// One input of one player, and what comes of it.
pub(super) struct Turn<'a> {
    pub hand: &'a mut Hand,
    pub widgets: &'a Widgets<'a>,
    pub focus: Focus<'a>,
    pub input: &'a PlayerInput,
    /// Whether the input presses the action of a name.
    pub presses_action: &'a dyn Fn(&str) -> bool,
    /// The pointer in screen space, and that space's size.
    pub pointer: Option<Vec2>,
    pub view: Vec2,
    pub is_local: bool,
    pub is_touch: bool,
    /// The ticks that have passed since the last input, and how many make a second.
    pub ticks: (u32, f64),
    pub changes: Vec<UiChange>,
    /// Whether a widget had a use for the input.
    pub is_used: bool,
    /// Whether a widget has been worked, which one input does only once.
    pub has_acted: bool,
}

impl<'a> Turn<'a> {
    pub fn play(&mut self) {
        let focus = &self.focus;
        self.hand
            .focus
            .retain(|&it| self.widgets.docks.contains(it));
        self.hand
            .open
            .take_if(|it| focus.find(it.drop_down).is_none());
        self.hand.carried.take_if(|it| focus.find(*it).is_none());
        let before = self.focus.current.copied();
        self.use_pointer();
        self.use_keys();
        if let Some(now) = self
            .focus
            .current
            .filter(|now| before.is_none_or(|it| it.entity != now.entity))
        {
            self.keep_focus(now);
        }
    }

    fn keep_focus(&mut self, now: &PlacedWidget) {
        let focus = &self.focus;
        self.hand.focus.retain(|&it| {
            !focus
                .all
                .iter()
                .any(|other| other.entity == it && other.scope == focus.scope)
        });
        match now.row.zip(focus.scope) {
            Some((row, menu)) => self.changes.insert(
                0,
                UiChange::Select {
                    menu: focus.all[menu].entity,
                    row,
                },
            ),
            None => self.hand.focus.push(now.entity),
        }
        self.changes.push(UiChange::Focused(now.entity));
    }

    pub fn is_pressed(&self, keys: &[Key]) -> bool {
        keys.iter().any(|&key| self.input.pressed(key))
    }

    pub fn act(&mut self, change: UiChange) {
        self.is_used = true;
        if !std::mem::replace(&mut self.has_acted, true) {
            self.changes.push(change);
        }
    }

    pub fn adjust(&mut self, placed: &PlacedWidget, slider: &Slider, value: f32) {
        self.is_used = true;
        if value != slider.value && value.is_finite() {
            self.act(UiChange::Adjust(placed.entity, value));
        }
    }

    /// Does what a click or Enter does.
    pub fn activate(&mut self, placed: &PlacedWidget) {
        match self.widgets.get(placed.entity) {
            Widget::Slider(_) | Widget::Tabs(_) | Widget::TextField(_) => {}
            Widget::DropDown(own) if own.options.is_empty() => {}
            Widget::DropDown(own) => {
                let highlighted = own.selected.min(own.options.len() - 1);
                self.hand.open = Some(OpenList {
                    drop_down: placed.entity,
                    highlighted,
                    first: 0,
                });
                self.highlight(highlighted);
                (self.is_used, self.has_acted) = (true, true);
            }
            _ => self.act(UiChange::Activate(placed.entity)),
        }
    }

    /// Highlights an option of the open drop-down, and brings it into view.
    pub fn highlight(&mut self, option: usize) {
        let popup = self
            .hand
            .open
            .and_then(|open| self.focus.popup(open.drop_down, self.widgets, self.view));
        if let Some((open, (popup, count))) = self.hand.open.as_mut().zip(popup) {
            open.highlighted = option.min(count - 1);
            open.first = open.first.clamp(
                (open.highlighted + 1).saturating_sub(popup.shown),
                open.highlighted,
            );
        }
    }

    /// Puts down what is carried: on this widget or one that it is in, if any takes it.
    pub fn put_down(&mut self, on: Option<&'a PlacedWidget>) {
        self.is_used = true;
        let Some(dragged) = self.hand.carried.take() else {
            return;
        };
        if let Some(target) = on.and_then(|it| self.focus.drop_target(it, dragged, self.widgets)) {
            self.act(UiChange::Drop {
                dragged,
                target: target.entity,
            });
        }
    }
}
