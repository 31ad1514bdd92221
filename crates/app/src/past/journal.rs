//! The steps of a stretch of ticks. A run of equal steps is kept once.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use crate::outside::Step;

#[derive(Clone)]
pub(crate) struct Journal {
    /// Each step, with the first tick that takes it.
    runs: VecDeque<(u64, Arc<Step>)>,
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

    pub fn get(&self, tick: u64) -> Option<&Arc<Step>> {
        let later = self.runs.partition_point(|run| run.0 <= tick);
        self.ticks.contains(&tick).then(|| &self.runs[later - 1].1)
    }

    pub fn push(&mut self, step: Arc<Step>) {
        let is_same = |last: &Arc<Step>| Arc::ptr_eq(last, &step) || last.is_like(&step);
        match self.runs.back().is_some_and(|run| is_same(&run.1)) {
            true => self.ticks.end += 1,
            false => {
                self.size += step.size();
                self.push_new(step);
            }
        }
    }

    /// Adds a step in constant time, for a journal that is only read: it is not compared or measured.
    pub fn push_new(&mut self, step: Arc<Step>) {
        self.runs.push_back((self.ticks.end, step));
        self.ticks.end += 1;
    }

    /// Forgets this tick, which it reaches, and those after it.
    pub fn forget_from(&mut self, tick: u64) {
        while let Some((_, step)) = self.runs.pop_back_if(|run| run.0 >= tick) {
            // A journal that is only read has not measured its steps.
            self.size = self.size.saturating_sub(step.size());
        }
        self.ticks.end = tick;
    }

    /// Forgets the ticks before this one, which it reaches.
    pub fn forget_before(&mut self, tick: u64) {
        while self.runs.get(1).map_or(self.ticks.end, |run| run.0) <= tick
            && let Some((_, step)) = self.runs.pop_front()
        {
            self.size -= step.size();
        }
        self.ticks.start = tick;
    }
}
