//! Chooses, for one system's query, whether to gather the matches of a page with holes.
//!
//! Gathering pays for a branching loop that vectorises, and slows the cheapest loops and those that
//! do not. Only the clock can tell which a closure is. Both ways give the same result.

use std::time::{Duration, Instant};

/// Passes from one trial to the next: few after a change of mind, and more with each confirmation.
const SHORTEST_WAIT: u8 = 2;
const LONGEST_WAIT: u8 = 128;
/// A quicker pass has too few matches to matter, or to be timed well.
const WORTH_A_TRIAL: Duration = Duration::from_micros(1);

pub struct Tactic {
    gathers: bool,
    /// Passes until the next trial.
    countdown: u8,
    wait: u8,
    /// In the middle of a trial, the time of the pass that went the usual way.
    to_beat: Option<Duration>,
}

impl Tactic {
    pub fn new() -> Self {
        Self {
            gathers: false,
            countdown: SHORTEST_WAIT,
            wait: SHORTEST_WAIT,
            to_beat: None,
        }
    }

    /// Whether the next pass should gather, and when it began if it is to be timed.
    #[inline(always)]
    pub fn begin(&mut self) -> (bool, Option<Instant>) {
        if self.countdown > 0 {
            self.countdown -= 1;
            return (self.gathers, None);
        }
        (self.gathers != self.to_beat.is_some(), Some(Instant::now()))
    }

    /// Takes the time of a pass that was to be timed.
    #[cold]
    pub fn record(&mut self, time: Duration) {
        match self.to_beat.take() {
            None if time >= WORTH_A_TRIAL => return self.to_beat = Some(time),
            // The margin keeps noise from changing its mind.
            Some(usual) if time < usual - usual / 16 => {
                (self.gathers, self.wait) = (!self.gathers, SHORTEST_WAIT);
            }
            _ => self.wait = self.wait.saturating_mul(2).min(LONGEST_WAIT),
        }
        self.countdown = self.wait;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of 1,000 passes gather, given the microseconds that each way takes.
    fn gathering_passes(tactic: &mut Tactic, direct: u64, gathered: u64) -> usize {
        let pass = |_: &u32| {
            let (gathers, began) = tactic.begin();
            let time = Duration::from_micros(if gathers { gathered } else { direct });
            began.inspect(|_| tactic.record(time));
            gathers
        };
        (0..1000).filter(pass).count()
    }

    #[test]
    fn it_follows_the_faster_way_and_seldom_tries_the_other() {
        let mut tactic = Tactic::new();
        assert!((1..20).contains(&gathering_passes(&mut tactic, 10, 20)));
        assert!((850..1000).contains(&gathering_passes(&mut tactic, 20, 10)));
        assert!((1..150).contains(&gathering_passes(&mut tactic, 10, 20)));
    }

    #[test]
    fn a_pass_too_quick_to_time_never_gathers() {
        assert_eq!(gathering_passes(&mut Tactic::new(), 0, 0), 0);
    }
}
