//! What widgets tell the systems of their own world. In the local world, `player` counts from 0 at this machine.

use quadrille_ecs::{Entity, event};

/// A [`Button`](super::Button) was clicked, or accepted with a key.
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

/// A player changed a [`Slider`](super::Slider)'s value.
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

/// A player switched a [`Toggle`](super::Toggle).
#[event(name = "quadrille:toggled")]
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Toggled {
    /// The toggle.
    pub toggle: Entity,
    /// Whether it is on now.
    pub on: bool,
    /// By whom.
    pub player: usize,
}

/// A player chose a radio button, a drop-down's option, a tab or a list's row.
#[event(name = "quadrille:chosen")]
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chosen {
    /// The radio button, the drop-down, the tabs or the list.
    pub widget: Entity,
    /// Which, from 0. A radio button counts among those with its parent.
    pub index: usize,
    /// By whom.
    pub player: usize,
}

/// A player changed a [`TextField`](super::TextField)'s value, or finished with it.
#[event(name = "quadrille:edited")]
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edited {
    /// The text field.
    pub field: Entity,
    /// Whether they pressed Enter.
    pub is_submitted: bool,
    /// By whom.
    pub player: usize,
}

/// A player put a [`Draggable`](super::Draggable) on a [`DropTarget`](super::DropTarget). Neither has been moved.
#[event(name = "quadrille:dropped_on")]
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct DroppedOn {
    /// What was dragged.
    pub dragged: Entity,
    /// What it was put on.
    pub target: Entity,
    /// By whom.
    pub player: usize,
}
