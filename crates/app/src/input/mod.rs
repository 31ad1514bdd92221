//! Input as the simulation sees it: plain data for each player, replaced before every tick.
//! Devices and scripts feed [`Controls`], which cuts what they report into ticks.

mod controls;
mod key;
mod script;

use std::ops::Deref;

use glam::Vec2;
use quadrille_ecs::resource;
use serde::{Deserialize, Serialize};

pub use controls::Controls;
pub use key::Key;
use key::KeySet;
pub use script::InputScript;

/// What one player does during one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlayerInput {
    #[serde(skip_serializing_if = "KeySet::is_empty")]
    held: KeySet,
    #[serde(skip_serializing_if = "KeySet::is_empty")]
    pressed: KeySet,
    #[serde(skip_serializing_if = "KeySet::is_empty")]
    released: KeySet,
    #[serde(skip_serializing_if = "Option::is_none")]
    pointer: Option<Vec2>,
    #[serde(skip_serializing_if = "is_zero")]
    wheel: Vec2,
}

fn is_zero(vector: &Vec2) -> bool {
    vector.to_array().map(f32::to_bits) == [0; 2]
}

impl PlayerInput {
    const IDLE: Self = Self {
        held: KeySet::EMPTY,
        pressed: KeySet::EMPTY,
        released: KeySet::EMPTY,
        pointer: None,
        wheel: Vec2::ZERO,
    };

    /// Whether the key is down. A tap shorter than a tick is held for one tick.
    pub fn held(&self, key: Key) -> bool {
        self.held.contains(key)
    }

    /// Whether the key went down. Exactly one tick sees each press.
    pub fn pressed(&self, key: Key) -> bool {
        self.pressed.contains(key)
    }

    /// Whether the key came up. Exactly one tick sees each release.
    pub fn released(&self, key: Key) -> bool {
        self.released.contains(key)
    }

    /// -1 if only `negative` is held, 1 if only `positive` is, and otherwise 0.
    pub fn axis(&self, negative: Key, positive: Key) -> f32 {
        f32::from(i8::from(self.held(positive)) - i8::from(self.held(negative)))
    }

    /// Where the mouse pointer is, in the units of [`Position`](crate::Position), or `None` if it is
    /// outside the window. On a tick that sees a click, this is where the click was.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    /// How far the mouse wheel turned, in lines. Positive y is away from the player.
    pub fn wheel(&self) -> Vec2 {
        self.wheel
    }
}

/// Every player's input for the present tick. It dereferences to player 0's, so a game for one
/// player just writes `input.held(Key::W)`.
#[resource(name = "quadrille:input")]
#[derive(Default, PartialEq)]
#[serde(transparent)]
pub struct Input {
    players: Vec<PlayerInput>,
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
        self.players.get(index).unwrap_or(&PlayerInput::IDLE)
    }

    /// `==`, except that it tells -0 from 0, as a game can.
    pub(crate) fn is_identical(&self, other: &Input) -> bool {
        let bits = |player: &PlayerInput| {
            [player.pointer.unwrap_or_default(), player.wheel]
                .map(|at| at.to_array().map(f32::to_bits))
        };
        self == other && (self.players.iter().map(bits)).eq(other.players.iter().map(bits))
    }

    pub(crate) fn size(&self) -> usize {
        size_of_val(&*self.players)
    }
}

impl Deref for Input {
    type Target = PlayerInput;

    fn deref(&self) -> &PlayerInput {
        self.player(0)
    }
}
