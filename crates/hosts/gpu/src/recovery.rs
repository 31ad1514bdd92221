//! Decides when to try for a new surface after one is lost, and when to give up. A driver that is
//! being reset or updated is away for seconds, and meanwhile the game runs without drawing.

use std::time::Duration;

use quadrille_ecs::{Error, Result};

const RETRY_DELAY: Duration = Duration::from_millis(500);
/// After this many failures, a software adapter is better than waiting for the GPU.
const TRIES_FOR_A_GPU: u32 = 20;
const TRIES: u32 = 60;
/// Fewer, because a window that has never shown a frame is probably unable to, and not waiting for
/// a driver.
const TRIES_AT_THE_START: u32 = 4;

/// Counts a window's failures to draw, and spaces out its tries for a new surface.
#[derive(Default)]
pub struct Recovery {
    /// Since the last frame that was shown. A new surface that is lost before it shows one counts
    /// too.
    failures: u32,
    next_try: Duration,
    /// Whether the last frame was drawn in software. `None` before the first.
    was_software: Option<bool>,
}

impl Recovery {
    /// Records that a frame was shown.
    pub fn note_frame(&mut self, is_software: bool) {
        (self.failures, self.was_software) = (0, Some(is_software));
    }

    /// Records that the surface was lost, or that no new one could be made. An error means giving
    /// up.
    pub fn note_failure(&mut self, cause: &Error, now: Duration) -> Result {
        let tries = self.was_software.map_or(TRIES_AT_THE_START, |_| TRIES);
        if self.failures == 0 {
            tracing::warn!("drawing has to start over: {cause}");
            self.next_try = now;
        } else if self.failures < tries {
            tracing::debug!("cannot draw yet: {cause}");
            self.next_try = now + RETRY_DELAY;
        } else {
            return Err(Error::new(format!(
                "cannot draw on the window, after {tries} tries: {cause}"
            )));
        }
        self.failures += 1;
        Ok(())
    }

    /// Whether it is time for the next try.
    pub fn is_due(&self, now: Duration) -> bool {
        now >= self.next_try
    }

    /// While a GPU's driver is away, the system offers a software one, which the game would be stuck with.
    pub fn accepts_software(&self) -> bool {
        self.was_software != Some(false) || self.failures > TRIES_FOR_A_GPU
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fails each try when it is due, up to `most` of them. Gives the time that passed, and the last outcome.
    fn fail(recovery: &mut Recovery, most: u32) -> (Duration, Result) {
        let mut now = Duration::ZERO;
        for _ in 0..=most {
            while !recovery.is_due(now) {
                now += Duration::from_millis(50);
            }
            if let Err(error) = recovery.note_failure(&Error::new("no device"), now) {
                return (now, Err(error));
            }
        }
        (now, Ok(()))
    }

    #[test]
    fn a_driver_has_half_a_minute_to_return_after_each_loss() {
        let mut recovery = Recovery::default();
        recovery.note_frame(true);
        assert!(fail(&mut recovery, 50).1.is_ok());
        recovery.note_frame(true);
        recovery.next_try = Duration::ZERO;
        let (waited, outcome) = fail(&mut recovery, 1000);
        assert_eq!(waited, Duration::from_millis(29_500));
        let error = outcome.unwrap_err().to_string();
        assert!(error.ends_with("after 60 tries: no device"), "{error}");
    }

    #[test]
    fn a_window_that_never_showed_a_frame_gives_up_soon() {
        let (waited, outcome) = fail(&mut Recovery::default(), 1000);
        assert!(waited < Duration::from_secs(2) && outcome.is_err());
    }

    #[test]
    fn software_takes_the_place_of_a_gpu_only_after_ten_seconds() {
        for (was_software, tries, expected) in
            [(true, 0, true), (false, 19, false), (false, 20, true)]
        {
            let mut recovery = Recovery::default();
            recovery.note_frame(was_software);
            fail(&mut recovery, tries).1.unwrap();
            assert_eq!(recovery.accepts_software(), expected, "{tries}");
        }
    }
}
