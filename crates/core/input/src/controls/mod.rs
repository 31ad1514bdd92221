//! Collects this machine's input as it happens, and hands it out a tick at a time.

mod journal;
mod touch_screen;

use std::collections::VecDeque;

use glam::Vec2;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Data, Error, Event, Map, Result, Set, resource};

pub use self::journal::{InputStep, Typed};
use self::journal::{Journal, Report};
use self::touch_screen::TouchScreen;
use crate::action::{Action, ControlState};
use crate::bindings::Bindings;
use crate::fingers::Finger;
use crate::key::Key;
use crate::message::{BYTES_A_TICK, Message};
use crate::player::PlayerInput;

/// A stick or a trigger counts as pressed from `DOWN_AT`, and as released below `UP_AT`. The gap
/// keeps it from flickering.
const DOWN_AT: f32 = 0.5;
const UP_AT: f32 = 0.4;
const MAX_WAITING_MESSAGES: usize = 1024;

/// This machine's keyboard, mouse, gamepads and touch screen. A window, a script, a test or a `Frame`
/// system reports to it at any time, and the next tick gets the result.
#[resource(name = "quadrille:controls", transient)]
#[derive(Debug, Default)]
pub struct Controls {
    down: Set<Switch>,
    /// Those that are down as far as the ticks have seen.
    seen_down: Set<Switch>,
    /// How far each analogue input is pressed, from 0 to 255.
    levels: Map<Switch, u8>,
    /// The presses and releases that no tick has seen, oldest first.
    unseen: VecDeque<Change>,
    /// Keys that were pressed to rebind an action, or for a local widget. They are ignored until released.
    muted: Set<Switch>,
    pointer: Option<Pointer>,
    wheel: Vec2,
    touch: TouchScreen,
    journal: Journal,
    /// The input messages that wait for a tick, each with its player.
    pub(crate) messages: VecDeque<(usize, Message)>,
}

/// Identifies an input that can be pressed and released: a key on some device, or a player's
/// action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Switch {
    /// A device number and a key. The number is the gamepad's, or 0 for the keyboard. Only a script
    /// uses further keyboards.
    Key(usize, Key),
    /// A player and an action's name. Scripts and tests press these directly, bypassing the
    /// bindings.
    Action(usize, &'static str),
}

/// What [`Controls`] can press: a [`Key`], or an [`Action`] of player 0, whatever its keys are.
pub trait Pressable: sealed::Pressable {}

mod sealed {
    pub trait Pressable {
        fn switch(self) -> super::Switch;
    }
}

impl Pressable for Key {}
impl sealed::Pressable for Key {
    fn switch(self) -> Switch {
        Switch::Key(0, self)
    }
}

impl Pressable for Action {}
impl sealed::Pressable for Action {
    fn switch(self) -> Switch {
        Switch::Action(0, self.name())
    }
}

#[derive(Clone, Copy, Debug)]
enum Pointer {
    InWorld(Vec2),
    OnScreen { at: Vec2, view: Vec2 },
}

#[derive(Debug)]
struct Change {
    /// Its number among the journal's presses and releases.
    serial: u64,
    switch: Switch,
    down: bool,
    pointer: Option<Pointer>,
}

impl Controls {
    /// Puts a key or an action down. If it is down already, as when the system repeats it, nothing happens.
    pub fn press(&mut self, control: impl Pressable) {
        self.set(control.switch(), true);
    }

    /// Lets a key or an action up.
    pub fn release(&mut self, control: impl Pressable) {
        let switch = control.switch();
        self.set(switch, false);
        self.set_level(switch, 0.0);
    }

    /// Says how far down one of a gamepad's keys is, from 0 to 1. From a half on, it is held.
    pub fn push(&mut self, gamepad: usize, key: Key, amount: f32) {
        self.push_switch(Switch::Key(gamepad, key), amount);
    }

    /// As [`push`](Self::push), for an action of player 0, whatever its keys are.
    pub fn push_action(&mut self, action: Action, amount: f32) {
        self.push_switch(Switch::Action(0, action.name()), amount);
    }

    fn push_switch(&mut self, switch: Switch, amount: f32) {
        let was_down = self.down.contains(&switch) || self.muted.contains(&switch);
        self.set(switch, amount >= if was_down { UP_AT } else { DOWN_AT });
        self.set_level(switch, amount);
    }

    /// Lets every key up, and cancels every finger.
    pub fn release_all(&mut self) {
        for switch in Vec::from_iter(self.down.union(&self.muted).copied()) {
            self.set(switch, false);
        }
        self.levels.clear();
        self.journal.add(Report::FingersLost);
        self.touch.fingers.cancel_all();
    }

    /// Moves the pointer to a place in the world that is on no screen, or out of the window.
    pub fn point_at(&mut self, pointer: Option<Vec2>) {
        self.pointer = pointer.filter(|at| at.is_finite()).map(Pointer::InWorld);
        self.touch.hides_mouse = false;
        self.journal.add(Report::Pointer(self.shown_pointer()));
    }

    /// Moves the pointer to a place in a window of the size `view`. Both are in logical pixels from
    /// the bottom-left. The cameras say where that is in the world.
    pub fn point_at_screen(&mut self, at: Vec2, view: Vec2) {
        let is_valid = at.is_finite() && view.is_finite();
        self.pointer = is_valid.then_some(Pointer::OnScreen { at, view });
        self.touch.hides_mouse = false;
        if !self.is_mouse_finger(Switch::Key(0, Key::MouseLeft)) {
            self.journal.add(Report::Pointer(self.pointer));
        }
        self.move_mouse_finger(at, view);
    }

    /// Turns the wheel by a number of lines.
    pub fn turn_wheel(&mut self, lines: Vec2) {
        if (self.wheel + lines).is_finite() {
            self.wheel += lines;
            self.journal.add(Report::Wheel(lines));
        }
    }

    /// Sends one of the game's `#[event]`s as player 0's input, for a tick to find in
    /// [`PlayerInput::messages`]. It is recorded and sent to other machines, as keys are.
    ///
    /// It is an error if the message takes more than 256 bytes, or if 1,024 are waiting.
    pub fn send<M: Event + Data>(&mut self, message: M) -> Result {
        self.send_as(0, message)
    }

    /// As [`send`](Self::send), for any of the players at this machine.
    pub fn send_as<M: Event + Data>(&mut self, player: usize, message: M) -> Result {
        self.queue(player, Message::of(&message)?)
    }

    /// As [`send_as`](Self::send_as), for the event type of this name.
    pub fn send_named(&mut self, player: usize, name: &str, value: &Value) -> Result {
        self.queue(player, Message::named(name, value)?)
    }

    fn queue(&mut self, player: usize, message: Message) -> Result {
        if self.messages.len() >= MAX_WAITING_MESSAGES {
            return Err(Error::new(format!(
                "{MAX_WAITING_MESSAGES} input messages are waiting for a tick already"
            )));
        }
        self.messages.push_back((player, message));
        Ok(())
    }

    /// The input for one tick, with no bindings, cameras or on-screen controls. That holds at most one
    /// press and one release of each key; more wait for the ticks that follow, with all that came after
    /// them, so that none is lost or overtaken.
    pub fn take(&mut self) -> PlayerInput {
        let fingers = self.touch.fingers.advance();
        self.take_for(&mut Bindings::default(), &fingers)
            .swap_remove(0)
    }

    /// Each local player's input for one tick. Points on the screen are not yet placed in the world.
    pub(crate) fn take_for(
        &mut self,
        bindings: &mut Bindings,
        fingers: &[Finger],
    ) -> Vec<PlayerInput> {
        if bindings.listening().is_some() {
            self.bind_first_press(bindings);
        }
        let mut players = vec![PlayerInput::default(); bindings.players()];
        let (mut states, pointer) = self.take_states();
        players[0].wheel = std::mem::take(&mut self.wheel);
        match pointer {
            None => {}
            Some(Pointer::InWorld(at)) => players[0].pointer = Some(at),
            Some(Pointer::OnScreen { at, view }) => {
                players[0].pointer = Some(at);
                (players[0].screen_pointer, players[0].view) = (Some(at), Some(view));
            }
        }
        self.apply_fingers(fingers, bindings, &mut states, &mut players[0]);
        if !states.is_empty() {
            for (player, input) in players.iter_mut().enumerate() {
                apply(&states, bindings, player, input);
            }
        }
        let mut room = BYTES_A_TICK;
        if !self.messages.is_empty() {
            // Only many fingers together with dozens of actions leave less than the usual room.
            room = room.min(PlayerInput::MAX_BYTES - players[0].to_bytes().len());
        }
        while let Some((player, message)) = self.messages.pop_front_if(|it| it.1.size() <= room) {
            room -= message.size();
            players[player % bindings.players()].messages.push(message);
        }
        players
    }

    /// Consumes queued presses and releases for one tick, stopping before a second press or release
    /// of the same input. Returns each input's state and the pointer.
    fn take_states(&mut self) -> (Map<Switch, ControlState>, Option<Pointer>) {
        let (mut states, mut pointer) = (Map::<Switch, ControlState>::new(), self.shown_pointer());
        while let Some(&Change {
            switch,
            down,
            pointer: then,
            ..
        }) = self.unseen.front()
        {
            let state = states.entry(switch).or_default();
            let edge = if down {
                &mut state.pressed
            } else {
                &mut state.released
            };
            if std::mem::replace(edge, true) {
                break;
            }
            self.unseen.pop_front();
            state.held = state.pressed;
            put(&mut self.seen_down, switch, down);
            if down && matches!(switch, Switch::Key(_, key) if key.is_mouse_button()) {
                pointer = then;
            }
        }
        for &switch in &self.seen_down {
            states.entry(switch).or_default().held = true;
        }
        for state in states.values_mut().filter(|state| state.held) {
            state.value = u8::MAX;
        }
        for (&switch, &level) in &self.levels {
            states.entry(switch).or_default().value = level;
        }
        (states, pointer)
    }

    /// Gives the first queued key press to the action that is listening for one, and hides that
    /// press and its release from ticks.
    fn bind_first_press(&mut self, bindings: &mut Bindings) {
        let first_press = |(place, change): (usize, &Change)| match change.switch {
            Switch::Key(_, key) if change.down => Some((place, change.switch, key)),
            _ => None,
        };
        let Some((place, switch, key)) = self.unseen.iter().enumerate().find_map(first_press)
        else {
            return;
        };
        bindings.bind_pressed_key(key);
        self.hide_press(place, switch);
    }

    /// Keeps the press at this place in the queue, and its release, from the ticks.
    fn hide_press(&mut self, place: usize, switch: Switch) {
        self.unseen.remove(place);
        let mut later = self.unseen.range(place..);
        match later.position(|change| change.switch == switch) {
            Some(release) => _ = self.unseen.remove(place + release),
            None => {
                self.levels.remove(&switch);
                self.down.remove(&switch);
                self.muted.insert(switch);
            }
        }
    }

    pub(crate) fn set(&mut self, switch: Switch, down: bool) {
        if self.set_mouse_finger(switch, down) {
            return;
        }
        if (self.down.contains(&switch) || self.muted.contains(&switch)) != down {
            self.journal.add_change(switch, down);
        }
        if !down {
            self.muted.remove(&switch);
        }
        if self.down.contains(&switch) != down && !self.muted.contains(&switch) {
            put(&mut self.down, switch, down);
            if down {
                self.note_press(switch);
            }
            let pointer = self.shown_pointer();
            self.unseen.push_back(Change {
                serial: self.journal.serial,
                switch,
                down,
                pointer,
            });
        }
    }

    /// Sets an input as held or not, without a press or a release that a tick would see.
    pub(crate) fn assume(&mut self, switch: Switch, down: bool) {
        put(&mut self.down, switch, down);
        put(&mut self.seen_down, switch, down);
    }

    pub(crate) fn set_level(&mut self, switch: Switch, amount: f32) {
        // The finger that stands in for the button gives it a value only if no control takes that.
        let amount = if self.is_mouse_finger(switch) {
            0.0
        } else {
            amount
        };
        match (amount * 255.0).round() as u8 {
            level @ 1.. if !self.muted.contains(&switch) => self.levels.insert(switch, level),
            _ => self.levels.remove(&switch),
        };
    }
}

fn put(set: &mut Set<Switch>, switch: Switch, is_member: bool) {
    match is_member {
        true => set.insert(switch),
        false => set.remove(&switch),
    };
}

/// Fills in one player's keys and actions.
fn apply(
    states: &Map<Switch, ControlState>,
    bindings: &Bindings,
    player: usize,
    input: &mut PlayerInput,
) {
    let is_theirs = |device: usize| device % bindings.players() == player;
    for (&switch, state) in states {
        if let Switch::Key(device, key) = switch
            && is_theirs(device)
        {
            input.held.add_if(state.held, key);
            input.pressed.add_if(state.pressed, key);
            input.released.add_if(state.released, key);
        }
    }
    for action in bindings.actions() {
        let keys = bindings.keys(player, action);
        let is_bound = |switch: Switch| match switch {
            Switch::Action(whose, name) => is_theirs(whose) && name == action.name(),
            Switch::Key(device, key) => {
                keys.contains(&key) && (is_theirs(device) || device == 0 && !key.is_gamepad())
            }
        };
        let bound = states.iter().filter(|it| is_bound(*it.0));
        let state = ControlState::of_any(bound.map(|it| *it.1));
        if state != ControlState::default() {
            input.actions.insert(action.name().into(), state);
        }
    }
}
