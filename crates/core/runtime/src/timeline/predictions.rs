//! The ticks of a network match that ran on guessed input, and the last one that is certain.

use std::collections::VecDeque;
use std::sync::Arc;

use quadrille_ecs::Result;

use crate::io::TickRecord;
use crate::io::profile::SharedProfile;
use crate::snapshot::GameSnapshot;

pub(crate) struct Predictions {
    pub confirmed: Checkpoint,
    pub pending: VecDeque<Predicted>,
    /// The highest tick count so far. A tick below it is being run again.
    pub furthest: u64,
    /// Whether the last confirmed tick ended the game.
    pub has_ended: bool,
    /// Whether frames are shown, so that poses are worth remembering.
    pub is_displayed: bool,
}

/// A state that the game can be rolled back to.
pub(crate) struct Checkpoint {
    pub snapshot: GameSnapshot,
    pub profile: SharedProfile,
}

pub(crate) struct Predicted {
    pub record: Arc<TickRecord>,
    pub after: Checkpoint,
    /// How the game ends after it, if it does.
    pub ending: Option<Result>,
}
