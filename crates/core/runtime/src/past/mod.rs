//! Keeps a game's past ticks: a [`History`] for rewinding, and a `Recorder` for making replays.
//! Both store snapshots, and the tick records needed to run forward from them.

mod history;
mod journal;
mod recorder;
mod stream;

pub use history::History;
pub(crate) use journal::Journal;
pub(crate) use recorder::Recorder;
pub(crate) use stream::Stream;
