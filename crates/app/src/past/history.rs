//! The past within a memory budget: every tick's step, and snapshots that lie further apart the
//! older they are.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Journal;
use crate::GameSnapshot;
use crate::outside::Step;

/// Thinning looks at each snapshot in each tick, so a small world does not fill its budget with them.
const MOST_SNAPSHOTS: usize = 256;

/// The ticks that [`Game::seek`](crate::Game::seek) can reach.
/// [`Game::keep_history`](crate::Game::keep_history) starts one.
pub struct History {
    budget: usize,
    /// By tick, and never empty. The first is where the journal starts.
    keys: Vec<Key>,
    journal: Journal,
    /// The tick and the checksum from before the game was last opened to changes between ticks.
    pub(crate) opened_at: Option<(u64, u64)>,
}

struct Key {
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
            keys: Vec::new(),
            journal: Journal::starting_at(now.tick()),
            opened_at: None,
        };
        history.add_key(now, false);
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
    #[doc(hidden)]
    pub fn snapshots(&self) -> impl Iterator<Item = u64> {
        self.keys.iter().map(|key| key.snapshot.tick())
    }

    /// The snapshots themselves, oldest first.
    #[doc(hidden)]
    pub fn kept(&self) -> impl DoubleEndedIterator<Item = &GameSnapshot> {
        self.keys.iter().map(|key| &key.snapshot)
    }

    /// The ticks before which the game was changed from outside.
    #[doc(hidden)]
    pub fn changes(&self) -> impl Iterator<Item = u64> {
        let pinned = self.keys.iter().filter(|key| key.pinned);
        pinned.map(|key| key.snapshot.tick())
    }

    /// About how many bytes it holds. That is within its budget, unless one snapshot is larger.
    pub fn size(&self) -> usize {
        self.journal.size() + self.keys.iter().map(|key| key.size).sum::<usize>()
    }

    /// The last snapshot up to a tick that is within reach.
    pub(crate) fn snapshot_for(&self, tick: u64) -> &GameSnapshot {
        &self.keys[self.keys_up_to(tick) - 1].snapshot
    }

    pub(crate) fn step(&self, tick: u64) -> Option<Arc<Step>> {
        self.journal.get(tick).cloned()
    }

    fn keys_up_to(&self, tick: u64) -> usize {
        self.keys.partition_point(|key| key.snapshot.tick() <= tick)
    }

    /// Makes the game's present the end of the history, as a tick is about to follow it. `now` is
    /// needed if the game was opened to changes.
    pub(crate) fn branch(&mut self, tick: u64, now: Option<&GameSnapshot>) {
        let opened_at = self.opened_at.take();
        let changed = now.filter(|now| opened_at.is_some_and(|at| at != (tick, now.checksum())));
        if let Some(now) = changed.filter(|_| !self.journal.reaches(tick)) {
            return *self = Self::new(self.budget, now.clone());
        }
        self.journal.forget_from(tick);
        self.keys.truncate(self.keys_up_to(tick));
        if let Some(now) = changed {
            let old = self.keys.pop_if(|key| key.snapshot.tick() == tick);
            let is_new = |old: Key| old.pinned || old.snapshot.checksum() != now.checksum();
            self.add_key(now.clone(), old.is_none_or(is_new));
        }
    }

    /// Adds a tick, and the game as it left it.
    pub(crate) fn push(&mut self, step: Arc<Step>, after: GameSnapshot) {
        self.journal.push(step);
        self.add_key(after, false);
        while self.keys.len() > 1 {
            let thinnable = self.keys.iter().filter(|key| !key.pinned).count();
            if self.journal.size() > self.budget / 2 {
                self.forget_oldest();
            } else if thinnable <= MOST_SNAPSHOTS && self.size() <= self.budget {
                break;
            } else if let Some(place) = self.least_needed() {
                self.remove_key(place);
            } else {
                self.forget_oldest();
            }
        }
    }

    /// Keeps a snapshot of a tick that has been run again, if there is room for it.
    pub(crate) fn offer(&mut self, snapshot: GameSnapshot) {
        let place = self.keys_up_to(snapshot.tick());
        let before = &self.keys[place - 1].snapshot;
        let size = snapshot.size_beyond(Some(before));
        // The next snapshot stays counted against `before`, with which it shares more than with this.
        let fits = self.keys.len() < MOST_SNAPSHOTS && self.size() + size <= self.budget;
        if fits && before.tick() < snapshot.tick() {
            let pinned = false;
            self.keys.insert(
                place,
                Key {
                    snapshot,
                    size,
                    pinned,
                },
            );
        }
    }

    /// The snapshot whose loss leaves the smallest gap for its age. The newest goes only when that
    /// lets the oldest stay.
    fn least_needed(&self) -> Option<usize> {
        let (last, tick) = (self.keys.len() - 1, |at: usize| {
            self.keys[at].snapshot.tick()
        });
        let cost = |at| (tick(at + 1) - tick(at - 1)) as f64 / (tick(last) - tick(at)) as f64;
        let inner = (1..last).filter(|&at| !self.keys[at].pinned);
        let newest = &self.keys[last];
        let suffices = !newest.pinned && self.size() - newest.size <= self.budget;
        inner
            .min_by(|&a, &b| cost(a).total_cmp(&cost(b)))
            .or(suffices.then_some(last))
    }

    fn forget_oldest(&mut self) {
        self.remove_key(0);
        self.journal.forget_before(self.keys[0].snapshot.tick());
    }

    fn add_key(&mut self, snapshot: GameSnapshot, pinned: bool) {
        let size = snapshot.size_beyond(self.keys.last().map(|key| &key.snapshot));
        self.keys.push(Key {
            snapshot,
            size,
            pinned,
        });
    }

    fn remove_key(&mut self, place: usize) {
        self.keys.remove(place);
        if let (earlier, [next, ..]) = self.keys.split_at_mut(place) {
            next.size = (next.snapshot).size_beyond(earlier.last().map(|key| &key.snapshot));
        }
    }
}
