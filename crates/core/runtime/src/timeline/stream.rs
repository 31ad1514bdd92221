//! Writes a recording out while it is being made, so that a game that is killed leaves most of it.

use std::io::Write;
use std::time::Duration;

use quadrille_ecs::{Error, Result};

use crate::timeline::replay::{FileEncoder, Identity, Segment};

/// The least time between two pieces.
const INTERVAL: Duration = Duration::from_millis(250);

pub(crate) struct Stream {
    output: Box<dyn Write + Send>,
    encoder: FileEncoder,
    pub game: Identity,
    /// The tick count up to which the output agrees with the recording. `None` if it lacks the start.
    pub written_to: Option<u64>,
    last_write: Option<Duration>,
    /// The first write error. Nothing is written after it, so the output stays a valid replay that
    /// is cut short.
    pub failure: Option<Error>,
}

impl Stream {
    pub fn new(game: Identity, output: impl Write + Send + 'static) -> Self {
        Self {
            output: Box::new(output),
            encoder: FileEncoder::default(),
            game,
            written_to: None,
            last_write: None,
            failure: None,
        }
    }

    /// Whether it is time for another piece. If so, the next interval starts.
    pub fn start_interval_if_due(&mut self, now: Duration) -> bool {
        let is_due = (self.last_write).is_none_or(|last| now.saturating_sub(last) >= INTERVAL);
        if is_due {
            self.last_write = Some(now);
        }
        is_due
    }

    pub fn write(&mut self, segment: Segment) -> Result {
        self.written_to = Some(segment.ticks.end);
        let bytes = self.encoder.encode(&self.game, segment)?;
        self.output.write_all(&bytes)?;
        Ok(self.output.flush()?)
    }
}
