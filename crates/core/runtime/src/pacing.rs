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
    /// Ticks that were due in the last frame, and had to wait.
    postponed: u32,
    /// [`LONGEST_GAP`], at the speed of the last reading.
    longest_gap: Duration,
}

impl Pacing {
    /// Takes a reading of the clock, and returns the time that the new frame covers.
    pub(crate) fn read(&mut self, now: Duration, speed: f64) -> Duration {
        let before = self.last_reading.replace(now).unwrap_or(now);
        let at_speed = |time: Duration| {
            Duration::from_nanos((time.as_nanos() as f64 * math::min(speed, FASTEST)) as u64)
        };
        let gap = at_speed(now.saturating_sub(before).min(LONGEST_GAP));
        self.longest_gap = at_speed(LONGEST_GAP);
        self.owed += gap;
        gap
    }

    /// Removes the whole ticks from the time owed, and returns how many they are.
    pub(crate) fn take_due(&mut self, period: Duration) -> u32 {
        let due = (self.owed.as_nanos() / period.as_nanos()) as u32;
        self.owed -= period * due;
        let most = self.longest_gap.as_nanos().div_ceil(period.as_nanos());
        due + u128::from(std::mem::take(&mut self.postponed)).min(most) as u32
    }

    /// Gives back ticks that were due, for the next frame to run. It takes no more of them than
    /// cover the longest gap, and so none if it is paused.
    pub(crate) fn postpone(&mut self, ticks: u32) {
        self.postponed = ticks;
    }

    /// How far real time is into the next tick, from 0 to 1.
    pub(crate) fn progress(&self, period: Duration) -> f32 {
        math::min(self.owed.div_duration_f32(period), 1.0)
    }
}
