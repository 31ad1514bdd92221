//! The clock that a workload runs against. Whoever made it decides when each round starts.

use std::time::Instant;

/// Counts a workload's rounds and times them. The first round is a warm-up.
pub struct Rounds {
    report: Box<dyn FnMut(f64) -> bool>,
    started: usize,
    total: f64,
    operations: usize,
    over: bool,
    /// How many threads a frame may use.
    pub(crate) threads: usize,
    most_frames: usize,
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
            threads: 1,
            most_frames: usize::MAX,
        }
    }

    /// Lets a frame use this many threads, in place of one.
    pub fn on_threads(&mut self, threads: usize) -> &mut Self {
        self.threads = threads;
        self
    }

    /// Cuts each round of a frame short, for a test of the checksums.
    pub fn with_most_frames(self, most_frames: usize) -> Self {
        Self {
            most_frames,
            ..self
        }
    }

    /// The number of frames in this round, given the usual numbers for the warm-up and for the rest.
    pub(crate) fn frames(&self, warm_up: usize, later: usize) -> usize {
        self.most_frames
            .min(if self.is_warm_up() { warm_up } else { later })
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
