//! The records of a range of consecutive ticks, run-length encoded: a run of equal records is
//! stored once.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use crate::io::TickRecord;

#[derive(Clone)]
pub(crate) struct Journal {
    /// Each record, with the first tick that uses it.
    runs: VecDeque<(u64, Arc<TickRecord>)>,
    ticks: Range<u64>,
    size: usize,
}

impl Journal {
    pub fn starting_at(tick: u64) -> Self {
        Self {
            runs: VecDeque::new(),
            ticks: tick..tick,
            size: 0,
        }
    }

    pub fn ticks(&self) -> Range<u64> {
        self.ticks.clone()
    }

    /// Whether the game was at this tick, at either end or between.
    pub fn reaches(&self, tick: u64) -> bool {
        (self.ticks.start..=self.ticks.end).contains(&tick)
    }

    /// About how many bytes it holds.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn get(&self, tick: u64) -> Option<&Arc<TickRecord>> {
        let later = self.runs.partition_point(|run| run.0 <= tick);
        self.ticks.contains(&tick).then(|| &self.runs[later - 1].1)
    }

    pub fn push(&mut self, record: Arc<TickRecord>) {
        let is_same = |last: &Arc<TickRecord>| Arc::ptr_eq(last, &record) || last.is_like(&record);
        match self.runs.back().is_some_and(|run| is_same(&run.1)) {
            true => self.ticks.end += 1,
            false => {
                self.size += record.size();
                self.push_new(record);
            }
        }
    }

    /// Adds a record in constant time, without comparing it or counting its size. For a journal
    /// that is only played back.
    pub fn push_new(&mut self, record: Arc<TickRecord>) {
        self.runs.push_back((self.ticks.end, record));
        self.ticks.end += 1;
    }

    /// Forgets this tick and those after it. The journal must reach `tick`.
    pub fn forget_from(&mut self, tick: u64) {
        while let Some((_, record)) = self.runs.pop_back_if(|run| run.0 >= tick) {
            // Records added by `push_new` were never counted in `size`.
            self.size = self.size.saturating_sub(record.size());
        }
        self.ticks.end = tick;
    }

    /// Forgets the ticks before this one. The journal must reach `tick`.
    pub fn forget_before(&mut self, tick: u64) {
        while self.runs.get(1).map_or(self.ticks.end, |run| run.0) <= tick
            && let Some((_, record)) = self.runs.pop_front()
        {
            self.size -= record.size();
        }
        self.ticks.start = tick;
    }
}
