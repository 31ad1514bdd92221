//! The clock that a workload runs against. Whoever made it decides when each round starts.

use std::time::Instant;

/// Counts a workload's rounds and times them. The first round is a warm-up.
pub struct Rounds {
    report: Box<dyn FnMut(f64) -> bool>,
    started: usize,
    total: f64,
    operations: usize,
    over: bool,
}

impl Rounds {
    /// `report` gets each round's figure, the warm-up's too, and says whether another follows.
    pub fn new(report: impl FnMut(f64) -> bool + 'static) -> Self {
        Self {
            report: Box::new(report),
            started: 0,
            total: 0.0,
            operations: 0,
            over: false,
        }
    }

    /// Ends the current round, if any, and says whether another starts.
    pub(crate) fn another(&mut self) -> bool {
        if self.started > 0 && !self.over {
            self.over = !(self.report)(self.total / self.operations as f64);
        }
        self.started += 1;
        (self.total, self.operations) = (0.0, 0);
        !self.over
    }

    /// Checks that would disturb the caches are made in the warm-up.
    pub(crate) fn is_warm_up(&self) -> bool {
        self.started == 1
    }

    /// Adds the nanoseconds that `work` takes to this round.
    pub(crate) fn time(&mut self, operations: usize, mut work: impl FnMut()) {
        let start = Instant::now();
        timed_section(&mut work);
        self.total += start.elapsed().as_nanos() as f64;
        self.operations += operations;
    }

    /// Reports a figure that is measured once, in every round.
    pub(crate) fn repeat(&mut self, figure: f64) {
        while self.another() {
            (self.total, self.operations) = (figure, 1);
        }
    }
}

/// A frame of its own, for callgrind's `--toggle-collect`.
#[inline(never)]
fn timed_section(work: &mut dyn FnMut()) {
    std::hint::black_box(work)();
    std::hint::black_box(());
}
