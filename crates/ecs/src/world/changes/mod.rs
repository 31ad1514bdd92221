//! Records inserts, writes and removals for the systems that react to them. A type that has no
//! reader records nothing.

mod removed;
mod saved;
mod slots;
mod transitions;
mod watch;

pub(crate) use removed::RemovalLog;
pub(crate) use transitions::{TransitionReader, Transitions};
pub(crate) use watch::{Watch, drop_entries, find_or_add};
