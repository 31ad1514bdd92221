//! What the devices report, one thing at a time, for this machine's own widgets. They see each press before a tick
//! does, and may keep it. The rest is gathered into the local world's `Input`.

use std::collections::VecDeque;

use glam::Vec2;
use quadrille_ecs::{Map, Set};

use super::{Controls, Pointer, Switch, apply, put};
use crate::action::{ControlState, MAX_LOCAL_PLAYERS};
use crate::bindings::Bindings;
use crate::key::Key;
use crate::player::{Input, PlayerInput};
use crate::touch::TouchPhase;

/// Past this many unread reports, the oldest are dropped.
const MAX_REPORTS: usize = 4096;

/// What a player types, as the keyboard's layout or an input method has it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Typed {
    /// Finished text.
    Text(String),
    /// All that an input method has so far. It replaces the last, and is empty when that is over.
    Composing(String),
    /// The shortcut for selecting everything.
    SelectAll,
    /// The shortcut for copying.
    Copy,
    /// The shortcut for cutting.
    Cut,
    /// The shortcut for pasting.
    Paste,
    /// The system repeats a key that is held.
    Repeat(Key),
}

impl Typed {
    /// What Control or Command does with the key that the layout gives this letter.
    pub fn shortcut(letter: &str) -> Option<Self> {
        let shortcuts = [
            ("a", Self::SelectAll),
            ("c", Self::Copy),
            ("x", Self::Cut),
            ("v", Self::Paste),
        ];
        let found = shortcuts
            .into_iter()
            .find(|it| it.0.eq_ignore_ascii_case(letter));
        found.map(|it| it.1)
    }
}

/// One thing that a player has done, from [`Controls::next_step`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InputStep {
    /// Which of the players at this machine did it.
    pub player: usize,
    /// Has at most one press or release. Its pointer is in the window's logical pixels.
    pub input: PlayerInput,
    /// What was typed, if that is what this is.
    pub typed: Option<Typed>,
    /// Whether the pointer and its left button are a finger.
    pub is_touch: bool,
}

#[derive(Debug)]
pub(super) enum Report {
    Change {
        serial: u64,
        switch: Switch,
        down: bool,
    },
    Pointer(Option<Pointer>),
    Wheel(Vec2),
    Finger {
        id: u64,
        is_new: bool,
        at: Pointer,
    },
    Lift(u64, TouchPhase),
    FingersLost,
    Typed(Typed),
}

#[derive(Debug, Default)]
pub(super) struct Journal {
    is_kept: bool,
    /// How many presses and releases there have been.
    pub serial: u64,
    unread: VecDeque<Report>,
    /// What the last step was made of, until it has been kept or passed on.
    offered: Option<Report>,
    /// The rest is as of the last step. This has the keys that widgets have kept, too.
    down: Set<Switch>,
    pointer: Option<Pointer>,
    /// The finger that is the pointer, and whether a widget has kept it.
    finger: Option<(u64, bool)>,
    /// What has been passed on, for the local world's `Input`.
    passed: Map<Switch, ControlState>,
    wheel: Vec2,
    /// For each device's number, whether its last press was on a gamepad.
    uses_gamepad: [bool; MAX_LOCAL_PLAYERS],
    caret: Option<[Vec2; 2]>,
    is_keyboard_split: bool,
}

const LEFT_BUTTON: Switch = Switch::Key(0, Key::MouseLeft);

impl Journal {
    pub fn add(&mut self, report: Report) {
        if !self.is_kept {
            return;
        }
        // Of several moves in a row, only the last matters.
        let is_replaced =
            |last: &mut Report| matches!((last, &report), (Report::Pointer(_), Report::Pointer(_)));
        self.unread.pop_back_if(is_replaced);
        if self.unread.len() == MAX_REPORTS {
            self.unread.pop_front();
        }
        self.unread.push_back(report);
    }

    pub fn add_change(&mut self, switch: Switch, down: bool) {
        self.serial += 1;
        if let (Switch::Key(device, key), true) = (switch, down) {
            self.uses_gamepad[device % MAX_LOCAL_PLAYERS] = key.is_gamepad();
        }
        self.add(Report::Change {
            serial: self.serial,
            switch,
            down,
        });
    }

    fn pass(&mut self, switch: Switch, down: bool) {
        let state = self.passed.entry(switch).or_default();
        state.pressed |= down;
        state.released |= !down && state.held;
        state.held = down;
    }

    /// Takes a report in. Returns the press or release that it is, if it is news to the widgets.
    fn follow(&mut self, report: &Report) -> Option<Option<(Switch, bool)>> {
        let is_pointer = |id| self.finger.is_some_and(|finger| finger.0 == id);
        Some(match *report {
            Report::Change { switch, down, .. } => Some((switch, down)),
            Report::Pointer(_) if self.finger.is_some() => return None,
            Report::Pointer(pointer) => {
                self.pointer = pointer;
                None
            }
            // A thumb that rests on a stick must not keep another finger from a button.
            Report::Finger {
                id,
                is_new: true,
                at,
            } if self.finger.is_none_or(|finger| !finger.1) => {
                (self.finger, self.pointer) = (Some((id, false)), Some(at));
                Some((LEFT_BUTTON, true))
            }
            Report::Finger { id, at, .. } if is_pointer(id) => {
                self.pointer = Some(at);
                None
            }
            Report::Lift(id, phase) if is_pointer(id) => {
                self.pointer.take_if(|_| phase == TouchPhase::Cancelled);
                Some((LEFT_BUTTON, false))
            }
            Report::FingersLost if self.finger.is_some() => {
                self.pointer = None;
                Some((LEFT_BUTTON, false))
            }
            Report::Finger { .. } | Report::Lift(..) | Report::FingersLost => return None,
            Report::Wheel(_) | Report::Typed(_) => None,
        })
    }

    /// The keys that a player holds, and for the first the pointer.
    fn held(&self, player: usize, bindings: &Bindings) -> PlayerInput {
        let mut input = PlayerInput::default();
        for &switch in &self.down {
            if let Switch::Key(_, key) = switch {
                input
                    .held
                    .add_if(self.player_of(switch, bindings) == player, key);
            }
        }
        if let (0, Some(Pointer::OnScreen { at, view })) = (player, self.pointer) {
            (input.screen_pointer, input.view) = (Some(at), Some(view));
        }
        input
    }

    fn player_of(&self, switch: Switch, bindings: &Bindings) -> usize {
        match switch {
            Switch::Key(0, key)
                if self.is_keyboard_split && !key.is_gamepad() && !key.is_mouse_button() =>
            {
                (1..bindings.players())
                    .rfind(|&player| bindings.has(player, key))
                    .unwrap_or(0)
            }
            Switch::Key(device, _) | Switch::Action(device, _) => device % bindings.players(),
        }
    }
}

/// Typing, and what the local world's widgets use.
impl Controls {
    /// Types into the text field that has the caret, if any has. No tick sees it.
    pub fn type_text(&mut self, typed: Typed) {
        self.journal.add(Report::Typed(typed));
    }

    /// Whether this player's last press was on a gamepad.
    pub fn is_using_gamepad(&self, player: usize) -> bool {
        self.journal.uses_gamepad[player % MAX_LOCAL_PLAYERS]
    }

    /// While a text field wants typing: its caret's top left in the window, in logical pixels with y down, and its size.
    pub fn caret(&self) -> Option<[Vec2; 2]> {
        self.journal.caret
    }

    /// Sets the [`caret`](Self::caret), by which a host turns its input method on and places it.
    pub fn set_caret(&mut self, caret: Option<[Vec2; 2]>) {
        self.journal.caret = caret;
    }

    /// Starts to keep the reports for [`next_step`](Self::next_step).
    pub fn keep_steps(&mut self) {
        self.journal.is_kept = true;
    }

    /// Says whether a key's step is that of the last player who has an action on it. Otherwise the whole keyboard is the first's.
    pub fn split_keyboard(&mut self, is_split: bool) {
        self.journal.is_keyboard_split = is_split;
    }

    /// Whether anything has been reported that is not yet a step.
    pub fn has_steps(&self) -> bool {
        !self.journal.unread.is_empty()
    }

    /// What a player holds as of the last step.
    pub fn held_at_step(&self, player: usize, bindings: &Bindings) -> PlayerInput {
        self.journal.held(player, bindings)
    }

    /// The oldest thing that has not been a step yet. A press that an action is waiting for is bound, and is no step.
    pub fn next_step(&mut self, bindings: &mut Bindings) -> Option<InputStep> {
        loop {
            self.pass_step();
            let journal = &mut self.journal;
            let report = journal.unread.pop_front()?;
            let Some(edge) = journal.follow(&report) else {
                continue;
            };
            let player = edge.map_or(0, |edge| journal.player_of(edge.0, bindings));
            edge.inspect(|&(switch, down)| put(&mut journal.down, switch, down));
            let mut step = InputStep {
                player,
                input: journal.held(player, bindings),
                typed: None,
                is_touch: journal.finger.is_some(),
            };
            match (&report, edge) {
                (Report::Wheel(lines), _) => step.input.wheel = *lines,
                (Report::Typed(typed), _) => step.typed = Some(typed.clone()),
                (_, Some((Switch::Key(_, key), down))) => {
                    step.input.pressed.add_if(down, key);
                    step.input.released.add_if(!down, key);
                }
                _ => {}
            }
            let is_finger = matches!(report, Report::Finger { .. });
            journal.offered = Some(report);
            match edge {
                Some((Switch::Action(..), _)) => {}
                Some((Switch::Key(_, key), true)) if bindings.listening().is_some() => {
                    // A phone has no Escape key to end the wait with.
                    bindings.bind_pressed_key(if is_finger { Key::Escape } else { key });
                    self.keep_step();
                }
                _ => return Some(step),
            }
        }
    }

    /// Keeps the last step's press or turn of the wheel from the ticks and from the local `Input`. A release goes
    /// wherever its press went.
    pub fn keep_step(&mut self) {
        if self.keep_step_from_ticks() {
            self.journal.offered = None;
        }
    }

    /// The same, except that the local `Input` has it. Returns whether there was anything to keep.
    pub fn keep_step_from_ticks(&mut self) -> bool {
        match self.journal.offered {
            Some(Report::Change {
                serial,
                switch,
                down: true,
            }) => {
                if let Some(place) = self.unseen.iter().position(|it| it.serial == serial) {
                    self.hide_press(place, switch);
                }
            }
            Some(Report::Finger {
                id, is_new: true, ..
            }) => {
                self.journal.finger = Some((id, true));
                self.touch.fingers.withhold(id);
            }
            Some(Report::Wheel(lines)) => self.wheel -= lines,
            _ => return false,
        }
        true
    }

    fn pass_step(&mut self) {
        let journal = &mut self.journal;
        match journal.offered.take() {
            Some(Report::Change { switch, down, .. }) => journal.pass(switch, down),
            Some(Report::Finger { is_new: true, .. }) => journal.pass(LEFT_BUTTON, true),
            Some(Report::Lift(..) | Report::FingersLost) => {
                journal.finger = None;
                journal.pass(LEFT_BUTTON, false);
                // Nothing hovers where a finger was.
                journal.unread.push_front(Report::Pointer(None));
            }
            Some(Report::Wheel(lines)) => journal.wheel += lines,
            _ => {}
        }
    }

    /// What this machine's players have done since the last call, but for what widgets have kept. Points are not yet
    /// placed in the world.
    pub(crate) fn take_passed(&mut self, bindings: &mut Bindings) -> Input {
        while self.next_step(bindings).is_some() {}
        let (journal, mut states) = (&mut self.journal, Map::new());
        journal.passed.retain(|&switch, state| {
            let held = state.held || state.pressed;
            let value = self
                .levels
                .get(&switch)
                .copied()
                .unwrap_or(u8::MAX * u8::from(held));
            states.insert(
                switch,
                ControlState {
                    value,
                    held,
                    ..*state
                },
            );
            (state.pressed, state.released) = (false, false);
            state.held
        });
        for (&switch, &level) in &self.levels {
            states.entry(switch).or_default().value = level;
        }
        let mut players = vec![PlayerInput::default(); bindings.players()];
        players[0].wheel = std::mem::take(&mut journal.wheel);
        match journal.pointer {
            Some(Pointer::InWorld(at)) => players[0].pointer = Some(at),
            Some(Pointer::OnScreen { at, view }) => {
                (players[0].screen_pointer, players[0].view) = (Some(at), Some(view))
            }
            None => {}
        }
        for (player, input) in players.iter_mut().enumerate() {
            apply(&states, bindings, player, input);
        }
        Input::new(players)
    }
}
