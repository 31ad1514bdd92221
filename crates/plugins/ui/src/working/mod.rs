//! Turns each player's mouse, fingers, keyboard and gamepad into changes of widgets. Both worlds have the same rules: the
//! simulation applies them to a tick's recorded input, and the local world to each thing that a device reports.

mod applying;
mod editing;
mod focus;
mod hand;
mod in_tick;
mod keyboard;
mod keys;
mod locally;
mod pointer;
mod sending;

pub(crate) use applying::{Closed, reopen_edited};
pub(crate) use editing::{FieldEditing, shown_text};
pub(crate) use focus::Focus;
pub(crate) use hand::Hand;
pub(crate) use in_tick::{TickLayouts, TickUi, apply_requests, has_requests, work};
pub(crate) use locally::{LocalUi, arrange, repeat_keys, take_steps};
pub(crate) use sending::check_placeholders;
