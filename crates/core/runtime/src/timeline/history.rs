//! The rewind history. Within a memory budget, it keeps a record of every tick, and snapshots
//! (keyframes) that are thinned out as they get older.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Journal;
use crate::io::TickRecord;
use crate::snapshot::GameSnapshot;

/// Thinning visits every snapshot in every tick, so their number is limited even if a small world's
/// budget has room for more.
const MOST_SNAPSHOTS: usize = 256;

/// The ticks that [`Game::seek`](crate::Game::seek) can reach.
/// [`Game::keep_history`](crate::Game::keep_history) starts one.
pub struct History {
    budget: usize,
    /// Sorted by tick, and never empty. The first is at the start of the journal.
    keyframes: Vec<Keyframe>,
    journal: Journal,
    /// The tick and the checksum when `begin_external_change` was called, to detect whether the
    /// game has changed since.
    pub(crate) before_change: Option<(u64, u64)>,
}

struct Keyframe {
    snapshot: GameSnapshot,
    /// The bytes that it does not share with the one before.
    size: usize,
    /// It holds a change made between ticks, which running forward would not bring back.
    pinned: bool,
}

impl History {
    pub(crate) fn new(budget: usize, now: GameSnapshot) -> Self {
        let mut history = Self {
            budget,
            keyframes: Vec::new(),
            journal: Journal::starting_at(now.tick()),
            before_change: None,
        };
        history.add_keyframe(now, false);
        history
    }

    /// Takes over the ticks that followed `start`.
    pub(crate) fn resumed(budget: usize, start: GameSnapshot, journal: Journal) -> Self {
        Self {
            journal,
            ..Self::new(budget, start)
        }
    }

    /// The oldest and the newest [tick count](crate::Game::tick_count) within reach.
    pub fn ticks(&self) -> RangeInclusive<u64> {
        self.journal.ticks().start..=self.journal.ticks().end
    }

    /// The ticks that have a snapshot, oldest first. Any other is reached by running forward.
    pub fn snapshots(&self) -> impl Iterator<Item = u64> {
        self.keyframes
            .iter()
            .map(|keyframe| keyframe.snapshot.tick())
    }

    /// The snapshots themselves, oldest first.
    pub fn kept(&self) -> impl DoubleEndedIterator<Item = &GameSnapshot> {
        self.keyframes.iter().map(|keyframe| &keyframe.snapshot)
    }

    /// The ticks before which the game was changed from outside.
    pub fn changes(&self) -> impl Iterator<Item = u64> {
        let pinned = self.keyframes.iter().filter(|keyframe| keyframe.pinned);
        pinned.map(|keyframe| keyframe.snapshot.tick())
    }

    /// About how many bytes it holds. That is within its budget, unless one snapshot is larger.
    pub fn size(&self) -> usize {
        self.journal.size()
            + self
                .keyframes
                .iter()
                .map(|keyframe| keyframe.size)
                .sum::<usize>()
    }

    /// The last snapshot up to a tick that is within reach.
    pub(crate) fn snapshot_for(&self, tick: u64) -> &GameSnapshot {
        &self.keyframes[self.keyframes_up_to(tick) - 1].snapshot
    }

    pub(crate) fn record(&self, tick: u64) -> Option<Arc<TickRecord>> {
        self.journal.get(tick).cloned()
    }

    fn keyframes_up_to(&self, tick: u64) -> usize {
        self.keyframes
            .partition_point(|keyframe| keyframe.snapshot.tick() <= tick)
    }

    /// Discards everything after `tick`, because a new tick is about to run from there. `now` is
    /// needed if the game may have been changed between ticks.
    pub(crate) fn branch(&mut self, tick: u64, now: Option<&GameSnapshot>) {
        let before_change = self.before_change.take();
        let changed =
            now.filter(|now| before_change.is_some_and(|at| at != (tick, now.checksum())));
        if let Some(now) = changed.filter(|_| !self.journal.reaches(tick)) {
            return *self = Self::new(self.budget, now.clone());
        }
        self.journal.forget_from(tick);
        self.keyframes.truncate(self.keyframes_up_to(tick));
        if let Some(now) = changed {
            let old = self
                .keyframes
                .pop_if(|keyframe| keyframe.snapshot.tick() == tick);
            let is_new = |old: Keyframe| old.pinned || old.snapshot.checksum() != now.checksum();
            self.add_keyframe(now.clone(), old.is_none_or(is_new));
        }
    }

    /// Adds a tick, and the game as it left it.
    pub(crate) fn push(&mut self, record: Arc<TickRecord>, after: GameSnapshot) {
        self.journal.push(record);
        self.add_keyframe(after, false);
        while self.keyframes.len() > 1 {
            let thinnable = self
                .keyframes
                .iter()
                .filter(|keyframe| !keyframe.pinned)
                .count();
            if self.journal.size() > self.budget / 2 {
                self.forget_oldest();
            } else if thinnable <= MOST_SNAPSHOTS && self.size() <= self.budget {
                break;
            } else if let Some(place) = self.least_needed() {
                self.remove_keyframe(place);
            } else {
                self.forget_oldest();
            }
        }
    }

    /// Keeps a snapshot of a tick that has been run again, if there is room for it.
    pub(crate) fn offer(&mut self, snapshot: GameSnapshot) {
        let place = self.keyframes_up_to(snapshot.tick());
        let before = &self.keyframes[place - 1].snapshot;
        let size = snapshot.unshared_size(Some(before));
        // The next snapshot stays counted against `before`, with which it shares more than with this.
        let fits = self.keyframes.len() < MOST_SNAPSHOTS && self.size() + size <= self.budget;
        if fits && before.tick() < snapshot.tick() {
            let pinned = false;
            self.keyframes.insert(
                place,
                Keyframe {
                    snapshot,
                    size,
                    pinned,
                },
            );
        }
    }

    /// The best snapshot to drop: the one that leaves the smallest gap relative to its age. The
    /// newest is dropped only if that saves the oldest.
    fn least_needed(&self) -> Option<usize> {
        let (last, tick) = (self.keyframes.len() - 1, |at: usize| {
            self.keyframes[at].snapshot.tick()
        });
        let cost = |at| (tick(at + 1) - tick(at - 1)) as f64 / (tick(last) - tick(at)) as f64;
        let inner = (1..last).filter(|&at| !self.keyframes[at].pinned);
        let newest = &self.keyframes[last];
        let suffices = !newest.pinned && self.size() - newest.size <= self.budget;
        inner
            .min_by(|&a, &b| cost(a).total_cmp(&cost(b)))
            .or(suffices.then_some(last))
    }

    fn forget_oldest(&mut self) {
        self.remove_keyframe(0);
        self.journal
            .forget_before(self.keyframes[0].snapshot.tick());
    }

    fn add_keyframe(&mut self, snapshot: GameSnapshot, pinned: bool) {
        let size = snapshot.unshared_size(self.keyframes.last().map(|keyframe| &keyframe.snapshot));
        self.keyframes.push(Keyframe {
            snapshot,
            size,
            pinned,
        });
    }

    fn remove_keyframe(&mut self, place: usize) {
        self.keyframes.remove(place);
        if let (earlier, [next, ..]) = self.keyframes.split_at_mut(place) {
            next.size =
                (next.snapshot).unshared_size(earlier.last().map(|keyframe| &keyframe.snapshot));
        }
    }
}
