//! Keeps the game going while the system holds the event loop.
//!
//! While a window is dragged or resized, or its menu is open, Windows runs a loop of its own. That
//! passes on events from other threads, and never comes to winit's `about_to_wait`, where the game
//! takes its steps. So a thread sends an event whenever a step is late.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use quadrille_ecs::Result;

/// How late a step may be. It is also the least time that input gets between two late steps.
const GRACE: Duration = Duration::from_millis(8);

/// Its thread ends when it is dropped.
pub(crate) struct Watchdog(Sender<Duration>);

impl Watchdog {
    /// `alarm` is called once for each step that is late.
    pub(crate) fn new(alarm: impl Fn() + Send + 'static) -> Result<Self> {
        let (sender, limits) = mpsc::channel();
        thread::Builder::new()
            .name("watchdog".into())
            .spawn(move || watch(&limits, alarm))?;
        Ok(Self(sender))
    }

    /// Call it as a step begins, which may take as long as it needs.
    pub(crate) fn disarm(&self) {
        _ = self.0.send(Duration::MAX);
    }

    /// Arms the alarm for the next step, which is due after `wait`.
    pub(crate) fn expect_step_in(&self, wait: Duration) {
        _ = self.0.send(wait + GRACE);
    }
}

fn watch(limits: &Receiver<Duration>, alarm: impl Fn()) {
    let mut limit = Duration::MAX;
    loop {
        limit = match limits.recv_timeout(limit) {
            Ok(next) => next,
            Err(RecvTimeoutError::Timeout) => {
                alarm();
                Duration::MAX
            }
            Err(RecvTimeoutError::Disconnected) => return,
        };
    }
}
