//! Reacting to changes. Each reader has its own position, kept in the world, and gets the net
//! change since it last ran. A type that nothing watches pays for none of it.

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
