//! Change detection: what is behind `Changed`, `Entered`, `Left`, `Removed` and `Index`.
//!
//! Each such parameter is a *reader*. It has its own position, kept in the world, and gets the net
//! change since it last ran. A type that has no reader records nothing.

mod index;
mod removed;
mod saved;
mod transition;
mod watch;

pub use index::{Index, Indexed};
pub use removed::Removed;
pub use transition::{Entered, Left};

pub(crate) use transition::Transitions;
pub(crate) use watch::{Watch, drop_entries, find_or_add};
