//! Holds frames back until a Wayland compositor asks for them.
//!
//! Wayland does not tell a window that it is minimised or covered: it only stops asking for frames.
//! A frame that is presented then waits in the driver until the window is back, and so does its
//! thread. winit passes on the compositor's request as `RedrawRequested`.

use std::time::Duration;

use winit::event::WindowEvent;

/// Without vsync, frames run ahead of the compositor for this long before the window counts as hidden.
const HIDDEN_AFTER: Duration = Duration::from_millis(100);
/// A window that the player is using and that has had no request for this long will get none.
const LOST_AFTER: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Throttle {
    /// The frames that the render thread has, and has not finished.
    rendering: u32,
    /// When the first frame since the compositor's last request was shown.
    unanswered_since: Option<Duration>,
}

impl Throttle {
    /// Whether a frame may be rendered now. If so, it counts as begun.
    pub(crate) fn admit(&mut self, vsync: bool, now: Duration) -> bool {
        let is_admitted = match vsync {
            true => self.rendering == 0 && self.unanswered_since.is_none(),
            false => !self.has_waited(HIDDEN_AFTER, now),
        };
        self.rendering += u32::from(is_admitted);
        is_admitted
    }

    /// Records that an admitted frame has been shown or skipped.
    pub(crate) fn finish(&mut self, was_shown: bool, now: Duration) {
        self.rendering -= 1;
        if was_shown {
            self.unanswered_since.get_or_insert(now);
        }
    }

    pub(crate) fn handle_event(&mut self, event: &WindowEvent, now: Duration) {
        let is_answer = match event {
            WindowEvent::RedrawRequested => true,
            // wgpu does not say when the driver drops a frame, and no request follows such a one.
            WindowEvent::Focused(true) | WindowEvent::CursorMoved { .. } => {
                self.has_waited(LOST_AFTER, now)
            }
            _ => false,
        };
        if is_answer {
            self.unanswered_since = None;
        }
    }

    fn has_waited(&self, time: Duration, now: Duration) -> bool {
        (self.unanswered_since).is_some_and(|since| now >= since + time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: Duration = Duration::ZERO;

    #[test]
    fn with_vsync_each_shown_frame_needs_a_request_that_came_after_it() {
        let mut throttle = Throttle::default();
        assert!(throttle.admit(true, START));
        throttle.handle_event(&WindowEvent::RedrawRequested, START);
        assert!(!throttle.admit(true, START));
        throttle.finish(true, START);
        assert!(!throttle.admit(true, Duration::from_secs(3600)));
        throttle.handle_event(&WindowEvent::RedrawRequested, START);
        assert!(throttle.admit(true, START));
        throttle.finish(false, START);
        assert!(throttle.admit(true, START));
    }

    #[test]
    fn without_vsync_frames_run_ahead_until_the_requests_stop() {
        let mut throttle = Throttle::default();
        for now in [START, HIDDEN_AFTER / 2] {
            assert!(throttle.admit(false, now));
            throttle.finish(true, now);
        }
        assert!(!throttle.admit(false, HIDDEN_AFTER));
        throttle.handle_event(&WindowEvent::RedrawRequested, HIDDEN_AFTER);
        assert!(throttle.admit(false, HIDDEN_AFTER));
    }

    #[test]
    fn a_window_in_use_does_not_wait_for_good_on_a_frame_that_was_dropped() {
        let mut throttle = Throttle::default();
        assert!(throttle.admit(true, START));
        throttle.finish(true, START);
        for (now, expected) in [(LOST_AFTER / 2, false), (LOST_AFTER, true)] {
            throttle.handle_event(&WindowEvent::Focused(true), now);
            assert_eq!(throttle.admit(true, now), expected);
        }
    }
}
