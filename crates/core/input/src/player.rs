//! Input as the simulation sees it: plain data for each player, replaced before every tick.

use std::borrow::Cow;
use std::ops::Deref;

use glam::Vec2;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Data, Event, Map, Result, resource};
use serde::{Deserialize, Serialize};

use crate::action::{Action, ControlState};
use crate::key::{Key, KeySet};
use crate::message::{self, Message};
use crate::registry::Declared;
use crate::touch::{self, Touch, TouchPhase};

/// What one player does during one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlayerInput {
    #[serde(skip_serializing_if = "KeySet::is_empty")]
    pub(crate) held: KeySet,
    #[serde(skip_serializing_if = "KeySet::is_empty")]
    pub(crate) pressed: KeySet,
    #[serde(skip_serializing_if = "KeySet::is_empty")]
    pub(crate) released: KeySet,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) pointer: Option<Vec2>,
    #[serde(skip_serializing_if = "is_zero")]
    pub(crate) wheel: Vec2,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) screen_pointer: Option<Vec2>,
    /// Set only together with `screen_pointer` or `touches`, so that resizing the window alone
    /// changes no checksum.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) view: Option<Vec2>,
    /// The state of each action that is not idle.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub(crate) actions: Map<Cow<'static, str>, ControlState>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) messages: Vec<Message>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_left: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "touch::deserialize_valid")]
    pub(crate) touches: Vec<Touch>,
    #[serde(skip)]
    pub(crate) declared: Declared,
}

pub(crate) fn is_zero(vector: &Vec2) -> bool {
    vector.to_array().map(f32::to_bits) == [0; 2]
}

static IDLE: PlayerInput = PlayerInput {
    held: KeySet::EMPTY,
    pressed: KeySet::EMPTY,
    released: KeySet::EMPTY,
    pointer: None,
    wheel: Vec2::ZERO,
    screen_pointer: None,
    view: None,
    actions: Map::new(),
    messages: Vec::new(),
    has_left: false,
    touches: Vec::new(),
    declared: Declared(None),
};

impl PlayerInput {
    /// Whether the key or action is down. A tap shorter than a tick is held for one tick.
    pub fn held(&self, control: impl Control) -> bool {
        control.state(self).held
    }

    /// Whether it went down. Exactly one tick sees each press.
    pub fn pressed(&self, control: impl Control) -> bool {
        control.state(self).pressed
    }

    /// The keys that went down.
    pub fn presses(&self) -> impl Iterator<Item = Key> {
        self.pressed.iter()
    }

    /// Whether it came up. Exactly one tick sees each release.
    pub fn released(&self, control: impl Control) -> bool {
        control.state(self).released
    }

    /// How far down it is, from 0 to 1. Only an action on a stick or a trigger is ever in between.
    pub fn value(&self, control: impl Control) -> f32 {
        f32::from(control.state(self).value) / 255.0
    }

    /// The value of `positive` less that of `negative`: from -1 to 1.
    pub fn axis(&self, negative: impl Control, positive: impl Control) -> f32 {
        self.value(positive) - self.value(negative)
    }

    /// The messages of this type that were [sent](crate::Controls::send), in order. Exactly one tick sees each.
    pub fn messages<M: Event + Data>(&self) -> impl Iterator<Item = M> {
        self.messages.iter().filter_map(Message::read)
    }

    /// Where the mouse pointer is, in the units of `Position`, or `None` if it is
    /// outside the window. On a tick that sees a click, this is where the click was.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    /// How far the mouse wheel turned, in lines. Positive y is away from the player.
    pub fn wheel(&self) -> Vec2 {
        self.wheel
    }

    /// Where the pointer is in screen space: in logical pixels from the window's bottom-left, unless
    /// there is a `Resolution`.
    pub fn screen_pointer(&self) -> Option<Vec2> {
        self.screen_pointer
    }

    /// The fingers on the screen and those that have just left it, in the order in which they went
    /// down. One that went down on an on-screen control is not among them.
    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }

    /// The size of the player's screen space, known only while the pointer or a finger is in the window.
    pub fn view(&self) -> Option<Vec2> {
        self.view
    }

    /// Whether the player has left the network match. It turns true at the same tick on every machine.
    pub fn has_left(&self) -> bool {
        self.has_left
    }

    /// The input of a player who has left.
    pub fn disconnected() -> Self {
        Self {
            has_left: true,
            ..Self::default()
        }
    }

    /// Predicts the next tick's input: held keys stay held, and the pointer and the fingers stay where
    /// they are, but presses, releases, wheel turns and messages are not repeated.
    pub fn predict_next(&self) -> Self {
        let stays = |state: &ControlState| !(state.pressed && state.released);
        let steady = |state: &ControlState| ControlState {
            pressed: false,
            released: false,
            ..*state
        };
        let held = self.held.iter().filter(|&key| !self.released(key));
        let actions = (self.actions.iter()).filter(|it| stays(it.1) && it.1.value > 0);
        let fingers = self.touches.iter().filter(|touch| touch.phase.is_down());
        let phase = TouchPhase::Held;
        let mut next = Self {
            held: Vec::from_iter(held).into(),
            actions: actions.map(|it| (it.0.clone(), steady(it.1))).collect(),
            pointer: self.pointer,
            screen_pointer: self.screen_pointer,
            view: self.view,
            touches: fingers.map(|&touch| Touch { phase, ..touch }).collect(),
            ..Self::default()
        };
        // The pointer goes with the last finger.
        if !self.touches.is_empty() && next.touches.is_empty() {
            (next.pointer, next.screen_pointer, next.view) = (None, None, None);
        }
        next
    }

    /// `place` takes the window's size and a point of it, and gives the size of screen space, the
    /// point in that, and the point in the world.
    pub(crate) fn place_points(&mut self, place: impl Fn(Vec2, Vec2) -> [Vec2; 3]) {
        let Some(window) = self.view else { return };
        let place = |at| place(window, at).map(|point| point.is_finite().then_some(point));
        if let Some(at) = self.screen_pointer {
            [self.view, self.screen_pointer, self.pointer] = place(at);
        }
        for touch in &mut self.touches {
            // A finger that the cameras cannot place must still begin and end.
            let [view, on_screen, in_world] = place(touch.position);
            self.view = view;
            touch.screen_position = on_screen.unwrap_or(touch.position);
            touch.position = in_world.unwrap_or(touch.screen_position);
        }
    }
}

/// Every player's input for the present tick. It dereferences to player 0's, so a game for one
/// player just writes `input.held(Key::W)`.
#[resource(name = "quadrille:input")]
#[derive(Default, PartialEq)]
#[serde(transparent)]
pub struct Input {
    pub(crate) players: Vec<PlayerInput>,
}

impl Input {
    /// The input of players 0, 1 and so on.
    pub fn new(players: impl IntoIterator<Item = PlayerInput>) -> Self {
        Self {
            players: players.into_iter().collect(),
        }
    }

    /// One player's input, counting from 0. A player who is not there does nothing.
    pub fn player(&self, index: usize) -> &PlayerInput {
        self.players.get(index).unwrap_or(&IDLE)
    }

    /// Each player's input in order, whether they are at this machine or another. Before the first
    /// tick there is none.
    pub fn players(&self) -> &[PlayerInput] {
        &self.players
    }

    /// Adds an order to a player's input, as a widget in the simulation does when they click it.
    pub fn add_order(&mut self, player: usize, name: &str, value: &Value) -> Result {
        let order = Message::named(name, value)?;
        if let Some(input) = self.players.get_mut(player) {
            input.messages.push(order);
        }
        Ok(())
    }

    /// `==`, except that it tells -0 from 0, as a game can.
    pub fn is_identical(&self, other: &Input) -> bool {
        self == other && self.coordinate_bits().eq(other.coordinate_bits())
    }

    fn coordinate_bits(&self) -> impl Iterator<Item = [u32; 2]> {
        let vectors = self.players.iter().flat_map(|it| {
            let mouse = [it.pointer, Some(it.wheel), it.screen_pointer, it.view];
            let fingers = (it.touches.iter()).flat_map(|it| [it.position, it.screen_position]);
            mouse.into_iter().flatten().chain(fingers)
        });
        vectors.map(|vector| vector.to_array().map(f32::to_bits))
    }

    /// About how many bytes it holds beyond itself.
    pub fn size(&self) -> usize {
        // A map's smallest node has room for 11 entries.
        let actions =
            |count: usize| count.next_multiple_of(11) * size_of::<(Cow<str>, ControlState)>();
        let messages = |player: &PlayerInput| player.messages.len() * message::BYTES_A_TICK;
        let own = (self.players.iter())
            .map(|it| actions(it.actions.len()) + messages(it) + size_of_val(&*it.touches));
        size_of_val(&*self.players) + own.sum::<usize>()
    }
}

impl Deref for Input {
    type Target = PlayerInput;

    fn deref(&self) -> &PlayerInput {
        self.player(0)
    }
}

/// What [`PlayerInput`] can be asked about: a [`Key`], an [`Action`], or an action's name.
pub trait Control: sealed::Control {}

mod sealed {
    pub trait Control {
        fn state(&self, input: &super::PlayerInput) -> super::ControlState;
    }
}

impl Control for Key {}
impl sealed::Control for Key {
    #[inline]
    fn state(&self, input: &PlayerInput) -> ControlState {
        let held = input.held.contains(*self);
        ControlState {
            value: if held { u8::MAX } else { 0 },
            held,
            pressed: input.pressed.contains(*self),
            released: input.released.contains(*self),
        }
    }
}

impl Control for &str {}
impl sealed::Control for &str {
    fn state(&self, input: &PlayerInput) -> ControlState {
        let state = input.actions.get(*self).copied();
        if let (None, Some(registry)) = (state, &input.declared.0) {
            registry.find_or_warn(self);
        }
        state.unwrap_or_default()
    }
}

impl Control for Action {}
impl sealed::Control for Action {
    fn state(&self, input: &PlayerInput) -> ControlState {
        self.name().state(input)
    }
}
