//! Input as the simulation sees it: plain data for each player, replaced before every tick.
//! Devices and scripts feed [`Controls`], which cuts what they report into ticks, and [`Bindings`]
//! turn keys into actions on the way.
//!
//! ```
//! use quadrille_input::{Controls, Key, take_input};
//!
//! let mut world = quadrille_ecs::World::new();
//! world.resource_or_default::<Controls>().press(Key::Space);
//! let input = take_input(&mut world, |_, view, at| [view, at, at]);
//! assert!(input.pressed(Key::Space));
//! ```

mod action;
mod bindings;
mod controls;
mod fingers;
mod key;
mod local;
mod message;
mod orders;
mod player;
mod registry;
mod script;
mod touch;
mod wire;

pub use action::Action;
pub use bindings::{Bindings, stored};
pub use controls::{Controls, InputStep, Pressable, Typed};
pub use fingers::{Finger, TouchHandler};
pub use key::Key;
pub use local::{
    InputCheckpoint, note_actions, play_script, set_first_player, take_input, take_local_input,
};
pub use message::checked_event;
pub use orders::{OrderReader, Orders};
pub use player::{Control, Input, PlayerInput};
pub use script::InputScript;
pub use touch::{Touch, TouchPhase};
