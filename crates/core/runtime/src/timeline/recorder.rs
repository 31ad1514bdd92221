//! Collects a replay while the game runs: of the whole run or, as a rolling recording, of only its
//! last seconds.

use std::sync::Arc;
use std::time::Duration;

use quadrille_ecs::Result;

use super::{Journal, Stream};
use crate::io::TickRecord;
use crate::snapshot::GameSnapshot;
use crate::timeline::replay::{Segment, Track};

/// A rolling recording holds between one and two windows, each of this many ticks or bytes.
const WINDOW_TICKS: u64 = 600;
const WINDOW_BYTES: usize = 16 << 20;

/// A whole recording has a checksum in every tick for up to this many entities, in every second
/// tick for twice as many, and so on, so that its cost for each tick has a bound.
const ENTITIES_HASHED_A_TICK: usize = 100_000;

pub(crate) struct Recorder {
    is_rolling: bool,
    start: GameSnapshot,
    /// Where a rolling recording will start once its current window is full.
    next_start: Option<GameSnapshot>,
    journal: Journal,
    /// Pairs of a tick count and its checksum, in ascending order.
    checksums: Vec<(u64, u64)>,
    /// A save to attach to the next record, because the game was changed between ticks.
    jump: Option<Arc<[u8]>>,
    /// Whether the game may have been changed, or moved to another tick, since the last record.
    pub is_behind: bool,
    pub stream: Option<Stream>,
}

impl Recorder {
    pub fn new(is_rolling: bool, start: GameSnapshot) -> Self {
        Self {
            is_rolling,
            journal: Journal::starting_at(start.tick()),
            start,
            next_start: None,
            checksums: Vec::new(),
            jump: None,
            is_behind: false,
            stream: None,
        }
    }

    /// Forgets all that was recorded, and goes on into the same stream.
    pub fn restart(&mut self, is_rolling: bool, start: GameSnapshot) {
        let mut stream = self.stream.take();
        stream.iter_mut().for_each(|it| it.written_to = None);
        *self = Self {
            stream,
            ..Self::new(is_rolling, start)
        };
    }

    /// Writes the new ticks to the stream, if there is one and it is time to.
    pub fn stream_if_due(&mut self, now: impl FnOnce() -> Duration) {
        let Some(stream) = self.stream.as_mut().filter(|it| it.failure.is_none()) else {
            return;
        };
        let all = self.journal.ticks();
        let ticks = stream.written_to.unwrap_or(all.start)..all.end;
        if ticks.is_empty() || !stream.start_interval_if_due(now()) {
            return;
        }
        let start = stream.written_to.is_none().then(|| self.start.to_bytes());
        let checksum = |count| match self.checksums.binary_search_by_key(&count, |it| it.0) {
            Ok(place) => Some(self.checksums[place].1),
            Err(_) => (count == all.start).then(|| self.start.checksum()),
        };
        let written = start.transpose().and_then(|start| {
            stream.write(Segment {
                start: start.map(Arc::from).as_ref(),
                ticks,
                journal: &self.journal,
                checksum: &checksum,
                ending: None,
            })
        });
        if let Err(error) = written {
            tracing::warn!("the recording is no longer written as it goes: {error}");
            stream.failure = Some(error);
        }
    }

    /// Cuts or restarts the recording so that it ends at `now`, because a new tick is about to run
    /// from there.
    pub fn catch_up(&mut self, now: &GameSnapshot) -> Result {
        let tick = now.tick();
        if self.is_rolling || tick == self.start.tick() || !self.journal.reaches(tick) {
            self.restart(self.is_rolling, now.clone());
            return Ok(());
        }
        self.journal.forget_from(tick);
        if let Some(stream) = &mut self.stream {
            stream.written_to = stream.written_to.min(Some(tick));
        }
        while self.checksums.pop_if(|last| last.0 > tick).is_some() {}
        let is_as_recorded = self.checksums.last() == Some(&(tick, now.checksum()));
        self.jump = match is_as_recorded {
            true => None,
            false => Some(now.to_bytes()?.into()),
        };
        self.is_behind = false;
        Ok(())
    }

    /// The start of a rolling recording, and its records up to the present.
    pub fn recent(&self) -> Option<(GameSnapshot, Journal)> {
        (self.is_rolling && !self.is_behind).then(|| (self.start.clone(), self.journal.clone()))
    }

    pub fn push(&mut self, record: Arc<TickRecord>) {
        self.journal.push(with_jump(record, self.jump.take()));
    }

    /// Whether [`add_snapshot`](Self::add_snapshot) should be called for the tick that was just
    /// pushed.
    pub fn wants_snapshot(&self, entities: usize) -> bool {
        let now = self.journal.ticks().end;
        if self.is_rolling {
            let window_start = self.next_start.as_ref().unwrap_or(&self.start).tick();
            return now - window_start >= WINDOW_TICKS || self.journal.size() > 2 * WINDOW_BYTES;
        }
        now.is_multiple_of(entities.div_ceil(ENTITIES_HASHED_A_TICK).max(1) as u64)
    }

    pub fn add_snapshot(&mut self, now: &GameSnapshot) {
        if !self.is_rolling {
            self.checksums.push((now.tick(), now.checksum()));
        } else if let Some(start) = self.next_start.replace(now.clone()) {
            self.journal.forget_before(start.tick());
            self.start = start;
        }
    }

    /// The recording so far. `now` is the game after the last recorded tick, if that is known.
    /// `unfinished` is the record of a tick that panicked.
    pub fn track(
        &self,
        now: Option<&GameSnapshot>,
        unfinished: Option<Arc<TickRecord>>,
    ) -> Result<Track> {
        let mut journal = self.journal.clone();
        if let Some(record) = unfinished {
            journal.push(with_jump(record, self.jump.clone()));
        }
        let seen = [Some(&self.start), self.next_start.as_ref(), now].into_iter();
        let seen = seen.flatten().map(|at| (at.tick(), at.checksum()));
        Ok(Track {
            start: self.start.to_bytes()?.into(),
            journal,
            checksums: self.checksums.iter().copied().chain(seen).collect(),
        })
    }
}

fn with_jump(mut record: Arc<TickRecord>, jump: Option<Arc<[u8]>>) -> Arc<TickRecord> {
    if jump.is_some() && record.jump.is_none() {
        Arc::make_mut(&mut record).jump = jump;
    }
    record
}
