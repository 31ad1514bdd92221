//! What a game remembers of its past. Each kind is snapshots and the steps between them: a
//! [`History`] to go back in, and a `Recorder` to make a replay from.

mod history;
mod journal;
mod recorder;
mod stream;

pub use history::History;
pub(crate) use journal::Journal;
pub(crate) use recorder::Recorder;
pub(crate) use stream::Stream;
