//! The fixed-timestep accumulator: turns elapsed real time into a number of ticks to run.

use std::time::Duration;

use quadrille_math as math;

/// A longer gap between frames (a sleeping laptop, a debugger) counts as this long.
const LONGEST_GAP: Duration = Duration::from_millis(250);

const FASTEST: f64 = 1000.0;

/// A frame starts no further tick after this much real time. A game too heavy for its rate then
/// slows down, and still answers and draws.
pub(crate) const CATCH_UP_BUDGET: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct Pacing {
    last_reading: Option<Duration>,
    /// Real time that no tick has covered yet.
    owed: Duration,
}

impl Pacing {
    /// Takes a reading of the clock, and returns the time that the new frame covers.
    pub(crate) fn read(&mut self, now: Duration, speed: f64) -> Duration {
        let before = self.last_reading.replace(now).unwrap_or(now);
        let gap = now.saturating_sub(before).min(LONGEST_GAP);
        let gap = Duration::from_nanos((gap.as_nanos() as f64 * math::min(speed, FASTEST)) as u64);
        self.owed += gap;
        gap
    }

    /// Removes the whole ticks from the time owed, and returns how many they are.
    pub(crate) fn take_due(&mut self, period: Duration) -> u32 {
        let due = (self.owed.as_nanos() / period.as_nanos()) as u32;
        self.owed -= period * due;
        due
    }

    /// How far real time is into the next tick, from 0 to 1.
    pub(crate) fn progress(&self, period: Duration) -> f32 {
        math::min(self.owed.div_duration_f32(period), 1.0)
    }
}
