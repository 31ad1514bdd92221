//! Keeps a game's past ticks: a [`History`] for rewinding, and a `Recorder` for making replays.
//! Both store snapshots, and the tick records needed to run forward from them.

mod history;
mod journal;
mod predictions;
mod recorder;
pub(crate) mod replay;
mod stream;

pub use history::History;
pub(crate) use journal::Journal;
pub(crate) use predictions::{Checkpoint, Predicted, Predictions};
pub(crate) use recorder::Recorder;
pub use replay::Replay;
pub(crate) use stream::Stream;

/// All that is kept of a game's other ticks than the present one.
#[derive(Default)]
pub(crate) struct Timeline {
    pub history: Option<History>,
    pub recorder: Option<Recorder>,
    /// The replay that ticks take their input from.
    pub playing: Option<Replay>,
    /// The ticks of a network match that may yet be taken back.
    pub predictions: Option<Predictions>,
    /// Whether anything has had the chance to change a world between ticks, since this was cleared.
    pub is_touched: bool,
}
